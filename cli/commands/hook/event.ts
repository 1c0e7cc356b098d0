// `desk hook claude-code` as Claude Code runs it, before every tool call.
// scripts/build.mjs bundles what this imports, so it must stay free of dependencies.

import { connectionFrom } from "../../../adapters/agent/client/connection.ts";
import { HOOK_WAIT, parseWait } from "../../../adapters/agent/client/wait.ts";
import { answerHook } from "../../../adapters/agent/hooks/claude-code/hook.ts";
import { readCredentials } from "../../../adapters/agent/hooks/credentials.ts";
import { Refusal } from "../../../src/refusal.ts";
import { SECOND } from "../../../src/time/duration.ts";

const INPUT_PATIENCE = 10 * SECOND;

function readOptions(args: string[]) {
  const { parseArgs } = process.getBuiltinModule("node:util");
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: {
      wait: { type: "string", default: HOOK_WAIT },
      unattended: { type: "boolean", default: false },
      credentials: { type: "string" },
    },
  });
  if (positionals.join(" ") !== "claude-code") {
    throw new Refusal(
      "invalid",
      "Usage: desk hook claude-code [--install] [--wait TIME] [--unattended]",
    );
  }
  const { wait, unattended, credentials } = values;
  return {
    waitMs: parseWait(wait),
    unattended,
    connection:
      credentials === undefined
        ? connectionFrom()
        : readCredentials(credentials),
  };
}

function readInput(): Promise<string> {
  const absent = () =>
    new Refusal(
      "invalid",
      "No event came on standard input. Claude Code runs this command; to set it up, add --install.",
    );
  return new Promise((resolve, reject) => {
    if (process.stdin.isTTY) return reject(absent());
    setTimeout(() => reject(absent()), INPUT_PATIENCE).unref();
    let text = "";
    process.stdin
      .setEncoding("utf8")
      .on("data", (chunk) => {
        text += chunk;
      })
      .on("end", () => resolve(text))
      .on("error", reject);
  });
}

export async function answerEvent(args: string[]): Promise<void> {
  const options = readOptions(args);
  const output = await answerHook(await readInput(), options);
  if (!output) return;
  await new Promise<void>((resolve, reject) => {
    process.stdout.write(output, (error) =>
      error ? reject(error) : resolve(),
    );
  });
}
