// npm run bench [-- PART...]. Every figure is a ratio of two things measured in turn, or a size.
import { availableParallelism, cpus } from "node:os";

const PARTS = [
  "policy",
  "lint",
  "transcripts",
  "desk",
  "agents",
  "sandbox",
  "requests",
  "cycle",
  "waiting",
  "reports",
  "memory",
  "verify",
  "years",
  "limits",
];

const wanted = process.argv.slice(2);
const unknown = wanted.find((part) => !PARTS.includes(part));
if (unknown) {
  console.error(`There is no part ${unknown}. Use ${PARTS.join(", ")}.`);
  process.exit(2);
}

console.log(
  `Node ${process.version}, ${availableParallelism()} cores of ${cpus()[0].model}`,
);
for (const part of wanted.length > 0 ? wanted : PARTS) {
  console.log(`\n${part}`);
  const { run } = await import(`./${part}.mjs`);
  await run();
}
