// npm run model. See README.md in this folder.
import { register } from "node:module";
import { pathToFileURL } from "node:url";
import { Command, InvalidArgumentError } from "commander";

function wholeNumber(text) {
  if (/^[1-9]\d{0,8}$/.test(text)) return Number(text);
  throw new InvalidArgumentError("Give a whole number from 1.");
}

const options = new Command("npm run model --")
  .option("--steps <count>", "how many steps to take", wholeNumber, 50_000)
  .option("--seed <number>", "fixes the sequences", wholeNumber, 1)
  .option(
    "--reports-every <steps>",
    "how often to read the audit and Activity",
    wholeNumber,
    1,
  )
  .option("--keep-going", "go on after a violation, and show one of each kind")
  .option("--no-shrink", "show a sequence as it was found")
  .option("--counts", "show how often each ground and refusal was reached")
  .option("--checkout <folder>", "drive the code of another installed checkout")
  .exitOverride(({ exitCode }) => process.exit(exitCode && 2))
  .parse()
  .opts();

const checkout = options.checkout && pathToFileURL(options.checkout).href;
register("./typescript-hooks.mjs", import.meta.url, { data: { checkout } });
const { describeFound, search } = await import("./search.ts");

const started = performance.now();
const seconds = () => Math.round((performance.now() - started) / 1000);
let taken = 0;
setInterval(
  () => console.error(`${seconds()} s: ${taken} steps`),
  30_000,
).unref();
const { steps, reached, violations } = await search({
  ...options,
  onProgress(steps) {
    taken = steps;
  },
});

if (options.counts)
  for (const name of [...reached.keys()].sort())
    console.log(`${String(reached.get(name)).padStart(8)}  ${name}`);
for (const found of violations)
  console.log(`\n${describeFound(found, options.seed)}`);
console.log(
  `\nSeed ${options.seed}: ${steps} steps in ${seconds()} s, ${violations.length} kinds of violation.`,
);
process.exitCode = violations.length > 0 ? 1 : 0;
