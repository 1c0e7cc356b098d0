import { type Command, Option } from "commander";

export const JSON_LINES = [
  "--json",
  "print a line of JSON for each row",
] as const;

export function addFilterOptions(command: Command, since?: string): Command {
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
  addFilterOptions(program.command("log"))
    .description("show every call and its verdict, allowed ones too")
    .option("-f, --follow", "keep showing new calls")
    .option(...JSON_LINES)
    .action(async (options) => (await import("./log.ts")).showLog(options));

  addFilterOptions(program.command("audit"))
    .description("show who decided what, and every change of authority")
    .argument(
      "[words...]",
      "only rows that have all these words, such as an id or any argument",
    )
    .option("--person <name>", "only what this person did")
    .option(...JSON_LINES)
    .addOption(new Option("--csv", "print CSV").conflicts("json"))
    .action(async (words: string[], options) =>
      (await import("./audit.ts")).showAudit({
        ...options,
        q: words.join(" "),
      }),
    );

  addFilterOptions(program.command("stats"))
    .description(
      "show how each rule's asks were answered, and which are always approved",
    )
    .action(async (options) => (await import("./stats.ts")).showStats(options));
}
