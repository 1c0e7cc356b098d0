// Reads calls from coding agents' transcripts and from JSON Lines files.
import { createReadStream, readdirSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import type { TranscriptReader } from "../../../../adapters/agent/hooks/coding-agent.ts";
import { CODING_AGENTS } from "../../../../adapters/agent/hooks/registry.ts";
import { objectIn } from "../../../../src/input/json.ts";
import { parseStrictJson } from "../../../../src/input/strict-json.ts";
import { unreadable } from "../../../../src/input/text-file.ts";
import { readTrialCall } from "../../../../src/policy/file/trial-call.ts";
import { messageOf, Refusal } from "../../../../src/refusal.ts";
import type { TranscriptCall } from "../../../../src/reports/try.ts";
import { streamLines } from "../../../../src/text/stream-lines.ts";

type Readers = [read: TranscriptReader, agent: string][];

const STANDARD_INPUT = "-";
const JSON_LINES = /\.(jsonl|ndjson)$/i;

/** A folder's own files come first, so a session is read before its subagents. */
function filesIn(folder: string): string[] {
  const entries = readdirSync(folder, { withFileTypes: true });
  const named = (isFolder: boolean) =>
    entries
      .filter((entry) => entry.isDirectory() === isFolder)
      .map(({ name }) => join(folder, name))
      .sort();
  return [
    ...named(false).filter((file) => JSON_LINES.test(file)),
    ...named(true).flatMap(filesIn),
  ];
}

/** Lists each file once, even if several of the paths lead to it. */
function filesAt(paths: string[]): string[] {
  const files = paths.flatMap((path): [real: string, shown: string][] => {
    if (path === STANDARD_INPUT) return [[path, path]];
    try {
      if (!statSync(path).isDirectory()) return [[resolve(path), path]];
      return filesIn(path).map((file) => [resolve(file), file]);
    } catch (error) {
      throw unreadable(path, error);
    }
  });
  return [...new Map(files).values()];
}

function callsIn(
  text: string,
  file: string,
  readers: Readers,
): TranscriptCall[] {
  const entry = objectIn(text);
  if (!entry) {
    const cause = text.includes("\0")
      ? "It is not UTF-8 text. Save the file as UTF-8."
      : "It is not a whole JSON object. Put each on one line.";
    throw new Refusal("invalid", cause);
  }
  for (const [read, name] of "connector" in entry ? [] : readers) {
    const calls = read(entry, file);
    if (calls)
      return calls.map((one) => ({
        ...one,
        call: { ...one.call, agent: name },
      }));
  }
  const call = readTrialCall(parseStrictJson(text));
  const { session } = entry;
  return [{ call, session: typeof session === "string" ? session : file }];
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

/** Yields the calls in order, and reports each line that cannot be read to `skip`. */
export async function* readPastCalls(
  paths: string[],
  skip: (place: string, cause: string) => void,
): AsyncGenerator<TranscriptCall> {
  const readers: Readers = [];
  for (const { name, transcripts } of CODING_AGENTS) {
    if (transcripts) readers.push([await transcripts(), name]);
  }
  for (const file of filesAt(paths)) {
    let number = 0;
    for await (const line of linesIn(file)) {
      number++;
      try {
        if (line.trim()) yield* callsIn(line.trim(), file, readers);
      } catch (error) {
        skip(`${file}:${number}`, messageOf(error));
      }
    }
  }
}
