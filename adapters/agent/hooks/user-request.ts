// Finds what the user last asked the agent for, to show on a held call's card.
import { objectIn } from "../../../src/input/json.ts";
import { shorten } from "../../../src/text/shorten.ts";
import { attempt, MEGABYTE } from "../checkpoints/files.ts";
import type { HookEvent } from "./coding-agent.ts";
import { textIn } from "./events.ts";
import type { SessionReader } from "./session.ts";

const fs = process.getBuiltinModule("node:fs");

const TAIL_BYTES = 16 * MEGABYTE;
/** Far more than a card shows, so that the desk sees a secret whole and can mask it. */
const MAX_LENGTH = 4000;
/** What agents and hooks put in the user's turn: a tagged block, or a note of their own. */
const NOT_TYPED = /^(?:<[\w-]+[ >]|\[Request interrupted|Decision Desk:)/;
/** Such blocks may also stand in front of what the user typed. */
const ADDED_BLOCKS = /^(?:\s*<([\w-]+)[ >].*?<\/\1>)+/s;

function tailOf(path: string): string {
  const stats = fs.statSync(path);
  if (!stats.isFile()) return "";
  const tail = Buffer.alloc(Math.min(stats.size, TAIL_BYTES));
  const file = fs.openSync(path, "r");
  fs.readSync(file, tail, { position: stats.size - tail.length });
  fs.closeSync(file);
  return tail.toString();
}

/** A message's content is a text, or a list of blocks that may have one. */
function firstLineOf(content: unknown): string | undefined {
  const typed = [content]
    .flat()
    .map((block) => (typeof block === "string" ? block : Object(block).text))
    .filter((text) => typeof text === "string")
    .map((text) => text.replace(ADDED_BLOCKS, "").trim())
    .find((text) => text && !NOT_TYPED.test(text));
  return typed && shorten(typed.split(/[\r\n]/, 1).join(), MAX_LENGTH);
}

export function userRequestOf(
  event: HookEvent,
  { requestIn }: SessionReader,
): string | undefined {
  const transcript = textIn(event, "transcript_path");
  if (!transcript || !requestIn) return firstLineOf(event.prompt);
  const lines = attempt(() => tailOf(transcript))?.split("\n") ?? [];
  for (const line of lines.reverse()) {
    const entry = /"user/i.test(line) && objectIn(line);
    const request = entry && firstLineOf(requestIn(entry));
    if (request) return request;
  }
  return undefined;
}
