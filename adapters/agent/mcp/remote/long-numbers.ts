// The SDK parses each message, which would round a number such as a 64-bit id. Such numbers are
// turned into marked strings before the SDK sees them, and restored afterwards.
import { randomUUID } from "node:crypto";
import { isSafeNumber } from "lossless-json";

const MARK = randomUUID();
const MARKED = new RegExp(`"${MARK}([^"]+)"`, "g");
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;
/** The lines of an event stream that hold no JSON. */
const NOT_DATA = /^(id|event|retry)?:/;

function markLine(line: string): string {
  if (NOT_DATA.test(line) || !/[\d.]{16}/.test(line)) return line;
  return line.replace(STRING_OR_NUMBER, (token) =>
    token.startsWith('"') || isSafeNumber(token) ? token : `"${MARK}${token}"`,
  );
}

/** No string or number in JSON spans two lines, so each can be marked as it arrives. */
export function withNumbersMarked(response: Response): Response {
  if (response.status !== 200 || !response.body) return response;
  let rest = "";
  const marking = new TransformStream<string, string>({
    transform(chunk, output) {
      const end =
        Math.max(chunk.lastIndexOf("\n"), chunk.lastIndexOf("\r")) + 1;
      if (end > 0) {
        const lines = rest + chunk.slice(0, end);
        output.enqueue(lines.replace(/[^\r\n]+/g, markLine));
        rest = "";
      }
      rest += chunk.slice(end);
    },
    flush: (output) => output.enqueue(markLine(rest)),
  });
  const body = response.body
    .pipeThrough(new TextDecoderStream())
    .pipeThrough(marking)
    .pipeThrough(new TextEncoderStream());
  return new Response(body, { headers: [...response.headers] });
}

export function withNumbersRestored(line: string): string {
  return line.replace(MARKED, "$1");
}
