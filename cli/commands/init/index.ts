import type { Command } from "commander";
import { CODING_AGENTS } from "../../../adapters/agent/hooks/registry.ts";
import { PLATFORMS } from "../../../adapters/chat/platforms.ts";
import { Refusal } from "../../../src/refusal.ts";
import { chatFlags, type InitOptions } from "./options.ts";

function refuseFileError(error: NodeJS.ErrnoException): never {
  if (!error.path) throw error;
  throw new Refusal(
    "invalid",
    `Cannot use ${error.path} (${error.code}). Check that you may write there.`,
  );
}

export function addInitCommand(program: Command): void {
  const command = program
    .command("init")
    .description(
      "write starter files, and connect a chat platform or a coding agent",
    );
  for (const { name, title } of PLATFORMS)
    command.option(`--${name}`, `connect ${title}, and pair your account`);
  for (const { name, title } of CODING_AGENTS)
    command.option(`--${name}`, `gate ${title} in this project`);
  command
    .option("--here", "make a desk in this folder, in place of your own")
    .option("--user", "gate the agent in all your projects, not only this one")
    .option(
      "--http",
      "have the agent call the desk over HTTP, with no hook process",
    )
    .option("--no-sandbox", "let allowed commands run with all your rights")
    .option("--unattended", "let allowed calls skip the agent's own prompts")
    .option(
      "--person <name>",
      "who is being set up (default: the first manager)",
    )
    .option(
      "--group <name>",
      "add that person to this group, or to managers (repeatable)",
      (name: string, earlier: string[] = []) => [...earlier, name],
    )
    .option(
      "--timezone <zone>",
      "that person's time zone (default: this machine's)",
    )
    .option(
      "--pair",
      "wait for /desk pair, even with no terminal or if already paired",
    )
    .option("--no-pair", "do not pair a chat account")
    .option(
      "--wait <time>",
      "how long an agent's held call waits (default: 540) or, with no agent, how long to wait for /desk pair (default: 10m)",
    )
    .option("--json", "print the result as JSON")
    .optionsGroup(
      "Without a terminal (tokens are also read from the environment):",
    );
  for (const { flag, help } of PLATFORMS.flatMap(chatFlags))
    command.option(flag, help);
  command.action(async (options: InitOptions) => {
    const { init } = await import("./init.ts");
    await init(options).catch(refuseFileError);
  });
}
