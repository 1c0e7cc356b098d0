import type { Readable } from "node:stream";

/**
 * Hands over each whole line of a stream, and resolves at its end.
 * Not node:readline, which also splits at characters that a JSON message may hold.
 */
export async function eachLine(
  stream: Readable,
  take: (line: string) => Promise<unknown> | undefined,
): Promise<void> {
  let start = "";
  for await (const chunk of stream.setEncoding("utf8")) {
    const [first, ...later]: string[] = chunk.split("\n");
    const lines = [start + first, ...later];
    start = lines.pop() ?? "";
    for (const line of lines) await take(line);
  }
  if (start) await take(start);
}
