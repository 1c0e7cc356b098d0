import { beforeAll, expect, test } from "vitest";
import { describeFound, search } from "./search.ts";

const SEED = 8;

const GROUNDS = [
  "yes by rule",
  "yes by limit",
  "yes by grant",
  "yes by a grant from another worktree",
  "yes by Always",
  "yes by approval",
  "yes by repeat",
  "yes by hand-over",
  "yes to a job",
  "yes to an edited job",
  "yes to a job by rule",
  "yes to a job by limit",
  "yes to a job by grant",
  "release of a waiting job",
  "yes to an edited call",
  "yes to a waiting call that the policy now allows",
  "approval by a quorum",
  "vote of a cover",
  "release of a waiting call",
  "decision in a batch",
  "undo of one vote of a quorum",
  "duplicate of a job that ran",
  "answer told to its agent",
  "undo of an answer",
  "pause of the tool",
  "pause of another tool",
  "yes at the terminal",
  "no at the terminal",
  "yes to a prompt, with no approver",
  "no that only cancels a prompt",
  "approval on a card, used at the terminal",
  "run of a call that was denied",
  "news of a call that is approved",
  "news of a call that is denied",
  "news taken over by the next session",
  "approval heard after its usual time to collect",
  "lapse of an unheard approval",
  "pause of an unheard approval",
];

const REFUSALS = [
  "no by a block",
  "no to a job by rule: it accepts no allow",
  "no to a job by rule: a pause is in force",
  "no to a job by rule: an earlier job was refused",
  "no to a job by limit: it has no room",
  "no to a job by grant: it accepts no allow",
  "no by rule: a pause is in force",
  "no by rule: it was denied",
  "no by rule: its decision was undone",
  "no by rule: it was open when history was lost",
  "no by rule: lost history is not settled",
  "no by rule: a near copy was refused",
  "no by limit: it has no room",
  "no by limit: it is in another currency",
  "no by limit: it was denied",
  "no by limit: it was edited",
  "no by Always: it was denied",
  "no by Always: a pause is in force",
  "Always refused: it is an agent",
  "Always refused: the person is no manager",
  "Always refused: its rule was not shown",
  "no by grant: it is for another target",
  "no by grant: it was denied",
  "no by grant: it was edited",
  "no by grant: its decision was undone",
  "no by grant: a call with the same subject was denied",
  "no by grant: the call was held after the sentence was read",
  "no by grant: a near copy was refused",
  "no by grant: its own call was denied",
  "no by grant: its approval was undone",
  "no by grant: its calls are used up",
  "no by grant: its time ran out",
  "no by grant: its rule changed",
  "no by grant: it was revoked",
  "no by grant: history was lost",
  "no by approval: it has too few votes",
  "no by approval: the hold is used",
  "no by approval: the hold is lapsed",
  "no by repeat: a block came since",
  "no by repeat: a denial came since",
  "no by repeat: a pause came since",
  "no by repeat: an outcome came since",
  "no by repeat: it is too old",
  "no by hand-over: a denial came since",
  "no by hand-over: it was taken already",
  "no by hand-over: it is too old",
  "no to another person's token",
  "A vote refused: the card is stale",
  "A vote refused: the person may not decide",
  "A vote refused: its place has voted",
  "A grant refused: the person is only a cover",
  "An edit refused: one yes is not enough for it",
  "An undo refused: it is not theirs",
  "An undo refused: it is final",
  "no by rule: the agent's own rules ask",
  "no by repeat: it was answered at a terminal",
  "A dialog refused: it needs two people",
  "A dialog refused: its person may not approve",
  "A dialog refused: it was denied",
  "A dialog refused: a proxy runs it",
  "A terminal's yes refused: its decision was undone",
  "A terminal's yes refused: only an edit of it was approved",
  "A run refused: it had no dialog",
];

let run: Awaited<ReturnType<typeof search>>;
beforeAll(async () => {
  run = await search({ seed: SEED, steps: 10_000, keepGoing: true });
}, 600_000);

test("in any order of calls, presses, pauses, edits and time, every yes has a ground and the record agrees", () => {
  const found = run.violations.map((one) => describeFound(one, SEED));
  expect(found.join("\n\n")).toBe("");
});

test("the sequences reach each ground for a yes and each reason for a no", () => {
  const missed = [...GROUNDS, ...REFUSALS].filter(
    (name) => !run.reached.has(name),
  );
  expect(missed).toEqual([]);
});
