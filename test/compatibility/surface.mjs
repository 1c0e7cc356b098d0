// Prints all that a built checkout offers to programs, one line for each thing.
// With --append it adds the new lines to released.txt instead: do that at each release.
//   node test/compatibility/surface.mjs [--append] [CHECKOUT]
import { appendFileSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { surfaceOfPackage } from "./of-package.mjs";
import { surfaceOfService } from "./of-service.mjs";

const { values, positionals } = parseArgs({
  options: { append: { type: "boolean" } },
  allowPositionals: true,
});
const root = resolve(positionals[0] ?? ".");
const offered = new Set([
  ...(await surfaceOfPackage(root)),
  ...(await surfaceOfService(root)),
]);
const asText = (lines) => [...lines].map((line) => `${line}\n`).join("");

if (values.append) {
  const list = new URL("released.txt", import.meta.url);
  for (const line of readFileSync(list, "utf8").split(/\r?\n/)) {
    offered.delete(line);
  }
  appendFileSync(list, asText(offered));
  console.log(`Added ${offered.size} lines.`);
} else {
  process.stdout.write(asText(offered));
}
