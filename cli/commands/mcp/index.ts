import { type Command, Option } from "commander";
import {
  addHeader,
  type McpOptions,
  parseListenAddress,
  parsePort,
  parseServerUrl,
} from "./options.ts";

export function addMcpCommand(program: Command): void {
  program
    .command("mcp")
    .summary("stand in front of an MCP server and gate its tool calls")
    .description(
      "Starts a stdio MCP server, or reaches one at --url, and passes everything through but its tool calls, which go to the desk first. Takes DESK_URL and DESK_TOKEN from the environment, never from .env.",
    )
    .usage("--connector NAME [options] (--url URL | -- COMMAND...)")
    .argument("[command...]", "the command that starts the server")
    .option("--connector <name>", "the server's name in the policy")
    .option("--account <name>", "the account that the server acts on")
    .option(
      "--wait <time>",
      "how long a held call waits, in seconds or as 90m",
      "50",
    )
    .option("--again", "ask afresh when a call repeats one that has just run")
    .option(
      "--accept-edits",
      "let an approver change what the rule lists as editable",
    )
    .option(
      "--url <url>",
      "the address of a Streamable HTTP server, in place of a command",
      parseServerUrl,
    )
    .option(
      "--header <header>",
      "a 'Name: value' header for --url, with each $VARIABLE filled in; repeatable",
      addHeader,
    )
    .option(
      "--listen <[host:]port>",
      "serve the gate over HTTP, to agents that show their desk token",
      parseListenAddress,
    )
    .addOption(
      new Option("--login", "sign in to --url with OAuth, and exit").conflicts([
        "listen",
        "header",
      ]),
    )
    .option("--scope <scopes>", "with --login: the access to ask for")
    .option(
      "--client-id <id>",
      "with --login: an app that you registered; its secret is MCP_CLIENT_SECRET",
    )
    .option(
      "--callback-port <port>",
      "with --login: where the browser returns",
      (text) => parsePort("--callback-port", text),
    )
    .passThroughOptions()
    .action(async (command: string[], options: McpOptions) => {
      const { runMcp } = await import("./run.ts");
      await runMcp(command, options);
    });
}
