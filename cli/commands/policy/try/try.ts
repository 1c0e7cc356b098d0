import { maskText } from "../../../../src/calls/masking.ts";
import { Refusal } from "../../../../src/refusal.ts";
import { TryReport } from "../../../../src/reports/try.ts";
import { type Output, print, warn } from "../../../terminal/print.ts";
import { openPolicy } from "../open-policy.ts";
import { readPastCalls } from "./past-calls.ts";
import { reportLines } from "./report.ts";
import { PastWorkspaces } from "./workspaces.ts";

/** Only this many unreadable lines get a warning of their own. */
const MAX_WARNINGS = 5;

export async function tryPolicy(
  file: string,
  paths: string[],
  options: Output & { all?: boolean; grants?: boolean; sandboxed?: boolean },
) {
  const policy = openPolicy(file);
  const report = new TryReport(policy, options);
  let skipped = 0;
  const skip = (place: string, cause: string) => {
    if (++skipped <= MAX_WARNINGS)
      warn(`${place} is skipped. ${maskText(cause)}`);
  };
  const workspaces = new PastWorkspaces(
    policy.effectSettings,
    options.sandboxed,
  );
  for await (const call of readPastCalls(paths, workspaces, skip))
    report.add(call);
  if (skipped > MAX_WARNINGS) warn(`${skipped} lines are skipped in all.`);
  const { result } = report;
  if (result.calls === 0) {
    throw new Refusal(
      "invalid",
      `There are no calls in ${paths.join(", ")}. Name an agent's transcripts or JSON Lines of calls, or a folder of such files.`,
    );
  }
  print(options, { file, ...result, skipped }, () =>
    reportLines(result, options.all),
  );
}
