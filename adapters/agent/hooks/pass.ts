// Gives a command that runs `desk add` or `desk ask` a pass, so that it speaks as the agent and the
// answer comes back to its session. A pass can do nothing else.
import { shellQuoted } from "../../../src/text/shell-quote.ts";
import { send } from "../client/http.ts";
import { findProgram, foldersOnPath } from "../sandbox/paths.ts";
import { addToTicket } from "../sandbox/ticket.ts";
import type { CallStep } from "./coding-agent.ts";
import type { HookOptions } from "./options.ts";

/** Its value is the desk's address and the pass, with a space between them. */
export const PASS_VARIABLE = "DESK_AGENT_PASS";

const TALKS_TO_DESK = /\bdesk(?:\.cjs)?['"]?\s+(?:--json\s+)?(?:add|ask)\b/;
const ONLY_TALKS_TO_DESK =
  /^desk (?:add|ask) (?:[\w@%+=:,./ -]|'[^']*'|"[^"$`\\]*")*$/;

export const deskOnPath = () => findProgram("desk", foldersOnPath());

/** Whether the line is one such command with plain words, which needs no prompt from the agent either. */
export const onlyTalksToDesk = (command = "") =>
  ONLY_TALKS_TO_DESK.test(command.trim());

/** The pass goes in the command's ticket. Without one, this returns the command to run instead. */
export async function withPass(
  { call: { session: id } }: CallStep,
  command: string,
  ticket: string | undefined,
  { connection }: HookOptions,
): Promise<string | undefined> {
  if (!id || !TALKS_TO_DESK.test(command)) return undefined;
  const request = { method: "POST", path: "/v1/sessions/pass", body: { id } };
  const { body } = await send(connection, request);
  const value = shellQuoted(`${connection.url} ${body.pass}`);
  // The session was told to run `desk` if the hook finds it, but a login shell may have another PATH.
  const folder = deskOnPath()?.replace(/\/desk$/, "");
  const path = folder ? ` PATH="$PATH":${shellQuoted(folder)}` : "";
  const line = `export ${PASS_VARIABLE}=${value}${path}`;
  if (!ticket) return `${line}; ${command}`;
  addToTicket(ticket, line);
  return undefined;
}
