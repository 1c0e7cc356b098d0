import type { Command } from "commander";
import {
  AGENT_TITLES,
  CODING_AGENTS,
} from "../../../adapters/agent/hooks/registry.ts";
import { Refusal } from "../../../src/refusal.ts";
import type { InitOptions } from "./options.ts";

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
      `write starter files, and connect Slack, Discord or ${AGENT_TITLES}`,
    )
    .option("--slack", "create a Slack app and pair your account")
    .option("--discord", "add a Discord bot and pair your account");
  for (const { initFlag, title } of CODING_AGENTS)
    command.option(initFlag, `gate ${title} in this project`);
  command
    .option(
      "--person <name>",
      "who is being set up (default: the first manager)",
    )
    .option("--timezone <zone>", "their time zone (default: this machine's)")
    .option(
      "--pair",
      "wait for /desk pair, even with no terminal or if already paired",
    )
    .option("--no-pair", "do not pair")
    .option("--wait <time>", "how long to wait for /desk pair", "10m")
    .option("--json", "print the result as JSON")
    .optionsGroup(
      "Without a terminal (tokens are also read from the environment):",
    )
    .option("--slack-bot-token <token>", "xoxb-…, saved in .env")
    .option("--slack-app-token <token>", "xapp-…, saved in .env")
    .option("--slack-user <id>", "the person's Slack id, in place of pairing")
    .option("--slack-channel <id>", "the channel for cards")
    .option("--discord-token <token>", "the bot's token, saved in .env")
    .option(
      "--discord-app-id <id>",
      "gives the invite link before there is a token",
    )
    .option(
      "--discord-user <id>",
      "the person's Discord id, in place of pairing",
    )
    .option("--discord-channel <id>", "the channel for cards")
    .action(async (options: InitOptions) => {
      const { init } = await import("./init.ts");
      await init(options).catch(refuseFileError);
    });
}
