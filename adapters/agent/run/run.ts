import { spawn } from "node:child_process";
import { messageOf } from "../../../src/refusal.ts";
import { visible } from "../../../src/text/visible.ts";
import { exitCodeFor, STOP_SIGNALS, supervise } from "../child.ts";
import { type Answer, explain, mayRun } from "../client/answer.ts";
import { ask, type CallRequest } from "../client/ask.ts";
import { type Connection, connectionFrom } from "../client/connection.ts";
import { reportOutcome, withdraw } from "../client/holds.ts";
import { shellLine } from "../shell-words.ts";
import { workspaceAt } from "../workspace.ts";
import { showCountdown } from "./countdown.ts";

/** EX_NOPERM, which few commands exit with themselves. */
const REFUSED = 77;

class Interrupted extends Error {
  readonly signal: NodeJS.Signals;

  constructor(signal: NodeJS.Signals) {
    super(`Stopped by ${signal}.`);
    this.signal = signal;
  }
}

/** Takes each answer or error as data, in place of words for a person. */
type Listener = (news: Answer | { error: string }) => void;

function say(text: string): void {
  console.error(visible(text));
}

async function askAloud(
  connection: Connection,
  call: CallRequest,
  waitMs: number,
  listener?: Listener,
) {
  const deadline = Date.now() + waitMs;
  const stop = new AbortController();
  const interrupt = (signal: NodeJS.Signals) =>
    stop.abort(new Interrupted(signal));
  let hold: string | undefined;
  let stopCountdown = () => {};
  const onPending = (answer: Answer) => {
    hold = answer.execution_id;
    if (listener) listener(answer);
    else stopCountdown = showCountdown(answer, deadline);
  };
  for (const signal of STOP_SIGNALS) process.on(signal, interrupt);
  try {
    return await ask(connection, call, {
      waitMs,
      signal: stop.signal,
      onPending,
    });
  } finally {
    stopCountdown();
    for (const signal of STOP_SIGNALS) process.off(signal, interrupt);
    if (hold && stop.signal.aborted) await withdraw(connection, hold);
  }
}

/** Runs a command if the desk says so, and resolves with the exit code for this process. */
export async function runGated(
  command: [string, ...string[]],
  call: Omit<CallRequest, "args">,
  waitMs: number,
  listener?: Listener,
): Promise<number> {
  const complain = (error: string) =>
    listener ? listener({ error }) : say(error);
  let connection: Connection;
  let answer: Answer;
  try {
    connection = connectionFrom();
    const args = { command: shellLine(command), cwd: process.cwd() };
    answer = await askAloud(
      connection,
      { ...call, args, workspace: workspaceAt(args.cwd), again: true },
      waitMs,
      listener,
    );
  } catch (error) {
    complain(`${messageOf(error)} Nothing was run.`);
    return error instanceof Interrupted ? exitCodeFor(error.signal) : REFUSED;
  }
  if (listener) listener(answer);
  else if (answer.status !== "allowed" || answer.grant) say(explain(answer));
  if (!mayRun(answer)) return REFUSED;

  const [program, ...args] = command;
  const { code, fault } = await supervise(
    spawn(program, args, { stdio: "inherit" }),
  );
  if (fault) complain(fault);
  const detail = fault ?? `Exit code ${code}`;
  await reportOutcome(connection, answer, { ok: code === 0, detail });
  return code;
}
