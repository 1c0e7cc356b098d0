// Edits to the text of a JSON file with `hooks` in it, which leave the rest of it as it was.
import { readFileSync } from "node:fs";
import { dirname } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { type ParseError, parse, printParseErrorCode } from "jsonc-parser";
import { isObject } from "../../../src/input/json.ts";
import { Refusal } from "../../../src/refusal.ts";
import { SECOND } from "../../../src/time/duration.ts";
import type { Gate, Place } from "./coding-agent.ts";
import { withItem, withoutValue, withValue } from "./json-edits.ts";

export interface Format {
  /** As in `desk hook NAME`. */
  name: string;
  /** The first is the one before a tool call. */
  events: [string, ...string[]];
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

/** For reading only. A file that cannot be read is empty, as it is to the agent. */
export function textOf(file: string): string {
  try {
    return new TextDecoder().decode(readFileSync(file));
  } catch {
    return "";
  }
}

/** As much as can be made out, for a file that is only looked at. */
export function settingsIn(text: string): Record<string, unknown> {
  const settings: unknown = parse(text);
  return isObject(settings) ? settings : {};
}

/** The folder and those above it, up to the top of its checkout or else of the disk. */
export function foldersUp({ folder, top }: Place): string[] {
  if (folder === top || folder === dirname(folder)) return [folder];
  return [folder, ...foldersUp({ folder: dirname(folder), top })];
}

function broken(file: string, fault: string): Refusal {
  return new Refusal(
    "invalid",
    `${file}${fault}. Mend it and try again; nothing was changed.`,
  );
}

/** No laxer than the agent: in a file that it refuses, the hook would never run. */
function parseSettings(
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

function handlersOf(group: unknown): unknown[] {
  return isObject(group) && Array.isArray(group.hooks) ? group.hooks : [];
}

function ownHandlers(format: Format, text: string, event: string): unknown[] {
  const { hooks } = settingsIn(text);
  const groups = isObject(hooks) ? hooks[event] : undefined;
  return (Array.isArray(groups) ? groups : [])
    .flatMap(handlersOf)
    .filter((handler) => isOurs(format, handler));
}

export function ownGates(format: Format, text: string): Gate[] {
  return ownHandlers(format, text, format.events[0]) as Gate[];
}

/** From the last to the first, so that each removal leaves the other indexes as they are. */
function withoutOurs(
  format: Format,
  original: string,
  event: string,
  groups: unknown[],
): string {
  let text = original;
  for (const [at, group] of [...groups.entries()].reverse()) {
    const handlers = handlersOf(group);
    const paths = handlers.flatMap((handler, index) =>
      isOurs(format, handler) ? [["hooks", event, at, "hooks", index]] : [],
    );
    if (paths.length > 0 && paths.length === handlers.length)
      text = withoutValue(text, ["hooks", event, at]);
    else text = paths.reduceRight(withoutValue, text);
  }
  return text;
}

/** The settings with these handlers, by event, as the only ones of the desk. */
export function withHandlers(
  format: Format,
  file: string,
  original: string,
  handlers: Record<string, unknown>,
): string {
  let text = original.trim() ? original : "{}\n";
  for (const event of format.events) {
    const groups = () => groupsOf(format, file, text, event);
    const handler = handlers[event];
    const wanted = handler ? [handler] : [];
    const group = { matcher: "*", hooks: wanted };
    const isDone = () =>
      isDeepStrictEqual(ownHandlers(format, text, event), wanted) &&
      (!handler || groups().some((one) => isDeepStrictEqual(one, group)));
    const before = groups();
    if (isDone()) continue;
    text = withoutOurs(format, text, event, before);
    const path = ["hooks", event];
    if (handler) text = withItem(text, path, group);
    else if (groups().length === 0) text = withoutValue(text, path);
    // The edit lands on the first of two keys, and a reader takes the last.
    if (!isDone()) throw broken(file, ` has "hooks" or "${event}" twice`);
  }
  return text;
}

/** The settings with the handlers that the text `source` has. */
export function withHandlersOf(
  format: Format,
  file: string,
  text: string,
  source: string,
): string {
  const handlers = format.events.map((event) => [
    event,
    ownHandlers(format, source, event)[0],
  ]);
  return withHandlers(format, file, text, Object.fromEntries(handlers));
}

/** With these top-level values, and without those that are `null`. */
export function withSettings(
  text: string,
  values: Record<string, unknown> = {},
): string {
  return Object.entries(values).reduce(
    (sofar, [key, value]) =>
      value === null
        ? withoutValue(sofar, [key])
        : withValue(sofar, [key], value),
    text,
  );
}
