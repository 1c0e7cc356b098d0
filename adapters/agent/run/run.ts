import { spawn } from "node:child_process";
import { messageOf } from "../../../src/refusal.ts";
import { jsonLine } from "../../../src/text/json-line.ts";
import { visible } from "../../../src/text/visible.ts";
import { exitCodeFor, STOP_SIGNALS, supervise } from "../child.ts";
import { type Answer, explain, mayRun } from "../client/answer.ts";
import { ask, type CallRequest } from "../client/ask.ts";
import { type Connection, connectionFrom } from "../client/connection.ts";
import { reportOutcome } from "../client/holds.ts";
import { parseWait } from "../client/wait.ts";
import { shellLine } from "../shell-words.ts";
import { workspaceAt } from "../workspace.ts";
import { showCountdown } from "./countdown.ts";

/** EX_NOPERM, which few commands exit with themselves. */
const REFUSED = 77;

/** Its `cause` is the signal that ended the wait. */
class Interrupted extends Error {
  declare cause: NodeJS.Signals;
}

/** The flags of `desk run`. */
export interface RunOptions
  extends Pick<CallRequest, "connector" | "action" | "account" | "risk"> {
  context?: string;
  wait?: string;
  json?: boolean;
}

/** Asks the desk, showing a countdown while the call is held. Ctrl-C cancels the hold. */
async function askInTerminal(
  connection: Connection,
  call: CallRequest,
  waitMs: number,
  json?: boolean,
) {
  const deadline = Date.now() + waitMs;
  const stop = new AbortController();
  const interrupt = (signal: NodeJS.Signals) =>
    stop.abort(new Interrupted(`Stopped by ${signal}.`, { cause: signal }));
  let stopCountdown = () => {};
  const onPending = (answer: Answer) => {
    if (json) console.error(jsonLine(answer));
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
  { context, wait, json, ...flags }: RunOptions,
): Promise<number> {
  const waitMs = parseWait(wait);
  const print = (data: object, text: string) =>
    console.error(json ? jsonLine(data) : visible(text));
  let connection: Connection;
  let answer: Answer;
  try {
    connection = connectionFrom();
    const cwd = process.cwd();
    const call = {
      ...flags,
      args: { command: shellLine(command), cwd },
      approval_context: context,
      workspace: workspaceAt(cwd),
      again: true,
    };
    answer = await askInTerminal(connection, call, waitMs, json);
  } catch (error) {
    const message = `${messageOf(error)} Nothing was run.`;
    print({ error: message }, message);
    return error instanceof Interrupted ? exitCodeFor(error.cause) : REFUSED;
  }
  const isAllowedByRule = answer.status === "allowed" && !answer.grant;
  if (json || !isAllowedByRule) print(answer, explain(answer));
  if (!mayRun(answer)) return REFUSED;

  const [program, ...args] = command;
  const { ended } = supervise(() => spawn(program, args, { stdio: "inherit" }));
  const { code, error } = await ended;
  if (error) print({ error }, error);
  const detail = error ?? `Exit code ${code}`;
  await reportOutcome(connection, answer, { ok: code === 0, detail });
  return code;
}
