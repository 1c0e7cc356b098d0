import { createInterface } from "node:readline";
import { Writable } from "node:stream";
import { Refusal } from "../../../src/refusal.ts";

/** Reads a line from the terminal without showing it. */
export async function askSecret(question: string): Promise<string> {
  const nowhere = new Writable({ write: (_chunk, _encoding, done) => done() });
  const lines = createInterface({
    input: process.stdin,
    output: nowhere,
    terminal: true,
  });
  process.stderr.write(`${question} (hidden): `);
  try {
    for await (const line of lines) {
      if (line.trim()) return line.trim();
    }
    throw new Refusal("conflict", "Stopped. Run the same command to carry on.");
  } finally {
    lines.close();
    process.stderr.write("\n");
  }
}
