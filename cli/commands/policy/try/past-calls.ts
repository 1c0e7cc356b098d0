// Reads calls from coding agents' transcripts and from JSON Lines files.
import { createReadStream, readdirSync, statSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import type {
  CodingAgent,
  HookEvent,
} from "../../../../adapters/agent/hooks/coding-agent.ts";
import { CODING_AGENTS } from "../../../../adapters/agent/hooks/registry.ts";
import type { TranscriptReader } from "../../../../adapters/agent/hooks/session.ts";
import type { Args, Call } from "../../../../src/calls/call.ts";
import { isObject, objectIn } from "../../../../src/input/json.ts";
import { parseStrictJson } from "../../../../src/input/strict-json.ts";
import { unreadable } from "../../../../src/input/text-file.ts";
import { readTrialCall } from "../../../../src/policy/file/trial-call.ts";
import { messageOf, Refusal } from "../../../../src/refusal.ts";
import type { TranscriptCall } from "../../../../src/reports/try.ts";
import { streamLines } from "../../../../src/text/stream-lines.ts";
import type { PastWorkspaces } from "./workspaces.ts";

type Readers = (TranscriptReader & { agent: CodingAgent })[];

const STANDARD_INPUT = "-";
const JSON_FILE = /\.(jsonl?|ndjson)$/i;

const databaseFor = (file: string, readers: Readers) =>
  readers.find(({ database }) => database?.name.test(basename(file)))?.database;

/** A folder's own files come first, so a session is read before its subagents. */
function filesIn(folder: string, readers: Readers): string[] {
  const entries = readdirSync(folder, { withFileTypes: true });
  const named = (isFolder: boolean) =>
    entries
      .filter((entry) => entry.isDirectory() === isFolder)
      .map(({ name }) => join(folder, name))
      .sort();
  return [
    ...named(false).filter(
      (file) => JSON_FILE.test(file) || databaseFor(file, readers),
    ),
    ...named(true).flatMap((one) => filesIn(one, readers)),
  ];
}

/** Lists each file once, even if several of the paths lead to it. */
function filesAt(paths: string[], readers: Readers): string[] {
  const files = paths.flatMap((path): [real: string, shown: string][] => {
    if (path === STANDARD_INPUT) return [[path, path]];
    try {
      if (!statSync(path).isDirectory()) return [[resolve(path), path]];
      return filesIn(path, readers).map((file) => [resolve(file), file]);
    } catch (error) {
      throw unreadable(path, error);
    }
  });
  return [...new Map(files).values()];
}

/** The hook's own code names the call, so that a past call cannot differ from a live one. */
function callBefore(agent: CodingAgent, event: HookEvent): Call {
  const isWhole = event.tool_name && isObject(event.tool_input);
  // Given a workspace, as over HTTP, the hook need not look for one on this machine.
  const mode = { unattended: false, workspace: { root: "/" } };
  const step = isWhole ? agent.stepOf(event, mode) : undefined;
  if (step?.type !== "call")
    throw new Refusal("invalid", "A tool call lacks its name or input.");
  const { connector, action, args, hands_over } = step.call;
  const hook = hands_over || undefined;
  return { agent: agent.name, connector, action, args: args as Args, hook };
}

/** Undefined if the entry is in no agent's format. */
function transcriptCalls(
  entry: HookEvent,
  file: string,
  readers: Readers,
  workspaces: PastWorkspaces,
): TranscriptCall[] | undefined {
  // Agents' formats overlap, so one that finds no call leaves the entry to the others.
  const found = readers.map(({ agent, callsIn }) =>
    callsIn(entry, file)?.map(({ event, ...past }) => ({
      ...past,
      call: workspaces.complete(
        callBefore(agent, event),
        past,
        file,
        agent.session,
      ),
    })),
  );
  return found.some(Boolean) ? found.flatMap((one) => one ?? []) : undefined;
}

function plainCall(text: string, file: string, workspaces: PastWorkspaces) {
  const entry = objectIn(text);
  if (!entry) {
    const cause = text.includes("\0")
      ? "It is not UTF-8 text. Save the file as UTF-8."
      : "It is not a whole JSON object. Put each on one line.";
    throw new Refusal("invalid", cause);
  }
  const call = readTrialCall(parseStrictJson(text));
  const session = typeof entry.session === "string" ? entry.session : file;
  const agent = CODING_AGENTS.find((one) => one.connector === call.connector);
  return {
    call: workspaces.complete(call, { session }, file, agent?.session),
    session,
  };
}

async function* linesIn(file: string) {
  try {
    yield* streamLines(
      file === STANDARD_INPUT ? process.stdin : createReadStream(file),
    );
  } catch (error) {
    throw unreadable(file, error);
  }
}

/** Each JSON text of a file, with its first line's number. An indented object counts as one text. */
async function* textsIn(
  file: string,
  readers: Readers,
): AsyncGenerator<[text: string, line: number]> {
  const database = databaseFor(file, readers);
  if (database) {
    for (const [at, entry] of database.entriesIn(file).entries())
      yield [JSON.stringify(entry), at + 1];
    return;
  }
  let number = 0;
  let lines: string[] = [];
  for await (const line of linesIn(file)) {
    number++;
    const text = line.replace(/^\uFEFF/, "").trimEnd();
    if (lines.length === 0 && !text) continue;
    lines.push(text);
    if (lines[0] === "{" && (lines.length === 1 || !/^\S/.test(text))) continue;
    yield [lines.join("\n").trim(), number - lines.length + 1];
    lines = [];
  }
  if (lines.length > 0) yield [lines.join("\n"), number - lines.length + 1];
}

/** Yields the calls in order, and reports each line that cannot be read to `skip`. */
export async function* readPastCalls(
  paths: string[],
  workspaces: PastWorkspaces,
  skip: (place: string, cause: string) => void,
): AsyncGenerator<TranscriptCall> {
  const readers: Readers = [];
  for (const agent of CODING_AGENTS) {
    const reader = await agent.session.transcripts?.();
    if (reader) readers.push({ ...reader, agent });
  }
  for (const file of filesAt(paths, readers)) {
    // Agents keep other JSON files, such as their settings, among their transcripts.
    const mayBeOther = /\.json$/i.test(file) && !paths.includes(file);
    for await (const [text, line] of textsIn(file, readers)) {
      try {
        const entry = objectIn(text);
        const isPlain = entry && "connector" in entry;
        const calls =
          entry &&
          !isPlain &&
          transcriptCalls(entry, file, readers, workspaces);
        if (calls) yield* calls;
        else if (isPlain || !mayBeOther)
          yield plainCall(text, file, workspaces);
      } catch (error) {
        skip(`${file}:${line}`, messageOf(error));
      }
    }
  }
}
