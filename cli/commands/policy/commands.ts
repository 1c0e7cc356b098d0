import type { Command } from "commander";
import { JSON_OPTION } from "../../terminal/print.ts";
import { addReplayCommand } from "../audit/commands.ts";

const find = async (file?: string) =>
  (await import("./open-policy.ts")).policyFile(file);

export function addPolicyCommands(program: Command): void {
  const policy = program
    .command("policy")
    .description("check, lint, test, try, replay or upgrade a policy file");

  policy
    .command("check [file]")
    .description("show the verdict on calls, given as JSON Lines on stdin")
    .option("--call <json>", "one call, in place of stdin")
    .option("--json", "print a line of JSON for each call")
    .action(async (file, options) =>
      (await import("./check.ts")).checkCalls(await find(file), options),
    );

  policy
    .command("lint [file]")
    .description("warn of rules that cannot do what they seem to")
    .option(...JSON_OPTION)
    .action(async (file, options) =>
      (await import("./lint.ts")).lintFile(await find(file), options),
    );

  policy
    .command("test [file]")
    .description("run the calls and verdicts in NAME.test.yaml beside it")
    .option(...JSON_OPTION)
    .action(async (file, options) =>
      (await import("./test.ts")).testFile(await find(file), options),
    );

  policy
    .command("try <file> <paths...>")
    .description(
      "count what it would have asked about in transcripts or JSON Lines of calls",
    )
    .option("--grants", "play a person who takes each grant that is offered")
    .option("--all", "list every cause and session, with more examples")
    .option(...JSON_OPTION)
    .action(async (file, paths, options) =>
      (await import("./try/try.ts")).tryPolicy(
        await find(file),
        paths,
        options,
      ),
    );

  policy
    .command("upgrade [file]")
    .description(
      "bring an untouched starter policy and its tests up to date, and show the difference",
    )
    .option("--dry-run", "only show the difference")
    .option(...JSON_OPTION)
    .action(async (file, options) =>
      (await import("./upgrade.ts")).upgradePolicy(await find(file), options),
    );

  addReplayCommand(policy);
}
