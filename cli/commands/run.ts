import { type Command, Option } from "commander";
import type { RunOptions } from "../../adapters/agent/run/run.ts";
import { RISKS } from "../../src/calls/call.ts";
import { Refusal } from "../../src/refusal.ts";

export function addRunCommand(program: Command): void {
  program
    .command("run")
    .summary("run a command once the policy or a person allows it")
    .description(
      "Asks the desk, waits, then runs exactly this command and exits with its code. Exits 77 and runs nothing when refused. Takes DESK_URL and DESK_TOKEN from the environment, never from .env.",
    )
    .usage("[options] -- COMMAND...")
    .argument("<command...>", "the program and its arguments; no shell is used")
    .option("--connector <name>", "the connector that the policy sees", "shell")
    .option("--action <name>", "the action that the policy sees", "run")
    .option("--account <name>", "the account that the command acts on")
    .addOption(
      new Option("--risk <risk>", "the risk that the call declares").choices(
        RISKS,
      ),
    )
    .option(
      "--context <text>",
      "why the command is needed, for the person who decides",
    )
    .option(
      "--wait <time>",
      "how long to wait, in seconds or as 90m or 8h (default: until the hold expires)",
    )
    .option("--json", "write the desk's answers to stderr as JSON Lines")
    .passThroughOptions()
    .action(async (command: [string, ...string[]], options: RunOptions) => {
      if (command[0] === "")
        throw new Refusal("invalid", "The command is empty.");
      const { runGated } = await import("../../adapters/agent/run/run.ts");
      process.exitCode = await runGated(command, options);
    });
}
