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

test("no promise is broken through kills, freezes, failovers and changes", {
  timeout,
}, async () => {
  const { violations, counts } = await short({
    holds: 120,
    kills: 6,
    freezes: 2,
    failovers: 2,
    changes: 4,
    atOnce: 12,
  });
  expect(violations).toEqual([]);
  expect(counts).toMatchObject({
    "kills api": 2,
    "kills worker": 2,
    "kills chat": 1,
    kills: 6,
    freezes: 2,
    failovers: 2,
    fills: 1,
    pauses: 1,
    "policy changes": 1,
    "team changes": 1,
    revocations: 1,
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
    "twins released",
    "webhooks",
    "archived events",
    "moves by slack",
    "moves by discord",
    "moves by telegram",
  ])
    expect(counts[name], name).toBeGreaterThan(0);
});

test("a build whose commit ignores rival writes is caught", {
  timeout,
}, async () => {
  const { violations } = await short({
    holds: 60,
    kills: 0,
    platforms: [],
    broken: ["guard"],
  });
  const kinds = violations.map(({ kind }) => kind);
  expect(kinds).toContainEqual(
    expect.stringMatching(/^(held|released) twice$/),
  );
  expect(kinds).toContain("grant exceeded");
  expect(kinds).toContain("limit exceeded");
});
