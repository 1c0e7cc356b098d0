import { type Logger, pino, stdSerializers } from "pino";
import { maskText } from "../calls/masking.ts";
import { Refusal } from "../refusal.ts";
import { visible } from "../text/visible.ts";

/** Keeps only the message and stack, since a library's error can carry its whole request, token included. */
function describeError(error: Error) {
  if (!(error instanceof Error)) return { message: String(error) };
  const { type, message, stack } = stdSerializers.err(error);
  return error instanceof Refusal ? { message } : { type, message, stack };
}

/** Readable on a terminal, JSON otherwise. Every line is masked on its way out. */
export async function createLog(level: string, json = false): Promise<Logger> {
  const options = {
    level,
    serializers: { err: describeError },
    hooks: { streamWrite: maskLine },
  };
  if (json || !process.stdout.isTTY) return pino(options);
  const { default: pretty } = await import("pino-pretty");
  return pino(
    options,
    pretty({ ignore: "pid,hostname", singleLine: true, sync: true }),
  );
}

function maskLine(line: string): string {
  const mask = (_key: string, value: unknown) =>
    typeof value === "string" ? visible(maskText(value)) : value;
  return `${JSON.stringify(JSON.parse(line), mask)}\n`;
}
