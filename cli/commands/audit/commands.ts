import { type Command, Option } from "commander";
import { JSON_OPTION } from "../../terminal/print.ts";

const JSON_LINES = ["--json", "print a line of JSON for each row"] as const;

function narrowed(command: Command, since?: string): Command {
  return command
    .option(
      "--since <when>",
      "a day, a time, or a span back such as 30d",
      since,
    )
    .option("--until <when>", "likewise; a day is included whole")
    .option(
      "--tool <pattern>",
      "a connector, or a pattern such as stripe.*refund",
    )
    .option("--agent <name>");
}

export function addRecordCommands(program: Command): void {
  narrowed(program.command("log"))
    .description("show every call and its verdict, allowed ones too")
    .option("-f, --follow", "keep showing new calls")
    .option(...JSON_LINES)
    .action(async (options) => (await import("./log.ts")).showLog(options));

  narrowed(program.command("audit"))
    .description("show who decided what, and every change of authority")
    .option("--person <name>", "only what this person did")
    .option(...JSON_LINES)
    .addOption(new Option("--csv", "print CSV").conflicts("json"))
    .action(async (options) => (await import("./audit.ts")).showAudit(options));

  narrowed(program.command("stats"))
    .description(
      "show how each rule's asks were answered, and any rubber stamps",
    )
    .option(...JSON_OPTION)
    .action(async (options) => (await import("./stats.ts")).showStats(options));
}

export function addReplayCommand(policy: Command): void {
  narrowed(policy.command("replay <file>"), "30d")
    .description(
      "show which recorded calls would change verdict under this file",
    )
    .option(...JSON_LINES)
    .action(async (file, options) =>
      (await import("./replay.ts")).showReplay(file, options),
    );

  narrowed(policy.command("suggest [file]"), "30d")
    .description(
      "print rules to paste, from what people approved, granted and denied",
    )
    .option(...JSON_OPTION)
    .action(async (file, options) =>
      (await import("./suggest.ts")).showSuggestions(file, options),
    );
}
