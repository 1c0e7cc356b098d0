// Edits to the text of a JSON file with `hooks` in it, which leave the rest of it as it was.
import {
  applyEdits,
  modify,
  type ParseError,
  parse,
  printParseErrorCode,
} from "jsonc-parser";
import { isObject } from "../../../src/input/json.ts";
import { Refusal } from "../../../src/refusal.ts";
import { SECOND } from "../../../src/time/duration.ts";

export interface Format {
  /** As in `desk hook NAME`. */
  name: string;
  events: string[];
  hasComments?: boolean;
}

/** Between the hook's own deadline and the host's, which may let the tool run. */
const MARGIN_SECONDS = 60;

export function timeoutSeconds(waitMs: number): number {
  return Math.ceil(waitMs / SECOND) + MARGIN_SECONDS;
}

/** For a host that takes exit code 2 as a refusal only with words on standard error. */
export function refusingAloud(command: string): string {
  return `${command} || { echo 'Decision Desk: the hook failed.' >&2; exit 2; }`;
}

function broken(file: string, fault: string): Refusal {
  return new Refusal(
    "invalid",
    `${file}${fault}. Mend it and try again; nothing was changed.`,
  );
}

/** No laxer than the agent: in a file that it refuses, the hook would never run. */
export function parseSettings(
  format: Pick<Format, "hasComments">,
  file: string,
  text: string,
): Record<string, unknown> {
  const errors: ParseError[] = [];
  const settings: unknown = parse(text, errors, {
    disallowComments: !format.hasComments,
  });
  const [error] = errors;
  if (error) {
    const line = text.slice(0, error.offset).split("\n").length;
    throw broken(
      file,
      `:${line} is not valid JSON (${printParseErrorCode(error.error)})`,
    );
  }
  if (!isObject(settings)) throw broken(file, " must hold a JSON object");
  return settings;
}

function groupsOf(
  format: Format,
  file: string,
  text: string,
  event: string,
): unknown[] {
  const { hooks = {} } = parseSettings(format, file, text);
  if (!isObject(hooks)) throw broken(file, ': "hooks" must be an object');
  const groups = hooks[event] ?? [];
  if (Array.isArray(groups)) return groups;
  throw broken(file, `: "hooks.${event}" must be a list`);
}

export function isOurs({ name }: Format, handler: unknown): boolean {
  if (!isObject(handler)) return false;
  return (
    `${handler.command} `.includes(` hook ${name} `) ||
    `${handler.url}?`.includes(`/v1/hooks/${name}?`)
  );
}

function withoutOurs(format: Format, group: unknown): unknown[] {
  if (!isObject(group) || !Array.isArray(group.hooks)) return [group];
  const hooks = group.hooks.filter((handler) => !isOurs(format, handler));
  if (hooks.length === group.hooks.length) return [group];
  return hooks.length > 0 ? [{ ...group, hooks }] : [];
}

/** The settings with these handlers, by event, as the only ones of the desk. */
export function withHandlers(
  format: Format,
  file: string,
  original: string,
  handlers: Record<string, object>,
): string {
  const indent = /^[ \t]+(?=")/m.exec(original)?.[0] ?? "  ";
  const formattingOptions = {
    insertSpaces: !indent.includes("\t"),
    tabSize: indent.length,
  };
  let text = original.trim() ? original : "{}\n";
  for (const event of format.events) {
    const before = groupsOf(format, file, text, event);
    const handler = handlers[event];
    const groups = before.flatMap((group) => withoutOurs(format, group));
    if (handler) groups.push({ matcher: "*", hooks: [handler] });
    if (JSON.stringify(groups) === JSON.stringify(before)) continue;
    const value = groups.length > 0 ? groups : undefined;
    text = applyEdits(
      text,
      modify(text, ["hooks", event], value, { formattingOptions }),
    );
    // The edit lands on the first of two keys, and a reader takes the last.
    if (
      JSON.stringify(groupsOf(format, file, text, event)) !==
      JSON.stringify(groups)
    ) {
      throw broken(file, ` has "hooks" or "${event}" twice`);
    }
  }
  return text;
}
