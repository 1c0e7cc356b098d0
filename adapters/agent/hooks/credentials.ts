import { messageOf, Refusal } from "../../../src/refusal.ts";
import { type Connection, connectionFrom } from "../client/connection.ts";

const fs = process.getBuiltinModule("node:fs");
const { dirname } = process.getBuiltinModule("node:path");

/** The address is kept with the token, so nothing in the agent's environment can redirect it. */
export function saveCredentials(file: string, { url, token }: Connection) {
  fs.mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  const draft = `${file}.${process.pid}`;
  const text = `${JSON.stringify({ url, token }, null, 2)}\n`;
  fs.writeFileSync(draft, text, { mode: 0o600 });
  fs.renameSync(draft, file);
}

export function readCredentials(file: string, agent: string): Connection {
  try {
    const text = new TextDecoder().decode(fs.readFileSync(file));
    const { url, token } = JSON.parse(text);
    if (url && token) return connectionFrom({ url, token });
    throw new Error("it needs a url and a token");
  } catch (error) {
    // A parser's message quotes the text, which holds the token.
    const cause =
      error instanceof SyntaxError ? "it is not JSON" : messageOf(error);
    throw new Refusal(
      "invalid",
      `${file} cannot be used (${cause}). Run \`desk hook ${agent} --install\` again.`,
    );
  }
}
