import type { Command } from "commander";
import { addFilterOptions, JSON_LINES } from "../audit/commands.ts";

const FILE_ARGUMENT = [
  "[file]",
  "the policy file (default: the one in force)",
] as const;

const find = async (file?: string) =>
  (await import("./open-policy.ts")).policyFile(file);

export function addPolicyCommands(program: Command): void {
  const policy = program
    .command("policy")
    .description("check, lint, test, try, replay or upgrade a policy file");

  policy
    .command("check")
    .argument(...FILE_ARGUMENT)
    .description("show the verdict on calls, given as JSON Lines on stdin")
    .option("--call <json>", "check this one call, and do not read stdin")
    .option("--json", "print a line of JSON for each call")
    .action(async (file, options) =>
      (await import("./check.ts")).checkCalls(await find(file), options),
    );

  policy
    .command("lint")
    .argument(...FILE_ARGUMENT)
    .description("warn of rules that cannot do what they seem to")
    .action(async (file, options) =>
      (await import("./lint.ts")).lintFile(await find(file), options),
    );

  policy
    .command("test")
    .argument(...FILE_ARGUMENT)
    .description("run a policy's tests, from the NAME.test.yaml beside it")
    .action(async (file, options) =>
      (await import("./test.ts")).testFile(await find(file), options),
    );

  policy
    .command("try")
    .argument("<file>", "the policy file to try")
    .argument(
      "<paths...>",
      "coding agents' transcripts, JSON Lines of calls, or folders of them",
    )
    .description(
      "count how many past calls a policy would have allowed, asked about or blocked",
    )
    .option(
      "--grants",
      "assume that a person accepts each grant that is offered",
    )
    .option(
      "--sandboxed",
      "judge shell commands as if the hook ran them in its sandbox",
    )
    .option("--all", "list every cause and session, with more examples")
    .action(async (file, paths, options) =>
      (await import("./try/try.ts")).tryPolicy(
        await find(file),
        paths,
        options,
      ),
    );

  policy
    .command("upgrade")
    .argument(...FILE_ARGUMENT)
    .description(
      "bring an untouched starter policy and its tests up to date, and show the difference",
    )
    .option("--dry-run", "only show the difference")
    .action(async (file, options) =>
      (await import("./upgrade.ts")).upgradePolicy(await find(file), options),
    );

  addFilterOptions(policy.command("replay"), "30d")
    .argument("<file>", "the policy file to compare with what happened")
    .description(
      "show which recorded calls would change verdict under this file",
    )
    .option(...JSON_LINES)
    .action(async (file, options) =>
      (await import("../audit/replay.ts")).showReplay(file, options),
    );

  addFilterOptions(policy.command("suggest"), "30d")
    .argument(...FILE_ARGUMENT)
    .description(
      "print rules to paste, from what people approved, granted and denied",
    )
    .action(async (file, options) =>
      (await import("../audit/suggest.ts")).showSuggestions(file, options),
    );
}
