import type { Check } from "../../src/config/check.ts";
import { visibleLine } from "../../src/text/visible.ts";

const MARKS = { ok: "✓", warning: "!", failed: "✗" };

/** A workspace's or a server's name is someone else's text, so its control characters are escaped. */
export function checkLines(checks: Check[]): string[] {
  return checks
    .flatMap(({ name, result, found, fix }) => {
      const [first, ...more] = found.split("\n");
      const under = fix ? [...more, `Fix: ${fix}`] : more;
      return [
        `${MARKS[result]} ${name}: ${first}`,
        ...under.map((line) => `    ${line}`),
      ];
    })
    .map(visibleLine);
}
