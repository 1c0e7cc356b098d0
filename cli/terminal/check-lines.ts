import type { Check } from "../../src/config/check.ts";

const MARKS = { ok: "✓", warning: "!", failed: "✗" };

export function checkLines(checks: Check[]): string[] {
  return checks.flatMap(({ name, result, found, fix }) => {
    const [first, ...more] = found.split("\n");
    const under = fix ? [...more, `Fix: ${fix}`] : more;
    return [
      `${MARKS[result]} ${name}: ${first}`,
      ...under.map((line) => `    ${line}`),
    ];
  });
}
