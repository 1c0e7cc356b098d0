import type { Command } from "commander";
import { connectionFrom } from "../../adapters/agent/client/connection.ts";
import { parseWait } from "../../adapters/agent/client/wait.ts";
import { Refusal } from "../../src/refusal.ts";

interface McpOptions {
  connector: string;
  account?: string;
  again?: boolean;
  acceptEdits?: boolean;
  wait: string;
}

export function addMcpCommand(program: Command): void {
  program
    .command("mcp")
    .summary("stand in front of an MCP server and gate its tool calls")
    .description(
      "Starts a stdio MCP server and passes everything through but its tool calls, which go to the desk first. Takes DESK_URL and DESK_TOKEN from the environment, never from .env.",
    )
    .usage("--connector NAME [options] -- COMMAND...")
    .argument("<command...>", "the command that starts the server")
    .requiredOption("--connector <name>", "the server's name in the policy")
    .option("--account <name>", "the account that the server acts on")
    .option(
      "--wait <time>",
      "how long a held call waits: seconds, or 90m",
      "50",
    )
    .option("--again", "ask afresh when a call repeats one that has just run")
    .option(
      "--accept-edits",
      "let an approver change what the rule lists as editable",
    )
    .passThroughOptions()
    .action(async (command: [string, ...string[]], options: McpOptions) => {
      const { wait, acceptEdits, ...rest } = options;
      const call = { ...rest, accepts_edits: acceptEdits };
      if (command[0] === "")
        throw new Refusal("invalid", "The command is empty.");
      if (!/^[^.]{1,200}$/.test(call.connector)) {
        throw new Refusal(
          "invalid",
          "--connector needs a short name with no dot, such as files.",
        );
      }
      const waitMs = parseWait(wait);
      const connection = connectionFrom();
      const { proxy } = await import("../../adapters/agent/mcp/proxy.ts");
      process.exitCode = await proxy(command, { connection, call, waitMs });
    });
}
