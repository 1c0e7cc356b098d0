import type { Readable } from "node:stream";

/** The lines of a stream. `node:readline` is not used, since it also splits at characters that JSON may contain. */
export async function* streamLines(stream: Readable): AsyncGenerator<string> {
  let unfinished = "";
  for await (const chunk of stream.setEncoding("utf8")) {
    const [first, ...later]: string[] = chunk.split("\n");
    const lines = [unfinished + first, ...later];
    unfinished = lines.pop() ?? "";
    yield* lines;
  }
  if (unfinished) yield unfinished;
}
