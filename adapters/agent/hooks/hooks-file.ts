// Reads and edits the `hooks` section of an agent's JSON settings, leaving the rest of the text as it is.
import { isDeepStrictEqual } from "node:util";
import { type ParseError, parse, printParseErrorCode } from "jsonc-parser";
import { isObject } from "../../../src/input/json.ts";
import { Refusal } from "../../../src/refusal.ts";
import { SECOND } from "../../../src/time/duration.ts";
import type { Handler, SettingsEditor } from "./coding-agent.ts";
import { withItem, withoutValue } from "./json-edits.ts";

export interface HooksFormat {
  /** As in `desk hook NAME`. */
  name: string;
  /** The hook's entry, or entries, for each event. The first event is the one before a tool call. */
  handlers(command: string, timeoutSeconds: number): Record<string, object>;
  allowsComments?: boolean;
}

/** An agent may run the tool when its hook times out, so it must wait a minute longer than the hook does. */
export function timeoutSeconds(waitMs: number): number {
  return Math.ceil(waitMs / SECOND) + 60;
}

/** For an agent that takes exit code 2 as a refusal only if there is text on standard error. */
export function refusingOnFailure(command: string): string {
  return `${command} || { echo 'Decision Desk: the hook failed.' >&2; exit 2; }`;
}

/** Parses as much as it can, for settings that are only read. */
export function settingsIn(text: string): Record<string, unknown> {
  const settings: unknown = parse(text);
  return isObject(settings) ? settings : {};
}

export function settingAt(text: string, dotPath: string): unknown {
  return dotPath
    .split(".")
    .reduce<unknown>((parent, key) => Object(parent)[key], settingsIn(text));
}

function invalidFile(file: string, problem: string): never {
  const message = `${file}${problem}. Fix it and try again; nothing was changed.`;
  throw new Refusal("invalid", message);
}

/** Is as strict as the agent, because the hook would never run from a file that the agent rejects. */
function checkSettings(format: HooksFormat, file: string, text: string) {
  const errors: ParseError[] = [];
  const options = { disallowComments: !format.allowsComments };
  const settings: unknown = parse(text, errors, options);
  if (errors[0]) {
    const line = text.slice(0, errors[0].offset).split("\n").length;
    const cause = printParseErrorCode(errors[0].error);
    invalidFile(file, `:${line} is not valid JSON (${cause})`);
  }
  if (!isObject(settings)) invalidFile(file, " must hold a JSON object");
  const { hooks = {} } = settings;
  if (!isObject(hooks)) invalidFile(file, ': "hooks" must be an object');
  const bad = eventsOf(format).find((one) => !Array.isArray(hooks[one] ?? []));
  if (bad) invalidFile(file, `: "hooks.${bad}" must be a list`);
}

const eventsOf = (format: HooksFormat) => Object.keys(format.handlers("", 0));

const listAt = (parent: unknown, key: string): unknown[] =>
  isObject(parent) && Array.isArray(parent[key]) ? parent[key] : [];

/** Each event has a list of groups, and each group has a list of handlers under `hooks`. */
const groupsIn = (text: string, event: string) =>
  listAt(settingsIn(text).hooks, event);

export function isOurs({ name }: HooksFormat, handler: unknown): boolean {
  if (!isObject(handler)) return false;
  return (
    `${handler.command} `.includes(` hook ${name} `) ||
    `${handler.url}?`.includes(`/v1/hooks/${name}?`)
  );
}

export function ourHandlers(format: HooksFormat, text: string, event: string) {
  return groupsIn(text, event)
    .flatMap((group) => listAt(group, "hooks"))
    .filter((handler) => isOurs(format, handler)) as Handler[];
}

function withoutOurs(format: HooksFormat, text: string, event: string): string {
  const paths = groupsIn(text, event).flatMap((group, at) => {
    const handlers = listAt(group, "hooks");
    const ours = handlers.flatMap((handler, index) =>
      isOurs(format, handler) ? [["hooks", event, at, "hooks", index]] : [],
    );
    const isWholeGroup = ours.length > 0 && ours.length === handlers.length;
    return isWholeGroup ? [["hooks", event, at]] : ours;
  });
  // Remove from the end, so that the indexes of earlier items stay valid.
  return paths.reduceRight(withoutValue, text);
}

/** Replaces the desk's handlers with these, which are keyed by event. */
export function withHandlers(
  format: HooksFormat,
  file: string,
  original: string,
  handlers: Record<string, unknown>,
): string {
  let text = original.trim() ? original : "{}\n";
  checkSettings(format, file, text);
  for (const event of eventsOf(format)) {
    const group = { matcher: "*", hooks: [handlers[event] || []].flat() };
    const isWanted = group.hooks.length > 0;
    const isAsWanted = () =>
      isDeepStrictEqual(ourHandlers(format, text, event), group.hooks) &&
      (!isWanted ||
        groupsIn(text, event).some((one) => isDeepStrictEqual(one, group)));
    if (isAsWanted()) continue;
    text = withoutOurs(format, text, event);
    if (isWanted) text = withItem(text, ["hooks", event], group);
    else if (groupsIn(text, event).length === 0)
      text = withoutValue(text, ["hooks", event]);
    // With a duplicate key, the edit changes the first but a parser takes the last.
    if (!isAsWanted()) invalidFile(file, ` has "hooks" or "${event}" twice`);
  }
  checkSettings(format, file, text);
  return text;
}

export function hooksFileEditor(format: HooksFormat): SettingsEditor {
  const events = eventsOf(format);
  return {
    handlersIn: (text) => ourHandlers(format, text, events[0] ?? ""),
    withHook(file, text, command, waitMs) {
      const handlers = format.handlers(command, timeoutSeconds(waitMs));
      return withHandlers(format, file, text, handlers);
    },
    withCopy(file, text, source) {
      const entries = events.map((event) => [
        event,
        ourHandlers(format, source, event),
      ]);
      return withHandlers(format, file, text, Object.fromEntries(entries));
    },
    withoutHook: (file, text) => withHandlers(format, file, text, {}),
  };
}
