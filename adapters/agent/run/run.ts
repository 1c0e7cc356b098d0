import { spawn } from "node:child_process";
import { messageOf } from "../../../src/refusal.ts";
import { visible } from "../../../src/text/visible.ts";
import { exitCodeFor, STOP_SIGNALS, supervise } from "../child.ts";
import { type Answer, explain, mayRun } from "../client/answer.ts";
import { ask, type CallRequest } from "../client/ask.ts";
import { type Connection, connectionFrom } from "../client/connection.ts";
import { reportOutcome } from "../client/holds.ts";
import { shellLine } from "../shell-words.ts";
import { workspaceAt } from "../workspace.ts";
import { showCountdown } from "./countdown.ts";

/** EX_NOPERM, which few commands exit with themselves. */
const REFUSED = 77;

/** Its `cause` is the signal that ended the wait. */
class Interrupted extends Error {
  declare cause: NodeJS.Signals;
}

/** With `--json`, receives each answer or error as data, and nothing is printed for a person. */
type Listener = (event: Answer | { error: string }) => void;

const print = (text: string) => console.error(visible(text));

/** Asks the desk, showing a countdown while the call is held. Ctrl-C cancels the hold. */
async function askInTerminal(
  connection: Connection,
  call: CallRequest,
  waitMs: number,
  listener?: Listener,
) {
  const deadline = Date.now() + waitMs;
  const stop = new AbortController();
  const interrupt = (signal: NodeJS.Signals) =>
    stop.abort(new Interrupted(`Stopped by ${signal}.`, { cause: signal }));
  let stopCountdown = () => {};
  const onPending = (answer: Answer) => {
    if (listener) listener(answer);
    else stopCountdown = showCountdown(answer, deadline);
  };
  for (const signal of STOP_SIGNALS) process.on(signal, interrupt);
  try {
    const { signal } = stop;
    return await ask(connection, call, { waitMs, signal, onPending });
  } finally {
    stopCountdown();
    for (const signal of STOP_SIGNALS) process.off(signal, interrupt);
  }
}

/** Runs a command if the desk releases it, and resolves with the exit code for this process. */
export async function runGated(
  command: [string, ...string[]],
  call: Omit<CallRequest, "args">,
  waitMs: number,
  listener?: Listener,
): Promise<number> {
  const printError = (error: string) =>
    listener ? listener({ error }) : print(error);
  let connection: Connection;
  let answer: Answer;
  try {
    connection = connectionFrom();
    const args = { command: shellLine(command), cwd: process.cwd() };
    answer = await askInTerminal(
      connection,
      { ...call, args, workspace: workspaceAt(args.cwd), again: true },
      waitMs,
      listener,
    );
  } catch (error) {
    printError(`${messageOf(error)} Nothing was run.`);
    return error instanceof Interrupted ? exitCodeFor(error.cause) : REFUSED;
  }
  if (listener) listener(answer);
  else if (answer.status !== "allowed" || answer.grant) print(explain(answer));
  if (!mayRun(answer)) return REFUSED;

  const [program, ...args] = command;
  const { code, error } = await supervise(
    spawn(program, args, { stdio: "inherit" }),
  );
  if (error) printError(error);
  const detail = error ?? `Exit code ${code}`;
  await reportOutcome(connection, answer, { ok: code === 0, detail });
  return code;
}
