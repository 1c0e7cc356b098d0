import { type Command, Option } from "commander";

const JSON_LINES = ["--json", "print a line of JSON for each row"] as const;

function narrowed(command: Command, since?: string): Command {
  return command
    .option(
      "--since <when>",
      "start at this day or time, or this long ago, such as 30d",
      since,
    )
    .option(
      "--until <when>",
      "end at this day (inclusive) or time, or this long ago",
    )
    .option(
      "--tool <pattern>",
      "only this connector, or tools that match a pattern such as stripe.*refund",
    )
    .option("--agent <name>", "only this agent's calls");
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
      "show how each rule's asks were answered, and which are always approved",
    )
    .action(async (options) => (await import("./stats.ts")).showStats(options));
}

export function addReplayCommand(policy: Command): void {
  narrowed(policy.command("replay"), "30d")
    .argument("<file>", "the policy file to compare with what happened")
    .description(
      "show which recorded calls would change verdict under this file",
    )
    .option(...JSON_LINES)
    .action(async (file, options) =>
      (await import("./replay.ts")).showReplay(file, options),
    );

  narrowed(policy.command("suggest"), "30d")
    .argument("[file]", "the policy file (default: the one in force)")
    .description(
      "print rules to paste, from what people approved, granted and denied",
    )
    .action(async (file, options) =>
      (await import("./suggest.ts")).showSuggestions(file, options),
    );
}
