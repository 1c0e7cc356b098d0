import { expect, test } from "vitest";
import {
  findingInput,
  reportOf,
  severityWarning,
} from "../../src/findings/report.ts";

const input = (severity) => findingInput.parse({ title: "A", severity });

test.each([
  ["P0", ["p0", " Critical ", "SEV0", "SEV1", "sev-1", "Severity 1"]],
  ["P0", ["urgent", "FATAL", "Blocker", "emerg", "alert", "crit", "Very High"]],
  ["P1", ["error", "ERR", "Major", "important", "severe"]],
  ["P2", ["warning", "WARN", "Average"]],
  ["P3", ["notice", "debug", "Minor", "negligible", "note", "none", " "]],
  ["P1", ["P1", "HIGH", "Sev 2"]],
  ["P2", ["P2", "medium", "moderate", "SEV_3"]],
  ["P3", ["P3", "P4", "low", "info", "SEV4", "SEV5", "", null, undefined]],
])("%s is read from %j, with no warning", (severity, spellings) => {
  const inputs = spellings.map(input);
  for (const one of inputs) expect(reportOf(one, []).severity).toBe(severity);
  expect(severityWarning(inputs)).toBeUndefined();
});

test("any other value is P1, and is named once", () => {
  const inputs = ["spicy", "high", "spicy", 0, "SEV10"].map(input);
  expect(reportOf(inputs[0], []).severity).toBe("P1");
  expect(severityWarning(inputs)).toContain(
    'Unknown severity "spicy", 0, "SEV10": 4 findings rank as P1.',
  );
});

test("the warning stays short however many values there are", () => {
  const inputs = Array.from({ length: 500 }, (_, n) =>
    input(`${n}`.repeat(99)),
  );
  expect(severityWarning(inputs)).toMatch(/^.{0,700} and 490 more/);
});
