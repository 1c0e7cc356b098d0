import type { Readable } from "node:stream";
import { streamLines } from "../../../src/text/stream-lines.ts";

/** Passes each line of a stream to `take`, waiting for it each time, and resolves when the stream ends. */
export async function eachLine(
  stream: Readable,
  take: (line: string) => Promise<unknown> | undefined,
): Promise<void> {
  for await (const line of streamLines(stream)) await take(line);
}
