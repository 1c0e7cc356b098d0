// `desk hook NAME` as a coding agent runs it, before every tool call.
// scripts/build.mjs bundles what this imports, so it must stay free of dependencies.

import { connectionFrom } from "../../../adapters/agent/client/connection.ts";
import { withdraw } from "../../../adapters/agent/client/holds.ts";
import { HOOK_WAIT, parseWait } from "../../../adapters/agent/client/wait.ts";
import { answerHook } from "../../../adapters/agent/hooks/answer.ts";
import {
  type Credentials,
  readCredentials,
} from "../../../adapters/agent/hooks/credentials.ts";
import { agentNamed } from "../../../adapters/agent/hooks/registry.ts";
import { inFiles } from "../../../adapters/agent/hooks/running.ts";
import { Refusal } from "../../../src/refusal.ts";
import { SECOND } from "../../../src/time/duration.ts";

const INPUT_PATIENCE = 10 * SECOND;
const PARENT = process.ppid;

function readOptions(args: string[]) {
  const { parseArgs } = process.getBuiltinModule("node:util");
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: {
      wait: { type: "string", default: HOOK_WAIT },
      unattended: { type: "boolean", default: false },
      credentials: { type: "string" },
      withdraw: { type: "string" },
    },
  });
  const agent = agentNamed(positionals.join(" "));
  const { wait, unattended, credentials } = values;
  const waitMs = parseWait(wait);
  const connection: Credentials =
    credentials === undefined
      ? connectionFrom()
      : readCredentials(credentials, agent.name);
  const left = values.withdraw;
  return { agent, waitMs, unattended, connection, credentials, left };
}

async function readInput(title: string): Promise<string> {
  const absent = new Refusal(
    "invalid",
    `No event came on standard input. ${title} runs this command; to set it up, add --install.`,
  );
  if (process.stdin.isTTY) throw absent;
  const timer = setTimeout(() => process.stdin.destroy(absent), INPUT_PATIENCE);
  const { text } = process.getBuiltinModule("node:stream/consumers");
  return text(process.stdin).finally(() => clearTimeout(timer));
}

/** An agent that is interrupted may kill only the shell around the hook, or die and tell nobody. */
function watchAgent(stop: AbortController): void {
  const { writeSync } = process.getBuiltinModule("node:fs");
  const isGone = () => {
    try {
      writeSync(1, "");
      return process.ppid !== PARENT;
    } catch (error) {
      return (error as NodeJS.ErrnoException).code === "EPIPE";
    }
  };
  const look = () => isGone() && stop.abort(new Error("The agent has gone."));
  setInterval(look, SECOND / 4).unref();
}

/** Or it kills the hook outright. Then a shell outside the hook's process group sees its input end, and withdraws the hold. */
function withdrawIfKilled(hold: string): void {
  const { spawn } = process.getBuiltinModule("node:child_process");
  const command = [process.execPath, ...process.argv.slice(1)];
  const shell = spawn(
    "/bin/sh",
    ["-c", 'read _; exec "$@"', "sh", ...command, `--withdraw=${hold}`],
    { detached: true, stdio: ["pipe", "ignore", "ignore"] },
  );
  shell.on("error", () => {}).unref();
  process.on("exit", () => shell.kill("SIGKILL"));
}

/** A hook that is waiting for a person restarts a desk that crashed, but does not undo `desk stop`. */
async function startDesk({ url, autostart }: Credentials, isWaiting: boolean) {
  if (!autostart) return false;
  const own = await import("../../background/autostart.ts");
  if (isWaiting && !own.hasCrashed(url, autostart)) return false;
  await own.startOwnDesk(url, autostart);
  return true;
}

/** The desk's own advice is to make a token, which would not reach the hook's credentials. */
function withHooksFix(error: unknown, agent: string): unknown {
  if (!(error instanceof Refusal && error.code === "unauthenticated"))
    return error;
  return new Refusal(
    error.code,
    `The desk does not accept the hook's token (HTTP 401). Run \`desk hook ${agent} --install\` again.`,
  );
}

/** From `onWaiting` on, `stop` is what ends the hook, so that it can withdraw its hold. */
export async function answerEvent(
  args: string[],
  onWaiting: (stop: AbortController) => void,
): Promise<void> {
  const { left, credentials, ...options } = readOptions(args);
  if (left) return withdraw(options.connection, left);
  const input = await readInput(options.agent.title);
  const stop = new AbortController();
  let hold: string | undefined;
  const output = await answerHook(input.trim(), {
    ...options,
    connection: {
      ...options.connection,
      startDesk: () => startDesk(options.connection, hold !== undefined),
    },
    memory: inFiles,
    signal: stop.signal,
    onHeld(id) {
      hold = id;
      onWaiting(stop);
      watchAgent(stop);
      if (id) withdrawIfKilled(id);
    },
  }).catch(async (error) => {
    if (hold && stop.signal.aborted) await withdraw(options.connection, hold);
    throw credentials ? withHooksFix(error, options.agent.name) : error;
  });
  if (!output) return;
  await new Promise<void>((resolve, reject) => {
    process.stdout.write(`${JSON.stringify(output)}\n`, (error) =>
      error ? reject(error) : resolve(),
    );
  });
}
