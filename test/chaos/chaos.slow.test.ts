import { expect, onTestFinished, test } from "vitest";
import { play } from "./run.mjs";
import { newRun } from "./stage.mjs";

/** It only catches a hang, and leaves the run time to give up first and say why. */
const MINUTES = 8;
const timeout = (MINUTES + 1) * 60_000;

function short(options) {
  const run = newRun({ seed: 1, minutes: MINUTES, ...options });
  onTestFinished(() => run.abort());
  return play(run);
}

test("no promise is broken while each process and Redis is killed", {
  timeout,
}, async () => {
  const { violations, counts } = await short({ holds: 120, kills: 6 });
  expect(violations).toEqual([]);
  expect(counts).toMatchObject({
    "killed api": 2,
    "killed worker": 2,
    "killed chat": 1,
    "killed redis": 1,
  });
  expect(counts.holds).toBeGreaterThanOrEqual(120);
  for (const name of [
    "released",
    "denied",
    "undone",
    "queued",
    "uses of grants",
    "under a limit",
    "past a limit",
    "moves by slack",
    "moves by discord",
    "moves by telegram",
  ])
    expect(counts[name], name).toBeGreaterThan(0);
});

test("a build whose commit ignores rival writes is caught", {
  timeout,
}, async () => {
  const { violations } = await short({ holds: 60, kills: 0, breakGuard: true });
  const kinds = violations.map(({ kind }) => kind);
  expect(kinds).toContainEqual(
    expect.stringMatching(/^(held|released) twice$/),
  );
  expect(kinds).toContain("grant exceeded");
  expect(kinds).toContain("limit exceeded");
});
