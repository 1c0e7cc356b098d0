import { expect, test } from "vitest";
import {
  findingInput,
  reportOf,
  severityWarning,
} from "../../src/findings/report.ts";

const input = (severity) => findingInput.parse({ title: "A", severity });

test.each([
  ["P0", ["p0", " Critical ", "SEV0", "SEV1", "sev-1", "Severity 1"]],
  ["P1", ["P1", "HIGH", "Sev 2"]],
  ["P2", ["P2", "medium", "moderate", "SEV_3"]],
  ["P3", ["P3", "P4", "low", "info", "SEV4", "SEV5", "", null, undefined]],
])("%s is read from %j, with no warning", (severity, spellings) => {
  const inputs = spellings.map(input);
  for (const one of inputs) expect(reportOf(one, []).severity).toBe(severity);
  expect(severityWarning(inputs)).toBeUndefined();
});

test("any other value is P3, and is named once", () => {
  const inputs = ["urgent", "high", "urgent", 0, "SEV10"].map(input);
  expect(reportOf(inputs[0], []).severity).toBe("P3");
  expect(severityWarning(inputs)).toContain(
    'Unknown severity "urgent", 0, "SEV10": 4 findings rank as P3.',
  );
});

test("the warning stays short however many values there are", () => {
  const inputs = Array.from({ length: 500 }, (_, n) =>
    input(`${n}`.repeat(99)),
  );
  expect(severityWarning(inputs)).toMatch(/^.{0,700} and 490 more/);
});
