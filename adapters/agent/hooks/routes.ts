// The ways in which a command gets to the sandbox's runner. The best leaves it unchanged, so that `cd`
// lasts and the agent's own permission rules see the real text. The others rewrite it.
import { entryAt } from "../../../src/input/paths.ts";
import { ticketFile } from "../sandbox/ticket.ts";
import { quotedPlainly, shellLine } from "../shell-words.ts";
import { randomId, writeWhole } from "../whole-file.ts";
import type { Route } from "./coding-agent.ts";

const newTicket = () => randomId() + randomId();

/** For an agent that starts the runner by itself. Undefined if, in this session, it has once failed to. */
export function unchanged(session: string): Route | undefined {
  if (entryAt(ticketFile(`${session}.bypassed`))) return undefined;
  return { ticket: `${session}-${newTicket()}.ticket` };
}

/** Call this after a command has run. A version that starts commands in another way leaves their tickets untouched. */
export function noteIfBypassed(ticket: string): void {
  const [, session] = /^(.*)-\w+\.ticket$/.exec(ticket) ?? [];
  const isUnused = entryAt(ticketFile(ticket))?.size;
  if (session && isUnused && !entryAt(ticketFile(`${ticket}.seen`)))
    writeWhole(ticketFile(`${session}.bypassed`), ticket);
}

/** The runner takes the command from the ticket. It is repeated as a last word only for people to read. */
export function byRunner(runner: string): Route {
  const ticket = newTicket();
  return {
    ticket,
    rewrite: (command) =>
      `${shellLine([runner, "run", ticket])} ${quotedPlainly(command)}`,
  };
}

/** The agent may wrap the text in parentheses. A command that parses on its own cannot close them. */
function parses(command: string): boolean {
  const { spawnSync } = process.getBuiltinModule("node:child_process");
  const options = { input: command, env: {} };
  return (
    !command.includes(")") ||
    spawnSync("/bin/bash", ["-n"], options).status === 0
  );
}

/** The shell exits before the original command, which follows only so that the agent's own rules judge it. */
export function beforeOriginal(runner: string): Route {
  const ticket = newTicket();
  const start = `${shellLine([runner, "run", ticket])}; exit`;
  return {
    ticket,
    rewrite: (command) => (parses(command) ? `${start}\n${command}` : start),
  };
}

/** A model that saw its command rewritten may copy the new first line. */
export function withoutRunner(command: string): string {
  return command.replace(
    /^[^\n]*\/launchers\/sandbox'? run \w{16}; exit\n/,
    "",
  );
}
