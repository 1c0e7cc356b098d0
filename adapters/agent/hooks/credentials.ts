import { messageOf, Refusal } from "../../../src/refusal.ts";
import { type Connection, connectionFrom } from "../client/connection.ts";

const fs = process.getBuiltinModule("node:fs");
const { dirname } = process.getBuiltinModule("node:path");

export interface Credentials extends Connection {
  /** Only for the user's own desk: the whole environment with which the hook starts it. */
  autostart?: Record<string, string>;
}

/** The address is kept with the token, so nothing in the agent's environment can redirect it. */
export function saveCredentials(
  file: string,
  { url, token, autostart }: Credentials,
) {
  fs.mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  const draft = `${file}.${process.pid}`;
  const text = `${JSON.stringify({ url, token, autostart }, null, 2)}\n`;
  fs.writeFileSync(draft, text, { mode: 0o600 });
  fs.renameSync(draft, file);
}

export function readCredentials(file: string, agent: string): Credentials {
  try {
    const text = new TextDecoder().decode(fs.readFileSync(file));
    const { url, token, autostart } = JSON.parse(text);
    if (url && token) return { ...connectionFrom({ url, token }), autostart };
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
