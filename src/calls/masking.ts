// Replaces the secrets in a call with masks. Everything from an agent passes through here before it
// is stored or shown.

import type { Json } from "../input/json.ts";
import {
  AS_TEXT,
  describeTool,
  type Reading,
  readingsIn,
  secretsAs,
  type Tool,
} from "../secrets/arguments.ts";
import { secretsIn } from "../secrets/find.ts";
import { masksIn } from "../secrets/mask.ts";
import { rangeOf, spansIn } from "../secrets/matches.ts";
import { exceptValuesOf } from "../secrets/run-variables.ts";
import { merged, piecesOf, type Range, shifted } from "../text/range.ts";
import type { Args, Call, Push, Workspace } from "./call.ts";
import { maskOf } from "./fingerprint.ts";

export function maskRanges(text: string, ranges: Range[]): string {
  if (ranges.length === 0) return text;
  return piecesOf(text, ranges)
    .map((piece) => (piece.isInside ? maskOf(piece.text) : piece.text))
    .join("");
}

export function maskText(text: string): string {
  return maskRanges(text, secretsIn(text));
}

/**
 * Masks a command that is given as a list. In `["docker", "login", "-p", "…"]`, only the earlier
 * words show that the last is a secret.
 */
function maskWords(words: string[], { variablesRun }: Tool): string[] {
  const starts = new Map(
    secretsIn(words.join(" ")).map(([start, end]) => [end, start]),
  );
  let end = -1;
  return words.map((word) => {
    const from = end + 1;
    end = from + word.length;
    const start = starts.get(end) ?? -1;
    const own = start >= from ? shifted([[start, end]], -from) : [];
    const secrets = merged([...own, ...secretsIn(word)]);
    return maskRanges(word, exceptValuesOf(variablesRun, word, secrets));
  });
}

function maskValue(value: Json, reading: Reading, tool: Tool): Json {
  if (value === null || typeof value === "boolean") return value;
  if (Array.isArray(value)) {
    const isWords = value.every((one) => typeof one === "string");
    return isWords && reading.as === "text"
      ? maskWords(value, tool)
      : value.map((one) => maskValue(one, reading, tool));
  }
  if (typeof value === "object") return maskObject(value, reading, tool);
  const text = String(value);
  const secrets = exceptValuesOf(
    tool.variablesRun,
    text,
    secretsAs(text, reading),
  );
  return secrets.length > 0 ? maskRanges(text, secrets) : value;
}

function maskObject(object: Args, outer: Reading, tool: Tool): Args {
  const readingOf = readingsIn(object, outer, tool);
  const entries = Object.entries(object).map(([key, value]) => {
    // A masked key must not overwrite another key that was written to look like its mask.
    let shown = maskText(key);
    while (shown !== key && Object.hasOwn(object, shown)) shown += "#";
    return [shown, maskValue(value, readingOf(key, value), tool)];
  });
  return Object.fromEntries(entries);
}

/**
 * A copy with every secret masked. Pass the `call` too, because some tools' arguments are secret
 * whatever they look like.
 */
export function maskArgs(args: Args, call?: Omit<Call, "args">): Args {
  const { connector, action, workspace } = call ?? {};
  const tool = describeTool(args, connector, action, workspace?.root);
  return maskObject(args, AS_TEXT, tool);
}

export function maskOptional(text: string | undefined): string | undefined {
  return text && maskText(text);
}

/**
 * Masks text about a call, such as its context or outcome. It may repeat a secret from `args` with
 * nothing beside it to mark it as one.
 */
export function maskAbout(text: string | undefined, args: Args = {}) {
  const masks = masksIn(JSON.stringify(args));
  if (!text || masks.size === 0) return maskOptional(text);
  const repeats = [/[^\s'"`]+/g, /[\w+/-]+/g, /\w+/g]
    .flatMap((pattern) => spansIn(text, pattern))
    .filter((word) => word.text.length > 3 && masks.has(maskOf(word.text)))
    .map(rangeOf);
  return maskRanges(text, merged([...repeats, ...secretsIn(text)]));
}

function maskRecord(record: Record<string, string> | undefined) {
  const entries = Object.entries(record ?? {});
  return record && Object.fromEntries(entries.map((one) => one.map(maskText)));
}

function maskPush({ stat, ...push }: Push): Push {
  const largest = stat?.largest.map((one) => ({
    ...one,
    path: maskText(one.path),
  }));
  return {
    ...push,
    branch: maskOptional(push.branch),
    after: maskOptional(push.after),
    subjects: push.subjects?.map(maskText),
    stat: stat && largest && { ...stat, largest },
  };
}

function maskWorkspace(workspace: Workspace): Workspace {
  const { checkpoint, scripts } = workspace;
  return {
    root: maskText(workspace.root),
    home: maskOptional(workspace.home),
    branch: maskOptional(workspace.branch),
    repository: maskOptional(workspace.repository),
    worktrees: workspace.worktrees?.map(maskText),
    checkouts: workspace.checkouts?.map(maskText),
    remotes: maskRecord(workspace.remotes),
    push_remote: maskOptional(workspace.push_remote),
    agent_folder: maskOptional(workspace.agent_folder),
    processes: workspace.processes,
    process_searches: workspace.process_searches?.map(maskText),
    sandboxed: workspace.sandboxed,
    checkpoint: checkpoint && { covers: checkpoint.covers.map(maskText) },
    links: maskRecord(workspace.links),
    pushes: workspace.pushes?.map(maskPush),
    scripts: scripts?.map(({ name, text }) => ({
      name: maskText(name),
      text: maskOptional(text),
    })),
  };
}

/** Everything in a call but its arguments, masked for storage. */
export function maskNames(call: Call): Omit<Call, "args"> {
  return {
    agent: call.agent,
    requester: maskOptional(call.requester),
    connector: maskText(call.connector),
    action: maskText(call.action),
    account: maskOptional(call.account),
    risk: call.risk,
    hook: call.hook,
    workspace: call.workspace && maskWorkspace(call.workspace),
  };
}
