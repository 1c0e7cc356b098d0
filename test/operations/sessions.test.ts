import { expect, test } from "vitest";
import { cardOf } from "../../src/cards/hold/card.ts";
import { isOnDesk } from "../../src/findings/finding.ts";
import { findings } from "../../src/ledger/views/views.ts";
import { comeBack, goAway } from "../../src/operations/access/away.ts";
import { addFinding } from "../../src/operations/findings/report.ts";
import { viewHold } from "../../src/operations/holds/read.ts";
import { awaitFinding } from "../../src/operations/sessions/pass.ts";
import { reportSession } from "../../src/operations/sessions/report.ts";
import {
  reviewSessions,
  sessions,
} from "../../src/operations/sessions/store.ts";
import { DAY, HOUR, MINUTE } from "../../src/time/duration.ts";
import { inSlack, MAIL, useDesks } from "../support/desk.ts";

const newDesk = useDesks();
const SHOP = { root: "/home/dev/shop" };

async function coding() {
  const it = await newDesk();
  const hook = await it.tokenOf({ kind: "agent", name: "coder", for: "dev" });
  let at = 0;
  const say = (state, more = {}, as = hook) =>
    reportSession(it.desk, as, {
      ...{
        id: "one",
        state,
        at: ++at,
        workspace: SHOP,
        resume: "coder --resume one",
      },
      ...more,
    });
  const ask = () => it.ask(MAIL, { as: hook });
  return {
    ...it,
    hook,
    say,
    ask,
    heard: async (...report) =>
      (await say(...report)).news.map(({ text }) => text),
    leave: () => goAway(it.desk, inSlack("dev"), {}),
    card: async (id) =>
      JSON.stringify(cardOf(await viewHold(it.desk, id), it.clock.now)),
    items: async () =>
      [...(await it.desk.ledger.getAll(findings)).values()].filter((one) =>
        isOnDesk(one, it.clock.now),
      ),
    /** A hold that the session has stopped waiting for. */
    async left() {
      const { execution_id: awaits } = await ask();
      await say("working", { awaits });
      return awaits;
    },
  };
}

test("a late decision is told once, and the time to collect runs from then", async () => {
  const it = await coding();
  const id = await it.left();
  expect(await it.heard("finished")).toEqual([]);
  await it.click("dev", id, "approve", { reason: "Once only" });
  it.pass(30 * MINUTE);
  expect(await it.heard("working")).toEqual([
    expect.stringMatching(/dev approved your call.*Once only/),
  ]);
  expect(await it.heard("finished")).toEqual([]);
  const { state } = (await viewHold(it.desk, id)).hold;
  expect(state.approval.validUntil).toBe(it.clock.now + 15 * MINUTE);
  it.pass(16 * MINUTE);
  expect((await it.ask()).status).toBe("pending_approval");
});

test("an approval that nobody hears of lapses all the same", async () => {
  const it = await coding();
  await it.click("dev", await it.left());
  it.pass(2 * DAY);
  expect(await it.heard("working")).toEqual([
    expect.stringContaining("has run out"),
  ]);
  expect((await it.ask()).status).toBe("pending_approval");
});

test("a denial that the agent has met by repeating its call is not told again", async () => {
  const it = await coding();
  await it.click("dev", await it.left(), "deny");
  expect((await it.ask()).status).toBe("denied");
  expect(await it.heard("finished")).toEqual([]);
});

test("a card says that its session has gone, and the project's next session takes its news", async () => {
  const it = await coding();
  const id = await it.left();
  await it.say("ended");
  expect(await it.card(id)).toMatch(
    /Its session has ended.*coder --resume one/,
  );
  await it.click("dev", id, "deny");
  const elsewhere = { id: "two", workspace: { root: "/home/dev/blog" } };
  expect(await it.heard("started", elsewhere)).toEqual([]);
  const colleague = await it.tokenOf({
    kind: "agent",
    name: "coder",
    for: "cfo",
  });
  expect(await it.heard("started", {}, colleague)).toEqual([]);
  await expect(it.say("working", { awaits: id }, colleague)).rejects.toThrow(
    /no such call/,
  );
  expect(await it.heard("started", { id: "three" })).toEqual([
    expect.stringContaining("dev denied"),
  ]);
});

test("a listener from an earlier turn takes no news", async () => {
  const it = await coding();
  const id = await it.left();
  const listener = { at: 100, listens: true };
  expect((await it.say("finished", listener)).isListening).toBe(true);
  await it.say("working", { at: 101 });
  await it.click("dev", id);
  expect(await it.say("finished", listener)).toMatchObject({
    news: [],
    isListening: false,
  });
  expect(await it.heard("finished", { at: 102 })).toHaveLength(1);
});

test("the answer to a judgment call reaches its session", async () => {
  const it = await coding();
  const { id } = await addFinding(it.desk, it.hook, "coder", {
    title: "Kept the rate",
  });
  await awaitFinding(it.desk, it.hook, "one", id);
  await it.click("dev", id, "ack");
  expect(await it.heard("finished")).toEqual([]);
  await it.click("dev", id, "resolve", { reason: "Use the new one" });
  expect(await it.heard("working")).toEqual([
    'dev resolved your "Kept the rate": Use the new one',
  ]);
});

test("a stopped session is one masked item, only while its person is away and until it goes on", async () => {
  const it = await coding();
  await it.say("finished");
  it.pass(HOUR);
  await it.leave();
  await reviewSessions(it.desk);
  expect(await it.items()).toEqual([]);

  const message = "Done. I set DB_PASSWORD=hunter2hunter2";
  await it.say("finished", { message });
  await it.say("finished", { message });
  const [{ report }, ...others] = await it.items();
  expect(others).toEqual([]);
  expect(report).toMatchObject({
    title: "shop: coder has finished its turn",
    for: ["dev"],
  });
  const stored = [
    await it.events(),
    [...(await it.desk.ledger.getAll(sessions))],
  ];
  expect(JSON.stringify(stored)).not.toContain("hunter2");
  await it.say("working");
  expect(await it.items()).toEqual([]);

  await it.say("stuck");
  expect(await it.items()).toHaveLength(1);
  await comeBack(it.desk, inSlack("dev"));
  await reviewSessions(it.desk);
  expect(await it.items()).toEqual([]);
});

test("only the session's person can reply, and the reply waits for a session that has ended", async () => {
  const it = await coding();
  await it.leave();
  await it.say("finished", { listens: true });
  await it.say("ended");
  const [{ id, report }] = await it.items();
  expect(report.detail).toContain("resumed: coder --resume one");
  const reply = { reason: "Now the notes" };
  await expect(it.click("lead", id, "resolve", reply)).rejects.toThrow(
    /Only dev/,
  );
  await it.click("dev", id, "resolve", reply);
  expect(await it.heard("started")).toEqual([
    expect.stringContaining("Now the notes"),
  ]);
});

test("old sessions and their items are forgotten", async () => {
  const it = await coding();
  await it.leave();
  await it.say("finished");
  it.pass(31 * DAY);
  await reviewSessions(it.desk);
  expect(await it.items()).toEqual([]);
  expect((await it.desk.ledger.getAll(sessions)).size).toBe(0);
});

test("someone who types at a session while marked away gets its next cards late", async () => {
  const it = await coding();
  const delay = async () => (await it.items())[0].report.postAfter;
  await it.leave();
  await it.say("finished");
  expect(await delay()).toBeUndefined();
  await it.say("working");
  await it.say("finished");
  expect(await delay()).toBe(5 * MINUTE);
});
