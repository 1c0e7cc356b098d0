import { type Command, Option } from "commander";
import { parseWait } from "../../adapters/agent/client/wait.ts";
import { RISKS, type Risk } from "../../src/calls/call.ts";
import { Refusal } from "../../src/refusal.ts";
import { jsonLine } from "../../src/text/json-line.ts";

interface RunOptions {
  connector: string;
  action: string;
  account?: string;
  risk?: Risk;
  context?: string;
  wait?: string;
  json?: boolean;
}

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
      const { wait, context, json, ...call } = options;
      if (command[0] === "")
        throw new Refusal("invalid", "The command is empty.");
      const { runGated } = await import("../../adapters/agent/run/run.ts");
      process.exitCode = await runGated(
        command,
        { ...call, approval_context: context },
        parseWait(wait),
        json ? (event) => console.error(jsonLine(event)) : undefined,
      );
    });
}
