// npm run chaos. See README.md in this folder.
import { Command, InvalidArgumentError } from "commander";
import { BREAKS } from "./broken-build.mjs";
import { PLATFORMS } from "./options.mjs";
import { play } from "./run.mjs";
import { newRun } from "./stage.mjs";
import { saveRecords, summaryOf } from "./summary.mjs";

const atLeast = (least) => (text) => {
  if (/^\d{1,7}$/.test(text) && Number(text) >= least) return Number(text);
  throw new InvalidArgumentError(`Give a whole number from ${least}.`);
};

const someOf = (names) => (text) => {
  const given = text === "none" ? [] : text.split(",");
  if (given.every((name) => names.includes(name))) return [...new Set(given)];
  throw new InvalidArgumentError(`Give some of ${names}, or none.`);
};
const count = atLeast(0);

const command = new Command("npm run chaos --")
  .option("--holds <count>", "the least number of holds (10000)", atLeast(1))
  .option("--kills <count>", "how many times to kill -9 (100)", count)
  .option("--cuts <count>", "of sockets (as many as kills)", count)
  .option("--freezes <count>", "with SIGSTOP (half of kills)", count)
  .option("--failovers <count>", "by Sentinel (a tenth of kills)", count)
  .option(
    "--restores <count>",
    "of an old copy, in place of failovers (0)",
    count,
  )
  .option("--fills <count>", "of Redis's memory (a twentieth of kills)", count)
  .option(
    "--changes <count>",
    "pauses, edits and revocations (half of kills)",
    count,
  )
  .option("--archivings <count>", "(a twentieth of kills)", count)
  .option("--platforms <names>", "those that are on (all)", someOf(PLATFORMS))
  .option("--at-once <count>", "calls under way (100)", atLeast(1))
  .option("--seed <number>", "fixes the plans and the blows (1)", count)
  .option("--minutes <count>", "when to give up (30)", atLeast(1))
  .option("--json", "print the result as one line of JSON")
  .option(
    "--break <parts>",
    "run a copy of the build without these, which must fail",
    someOf(Object.keys(BREAKS)),
  )
  .option("--break-guard", "the same as --break guard")
  .exitOverride(({ exitCode }) => process.exit(exitCode && 2))
  .parse();
const { json, breakGuard, break: parts = [], ...given } = command.opts();
if (given.failovers > 0 && given.restores > 0)
  command.error(
    "A restore needs a Redis without replicas. Give --failovers or --restores.",
  );

const broken = [...new Set([...parts, ...(breakGuard ? ["guard"] : [])])];
const run = newRun({ ...given, broken });
const { options } = run;
for (const signal of ["SIGINT", "SIGTERM"])
  process.on(signal, () => run.abort(new Error(`Stopped by ${signal}.`)));
const seconds = () => Math.round(performance.now() / 1000);
setInterval(() => console.error(`${seconds()} s: ${run.held} holds`), 30_000);

try {
  const result = await play(run);
  const { counts, ledger, violations } = result;
  const records = violations.length > 0 ? saveRecords(violations) : undefined;
  const figures = { options, seconds: seconds(), counts, ledger };
  console.log(
    json
      ? JSON.stringify({ ...figures, violations: violations.length, records })
      : `Seed ${options.seed}, ${seconds()} s\n${summaryOf(result)}`,
  );
  if (json) console.error(summaryOf(result));
  if (records) console.error(`The clients' records are in ${records}`);
  process.exit(records ? 1 : 0);
} catch (error) {
  console.error(`Seed ${options.seed}, after ${run.held} holds:`, error);
  process.exit(1);
}
