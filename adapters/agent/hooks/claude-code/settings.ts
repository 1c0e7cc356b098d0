// Edits to the text of Claude Code's settings file, which leave the rest of it as it was.

import {
  applyEdits,
  modify,
  type ParseError,
  parse,
  printParseErrorCode,
} from "jsonc-parser";
import { isObject } from "../../../../src/input/json.ts";
import { Refusal } from "../../../../src/refusal.ts";
import { SECOND } from "../../../../src/time/duration.ts";

export const FILE = ".claude/settings.local.json";
const EVENTS = [
  "PreToolUse",
  "PostToolUse",
  "PostToolUseFailure",
  "SessionStart",
];
/** Between the hook's own deadline and the host's, which would let the tool run. */
const MARGIN_SECONDS = 60;

function broken(file: string, fault: string): Refusal {
  return new Refusal(
    "invalid",
    `${file}${fault}. Mend it and try again; nothing was changed.`,
  );
}

/** Strict JSON only: in a file that Claude Code refuses, the hook would never run. */
function parseSettings(file: string, text: string): Record<string, unknown> {
  const errors: ParseError[] = [];
  const settings: unknown = parse(text, errors, { disallowComments: true });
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

function groupsOf(file: string, text: string, event: string): unknown[] {
  const { hooks = {} } = parseSettings(file, text);
  if (!isObject(hooks)) throw broken(file, ': "hooks" must be an object');
  const groups = hooks[event] ?? [];
  if (Array.isArray(groups)) return groups;
  throw broken(file, `: "hooks.${event}" must be a list`);
}

function isOurs(handler: unknown): boolean {
  return (
    isObject(handler) &&
    /\shook claude-code(\s|$)/.test(String(handler.command))
  );
}

function withoutOurs(group: unknown): unknown[] {
  if (!isObject(group) || !Array.isArray(group.hooks)) return [group];
  if (!group.hooks.some(isOurs)) return [group];
  const hooks = group.hooks.filter((handler) => !isOurs(handler));
  return hooks.length > 0 ? [{ ...group, hooks }] : [];
}

function replaceOurs(
  file: string,
  original: string,
  ours: (event: string) => object[],
): string {
  const indent = /^[ \t]+(?=")/m.exec(original)?.[0] ?? "  ";
  const formattingOptions = {
    insertSpaces: !indent.includes("\t"),
    tabSize: indent.length,
  };
  let text = original.trim() ? original : "{}\n";
  for (const event of EVENTS) {
    const before = groupsOf(file, text, event);
    const groups = [...before.flatMap(withoutOurs), ...ours(event)];
    if (JSON.stringify(groups) === JSON.stringify(before)) continue;
    const value = groups.length > 0 ? groups : undefined;
    text = applyEdits(
      text,
      modify(text, ["hooks", event], value, { formattingOptions }),
    );
    // The edit lands on the first of two keys, and a reader takes the last.
    if (
      JSON.stringify(groupsOf(file, text, event)) !== JSON.stringify(groups)
    ) {
      throw broken(file, ` has "hooks" or "${event}" twice`);
    }
  }
  return text;
}

/** The settings with `command` as the desk's only hook. */
export function withHook(
  file: string,
  text: string,
  command: string,
  waitMs: number,
): string {
  const handler = {
    type: "command",
    // A shell that cannot find the program exits 127, and the tool would run.
    command: `${command} || exit 2`,
    timeout: Math.ceil(waitMs / SECOND) + MARGIN_SECONDS,
  };
  const gate = {
    ...handler,
    onFailure: "block",
    statusMessage: "Asking Decision Desk",
  };
  return replaceOurs(file, text, (event) => [
    { matcher: "*", hooks: [event === "PreToolUse" ? gate : handler] },
  ]);
}

export function stepsLeft(file: string, text: string): string[] {
  if (!parseSettings(file, text).disableAllHooks) return [];
  return [`Nothing is gated until you take "disableAllHooks" out of ${file}.`];
}

export function withoutHook(file: string, text: string): string {
  return replaceOurs(file, text, () => []);
}
