// npm run chaos. See docs/faults.md.
import { Command, InvalidArgumentError } from "commander";
import { play } from "./run.mjs";
import { newRun } from "./stage.mjs";
import { saveRecords, summaryOf } from "./summary.mjs";

const atLeast = (least) => (text) => {
  if (/^\d{1,7}$/.test(text) && Number(text) >= least) return Number(text);
  throw new InvalidArgumentError(`Give a whole number from ${least}.`);
};

const options = new Command("npm run chaos --")
  .option("--holds <count>", "the least number of holds", atLeast(1), 10_000)
  .option("--kills <count>", "how many times to kill -9", atLeast(0), 100)
  .option("--seed <number>", "fixes the plans and the blows", atLeast(0), 1)
  .option("--minutes <count>", "when to give up", atLeast(1), 30)
  .option("--break-guard", "run a broken copy of the build, which must fail")
  .exitOverride(({ exitCode }) => process.exit(exitCode && 2))
  .parse()
  .opts();

const run = newRun(options);
for (const signal of ["SIGINT", "SIGTERM"])
  process.on(signal, () => run.abort(new Error(`Stopped by ${signal}.`)));
const seconds = () => Math.round(performance.now() / 1000);
setInterval(() => console.error(`${seconds()} s: ${run.held} holds`), 30_000);

try {
  const result = await play(run);
  console.log(`Seed ${options.seed}, ${seconds()} s\n${summaryOf(result)}`);
  if (result.violations.length === 0) process.exit(0);
  console.log(`The clients' records are in ${saveRecords(result.violations)}`);
  process.exit(1);
} catch (error) {
  console.error(`Seed ${options.seed}, after ${run.held} holds:`, error);
  process.exit(1);
}
