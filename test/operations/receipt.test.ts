import { expect, test } from "vitest";
import { verify } from "../../src/ledger/replay/verify.ts";
import { findings, holds } from "../../src/ledger/views/views.ts";
import {
  isUndoable,
  undoReceipt,
  withReceipt,
} from "../../src/operations/desk/receipt.ts";
import { takeAnswers } from "../../src/operations/findings/collect.ts";
import { auditRowOf } from "../../src/reports/audit-rows.ts";
import { inSlack, useDesks } from "../support/desk.ts";

const newDesk = useDesks();
const policy =
  "policies: [{ match: gmail.send, action: require_approval, approvers: [finance], quorum: 2 }]";

test("a manager's Undo of their own vote leaves another's denial standing", async () => {
  const { desk, ask, click } = await newDesk({ policy });
  const id = (await ask()).execution_id;
  const lead = inSlack("lead");
  const receipt = await withReceipt(desk, lead, async () => [
    { id, acted: await click("lead", id) },
  ]);
  await click("cfo", id, "deny");
  await expect(undoReceipt(desk, lead, receipt.id)).rejects.toThrow(
    "denied by cfo",
  );
  expect((await desk.ledger.get(holds, id)).state.status).toBe("denied");
});

/** `press` does what a page does, and gives its Undo. */
async function withPresses() {
  const made = await newDesk({ policy });
  const { desk, click } = made;
  async function press(who, id, action, more?) {
    const receipt = await withReceipt(desk, inSlack(who), async () => [
      { id, acted: await click(who, id, action, more) },
    ]);
    return { receipt, undo: () => undoReceipt(desk, inSlack(who), receipt.id) };
  }
  return { ...made, press };
}

async function oneFinding(more = {}) {
  const made = await withPresses();
  const { desk, agent, report, press } = made;
  const run = (words = {}) =>
    report([{ title: "A", key: "a", for: "finance", ...more, ...words }]);
  const [id] = (await run()).ids;
  const read = () => desk.ledger.get(findings, id);
  return {
    ...made,
    run,
    press: (who, action, given?) => press(who, id, action, given),
    answer: async () => (await read()).answer,
    take: async (reader = agent) =>
      takeAnswers(desk, reader, "audit", [await read()]),
  };
}

test("an old Undo of a vote leaves the person's later denial or vote standing", async () => {
  const { desk, ask, click, press, pass } = await withPresses();
  const id = (await ask()).execution_id;
  const { undo } = await press("lead", id, "approve");
  await undo();
  pass(1000);
  await click("lead", id);
  await expect(undo()).rejects.toThrow("voted on this call since");
  await click("lead", id, "deny");
  await expect(undo()).rejects.toThrow("denied this call since");
  expect((await desk.ledger.get(holds, id)).state.status).toBe("denied");
});

test("Undo brings back a colleague's answer as theirs, and a second press of it changes nothing", async () => {
  const { desk, press, answer, pass, events } = await oneFinding();
  await press("cfo", "defer", { reason: "Next quarter", until: "3w" });
  const theirs = await answer();
  pass(5000);
  const { undo } = await press("lead", "drop");
  await undo();
  await undo();
  expect(await answer()).toEqual(theirs);
  expect((await events("finding.undone")).map(auditRowOf)).toMatchObject([
    {
      event: "finding_undo",
      detail: expect.stringContaining("cfo deferred it"),
    },
  ]);
  expect((await verify(desk.ledger)).differences).toEqual([]);
});

test.each(["lead", "cfo"])(
  "an old Undo leaves a later answer by %s",
  async (who) => {
    const { desk, press, answer } = await oneFinding();
    const { receipt, undo } = await press("lead", "ack");
    await press(who, "resolve", { reason: "Paid" });
    expect(await isUndoable(desk, receipt)).toBe(false);
    await expect(undo()).rejects.toThrow(`${who} resolved it`);
    expect((await answer()).note).toBe("Paid");
  },
);

test("an old Reopen leaves the person's own later answer", async () => {
  const { press, answer } = await oneFinding();
  await press("lead", "drop");
  await press("lead", "resolve", { reason: "Paid" });
  await expect(press("lead", "reopen", { round: 2 })).rejects.toThrow(
    "lead resolved it",
  );
  expect((await answer()).note).toBe("Paid");
});

test("the Undo of a double click goes back to before its first half", async () => {
  const { press, answer, pass } = await oneFinding();
  await press("cfo", "ack");
  await press("lead", "defer", { round: 2, until: "24h" });
  pass(100);
  await (await press("lead", "defer", { round: 2, until: "24h" })).undo();
  expect(await answer()).toMatchObject({
    action: "ack",
    by: { person: "cfo" },
  });
});

test("an answer can be undone until whoever asked has taken it, and a reopening then says so", async () => {
  const { desk, press, answer, take, events } = await oneFinding({
    options: ["yes", "no"],
  });
  const first = await press("lead", "resolve", { choice: "no" });
  await take(inSlack("lead"));
  await first.undo();
  const { undo } = await press("lead", "resolve", { choice: "yes" });
  await take();
  await take();
  await expect(undo()).rejects.toThrow("has already taken this answer");
  expect((await answer()).choice).toBe("yes");
  const { receipt } = await press("lead", "reopen");
  expect(JSON.stringify(receipt.lines)).toContain("has already taken");
  expect(await events("finding.taken")).toHaveLength(1);
  expect((await verify(desk.ledger)).differences).toEqual([]);
});

test("of an undo and the agent's read that race, only one has the answer", async () => {
  const { press, take } = await oneFinding({ options: ["yes"] });
  const { undo } = await press("lead", "resolve", { choice: "yes" });
  const [undone, [read]] = await Promise.all([
    undo().then(
      () => true,
      () => false,
    ),
    take(),
  ]);
  expect(read.answer?.choice).toBe(undone ? undefined : "yes");
});

test("Undo does not bring back an answer to earlier words", async () => {
  const { press, run, answer } = await oneFinding({ options: ["yes"] });
  await press("lead", "resolve", { choice: "yes" });
  const early = await press("lead", "drop");
  await run({ detail: "Now for production" });
  await expect(early.undo()).rejects.toThrow("its words have changed");
  await (await press("lead", "drop")).undo();
  expect(await answer()).toBeUndefined();
});
