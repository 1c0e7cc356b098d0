// `desk hook NAME` as a coding agent runs it, before every tool call.
// scripts/build.mjs bundles what this imports, so it must stay free of dependencies.
import { connectionFrom } from "../../../adapters/agent/client/connection.ts";
import { withdraw } from "../../../adapters/agent/client/holds.ts";
import { HOOK_WAIT, parseWait } from "../../../adapters/agent/client/wait.ts";
import { outputFor } from "../../../adapters/agent/hooks/answer.ts";
import {
  WAKE_EXIT_CODE,
  WAKE_FIELD,
} from "../../../adapters/agent/hooks/events.ts";
import type { HookOptions } from "../../../adapters/agent/hooks/options.ts";
import { agentNamed } from "../../../adapters/agent/hooks/registry.ts";
import type { LocalSetup } from "../../../adapters/agent/hooks/shell-call.ts";
import { stateInFiles } from "../../../adapters/agent/hooks/state.ts";
import { claim } from "../../../adapters/agent/hooks/terminal.ts";
import { objectIn } from "../../../src/input/json.ts";
import { messageOf, Refusal } from "../../../src/refusal.ts";
import { SECOND } from "../../../src/time/duration.ts";
import { runPeriodically } from "../../../src/time/periodic.ts";

const fs = process.getBuiltinModule("node:fs");

const INPUT_TIMEOUT_MS = 10 * SECOND;
const PARENT_PID = process.ppid;
const SELF = [process.execPath, ...process.argv.slice(1)];

const OPTIONS = {
  wait: { type: "string", default: HOOK_WAIT },
  unattended: { type: "boolean", default: false },
  credentials: { type: "string" },
  listen: { type: "boolean", default: false },
  withdraw: { type: "string" },
  claim: { type: "string" },
} as const;

const reinstall = (agent: string) =>
  `Run \`desk hook ${agent} --install\` again.`;

/** Reads the file that `--install` wrote, or without one the environment. */
function loadCredentials(file: string | undefined, agent: string) {
  if (file === undefined) return { connection: connectionFrom() };
  try {
    const text = new TextDecoder().decode(fs.readFileSync(file));
    const { url, token, autostart, sandbox } = JSON.parse(text);
    if (!url || !token) throw new Error("it needs a url and a token");
    return { connection: connectionFrom({ url, token }), autostart, sandbox };
  } catch (error) {
    // The parser's own message would quote the text, which contains the token.
    const cause =
      error instanceof SyntaxError ? "it is not JSON" : messageOf(error);
    const message = `${file} cannot be used (${cause}). ${reinstall(agent)}`;
    throw new Refusal("invalid", message);
  }
}

function localSetup(agent: string, sandbox: LocalSetup["sandbox"]): LocalSetup {
  const { resolve } = process.getBuiltinModule("node:path");
  const program = fs.realpathSync(process.argv[1] ?? "");
  return {
    sandbox,
    packageFolder: resolve(program, "../../.."),
    coverWorktrees: [
      process.execPath,
      program,
      "hook",
      agent,
      "--cover-worktree",
    ],
  };
}

async function readInput(title: string): Promise<string> {
  const absent = new Refusal(
    "invalid",
    `No event came on standard input. ${title} runs this command; to set it up, add --install.`,
  );
  const { stdin } = process;
  if (stdin.isTTY) throw absent;
  const timer = setTimeout(() => stdin.destroy(absent), INPUT_TIMEOUT_MS);
  const { text } = process.getBuiltinModule("node:stream/consumers");
  return (await text(stdin).finally(() => clearTimeout(timer))).trim();
}

async function answerInput(input: string, options: HookOptions) {
  const event = objectIn(input);
  if (!event)
    throw new Refusal("invalid", "The hook's input is not a JSON object.");
  const step = options.agent.stepOf(event, options);
  // The strict parser rejects duplicate keys and rounded numbers. Text that survives a round trip
  // has neither, so the usual call does not have to load it.
  if (step?.type === "call" && JSON.stringify(event) !== input) {
    const strict = await import("../../../src/input/strict-json.ts");
    strict.parseStrictJson(input);
  }
  return outputFor(event, step, options);
}

/** An interrupted agent may kill only the shell around the hook, or exit without sending a signal. */
function abortWhenAgentExits(stop: AbortController): void {
  const abort = () => stop.abort(new Error("The agent has gone."));
  function check() {
    if (process.ppid !== PARENT_PID) abort();
    // An empty write fails with EPIPE once nothing reads the hook's output.
    fs.writeSync(1, "");
  }
  runPeriodically(SECOND / 4, check, (error) => {
    if (Object(error).code === "EPIPE") abort();
  });
}

/**
 * The agent may also kill the hook with SIGKILL. For that case a shell waits outside the hook's
 * process group, and withdraws the hold when its input closes.
 */
function withdrawIfKilled(hold: string): void {
  const { spawn } = process.getBuiltinModule("node:child_process");
  const shell = spawn(
    "/bin/sh",
    ["-c", 'read _; exec "$@"', "sh", ...SELF, `--withdraw=${hold}`],
    { detached: true, stdio: ["pipe", "ignore", "ignore"] },
  );
  shell.on("error", () => {}).unref();
  process.on("exit", () => shell.kill("SIGKILL"));
}

/**
 * `onHeld` is called as a long wait begins. The caller must then stop the hook through `stop`, so
 * that a hold is withdrawn. The result is the exit code.
 */
export async function answerEvent(
  args: string[],
  onHeld: (stop: AbortController) => void,
): Promise<number> {
  const { values: flags, positionals } = process
    .getBuiltinModule("node:util")
    .parseArgs({ args, options: OPTIONS, allowPositionals: true });
  const agent = agentNamed(positionals.join(" "));
  const waitMs = parseWait(flags.wait);
  const { connection, autostart, sandbox } = loadCredentials(
    flags.credentials,
    agent.name,
  );
  if (flags.withdraw) return withdraw(connection, flags.withdraw).then(() => 0);

  const stop = new AbortController();
  let isHeld = false;
  async function startDesk() {
    if (!autostart) return false;
    const own = await import("../../background/autostart.ts");
    // While it waits for a person, the hook restarts a desk that crashed but does not undo `desk stop`.
    if (isHeld && !own.hasCrashed(connection.url, autostart)) return false;
    await own.startOwnDesk(connection.url, autostart);
    return true;
  }
  const options: HookOptions = {
    agent,
    self: SELF,
    listens: flags.listen,
    waitMs,
    unattended: flags.unattended,
    connection: { ...connection, startDesk },
    state: stateInFiles,
    local: sandbox === undefined ? undefined : localSetup(agent.name, sandbox),
    signal: stop.signal,
    onWait(hold) {
      if (hold) withdrawIfKilled(hold);
      if (isHeld) return;
      isHeld = true;
      onHeld(stop);
      abortWhenAgentExits(stop);
    },
  };
  if (flags.claim) return claim(flags.claim, options).then(() => 0);

  const input = await readInput(agent.title);
  const output = await answerInput(input, options).catch((error) => {
    if (!flags.credentials || error.code !== "unauthenticated") throw error;
    // The desk's own advice is to create a token, but that would not reach the credentials file.
    const message = `The desk does not accept the hook's token (HTTP 401). ${reinstall(agent.name)}`;
    throw new Refusal("unauthenticated", message);
  });
  if (!output) return 0;
  const news = Object(output)[WAKE_FIELD];
  const stream = news ? process.stderr : process.stdout;
  await new Promise<void>((resolve, reject) => {
    stream.write(`${news ?? JSON.stringify(output)}\n`, (error) =>
      error ? reject(error) : resolve(),
    );
  });
  return news ? WAKE_EXIT_CODE : 0;
}
