import { expect, test } from "vitest";
import { findingInput } from "../../src/findings/report.ts";
import { iso } from "../../src/holds/answer.ts";
import { deskOf } from "../../src/operations/desk/read.ts";
import {
  clearFault,
  raiseFault,
} from "../../src/operations/findings/faults.ts";
import { addFinding } from "../../src/operations/findings/report.ts";
import { readSource } from "../../src/operations/findings/sources.ts";
import { markConnected } from "../../src/operations/schedule/presence.ts";
import { tick } from "../../src/operations/schedule/tick.ts";
import { DAY, HOUR, MINUTE } from "../../src/time/duration.ts";
import { MAIL, START, TEAM, useDesks } from "../support/desk.ts";

const useDesk = useDesks();
const A = { title: "A" };
const B = { title: "B" };

async function freshDesk(options?) {
  const made = await useDesk(options);
  const rows = async (person = "lead", query = {}) =>
    (await deskOf(made.desk, person, query)).items;
  const titles = async (...args) =>
    (await rows(...args)).map(({ title }) => title).sort();
  return { ...made, rows, titles };
}

test("only the latest run counts, and age is kept across a gap", async () => {
  const { report, pass, rows, titles } = await freshDesk();
  await report([A, B]);
  pass(DAY);
  await report([B]);
  expect(await titles()).toEqual(["B"]);
  await report([]);
  expect(await titles()).toEqual([]);
  await report([A]);
  expect(await rows()).toMatchObject([{ title: "A", firstSeen: START }]);
});

test("a run older than the latest only adds age, and a future one is now", async () => {
  const { report, rows } = await freshDesk();
  await report([A], { ran_at: iso(START + DAY) });
  expect(await rows()).toMatchObject([{ firstSeen: START }]);
  await report([{ key: "A", title: "Old words" }, B], {
    ran_at: iso(START - DAY),
  });
  expect(await rows()).toMatchObject([{ title: "A", firstSeen: START - DAY }]);
  await report([B]);
  expect(await rows()).toMatchObject([{ title: "B", firstSeen: START - DAY }]);
});

test("a source that repeats a run of 10,000 adds nothing to the ledger", async () => {
  const { desk, report, pass, redis } = await freshDesk();
  const run = Array.from({ length: 10_000 }, (_, n) => ({
    title: `Finding ${n}`,
  }));
  await report(run);
  const length = await redis.xlen("desk:ledger");
  pass(MINUTE);
  await report(run.toReversed());
  expect(await redis.xlen("desk:ledger")).toBe(length);
  expect((await deskOf(desk, "lead")).total).toBe(10_000);
});

test.each([
  [[A, { detail: "x" }], "findings[1].title is required"],
  [[A, B, A], 'findings[2] ("A") has the same key as findings[0]'],
  [[{ ...A, for: ["nobody"] }], '"nobody", who is not in the team file'],
  [
    [{ ...A, url: "javascript:alert(1)" }],
    "findings[0].url must be an http or https address",
  ],
  [[{ ...A, severty: "P0" }], 'findings[0] has the unknown field "severty"'],
  [Array(10_001).fill(A), "limit of 10000 findings"],
])(
  "bad run %# is refused whole, and the one before stays",
  async (run, message) => {
    const { report, titles } = await freshDesk();
    await report([{ title: "Before" }]);
    await expect(async () => report(run)).rejects.toThrow(message);
    expect(await titles()).toEqual(["Before"]);
  },
);

test("a source belongs to the agent that first reported it", async () => {
  const { desk, report, tokenOf } = await freshDesk();
  await report([A]);
  const as = await tokenOf({ kind: "agent", name: "other" });
  await expect(report([], { as })).rejects.toThrow("someone else");
  await expect(report([], { source: "Desk".toLowerCase() })).rejects.toThrow(
    "someone else",
  );
  await expect(readSource(desk, as, "audit")).rejects.toMatchObject({
    code: "not_found",
  });
});

test("additions that race all join the latest run", async () => {
  const { desk, agent, report, titles } = await freshDesk();
  await report([A]);
  const add = (n) =>
    addFinding(desk, agent, "audit", findingInput.parse({ title: `Q${n}` }));
  await Promise.all(Array.from({ length: 15 }, (_, n) => add(n)));
  expect(await titles()).toHaveLength(16);
});

test("a finding is for those it names, else the managers and the token's person", async () => {
  const { report, tokenOf, titles, click, rewrite } = await freshDesk();
  const as = await tokenOf({ kind: "agent", name: "mine", for: "dev" });
  const { ids } = await report([A, { ...B, for: "OnCall" }], { as });
  expect([
    await titles("lead"),
    await titles("dev"),
    await titles("oncall"),
  ]).toEqual([["A"], ["A"], ["B"]]);
  await expect(click("dev", ids[1], "drop")).rejects.toThrow("not for you");
  rewrite({ team: TEAM.replace(/ {2}oncall.*\n/, "") });
  expect(await titles("lead")).toEqual(["A", "B"]);
});

test("a resolved finding returns only when reported afresh; a dropped one never", async () => {
  const { desk, agent, report, click, titles } = await freshDesk();
  const { ids } = await report([A, B]);
  await click("lead", ids[0], "resolve", { reason: "Done by hand" });
  await click("lead", ids[1], "drop");
  await report([{ ...A, detail: "changed" }, B]);
  expect(await titles()).toEqual([]);
  expect(await titles("lead", { all: true })).toEqual(["A", "B"]);
  expect(await readSource(desk, agent, "audit")).toContainEqual(
    expect.objectContaining({
      answer: expect.objectContaining({ note: "Done by hand" }),
    }),
  );
  await report([]);
  await report([A, B]);
  expect(await titles()).toEqual(["A"]);
  await click("lead", ids[1], "ack");
  expect(await titles()).toEqual(["A", "B"]);
});

const FAILED = { title: "Backup failed", severity: "P0" };

test("an addition after a resolve reopens the finding and alerts again, and the old Resolve is stale", async () => {
  const { desk, agent, click, rows, events } = await freshDesk();
  const add = () => addFinding(desk, agent, "cron", findingInput.parse(FAILED));
  const { id } = await add();
  await add();
  await click("lead", id, "resolve", { round: 1 });
  expect(await events("notice.due")).toHaveLength(1);
  await add();
  await add();
  expect(await rows()).toMatchObject([{ id, status: "open" }]);
  expect(await events("notice.due")).toHaveLength(2);
  await expect(click("lead", id, "resolve", { round: 1 })).rejects.toThrow(
    "come back",
  );
});

test.each(["drop", "defer", "ack"])(
  "an addition leaves the answer %s alone",
  async (action) => {
    const { desk, agent, click, events } = await freshDesk();
    const add = () =>
      addFinding(desk, agent, "cron", findingInput.parse(FAILED));
    await click("lead", (await add()).id, action);
    expect((await add()).answer?.action).toBe(action);
    expect(await events("notice.due")).toHaveLength(1);
  },
);

test.each([
  ["reopen", ["open"]],
  ["resolve", ["open"]],
  ["ack", ["open"]],
  ["drop", []],
  ["defer", []],
])(
  "after %s, a run that still lists a P0 is silent, and one that brings it back leaves %j",
  async (action, statuses) => {
    const { report, click, rows, events } = await freshDesk();
    const { ids } = await report([FAILED]);
    await click("lead", ids[0], action);
    await report([{ ...FAILED, detail: "Still" }]);
    expect(await events("notice.due")).toHaveLength(1);
    await report([]);
    await report([FAILED]);
    expect((await rows()).map(({ status }) => status)).toEqual(statuses);
    expect(await events("notice.due")).toHaveLength(1 + statuses.length);
  },
);

test("a former P0 that returns as less sends no alert", async () => {
  const { report, events } = await freshDesk();
  await report([FAILED]);
  await report([]);
  await report([{ ...FAILED, severity: "P2" }]);
  expect(await events("notice.due")).toHaveLength(1);
});

test("a question that is added again keeps its answer", async () => {
  const { desk, agent, click } = await freshDesk();
  const question = findingInput.parse({ ...A, key: "a", options: ["yes"] });
  const add = () => addFinding(desk, agent, "asks", question);
  await click("lead", (await add()).id, "resolve", { choice: "yes" });
  expect((await add()).answer?.choice).toBe("yes");
});

test("a deferral ends at the start of that day in the person's zone", async () => {
  const team = TEAM.replace(
    "slack: U0LEAD",
    "timezone: America/New_York, slack: U0LEAD",
  );
  const { desk, report, click, clock, titles } = await freshDesk({ team });
  const { ids } = await report([A, B]);
  await click("lead", ids[0], "defer", { until: "2027-01-15" });
  await click("lead", ids[1], "defer");
  clock.now = Date.parse("2027-01-15T04:59:59Z");
  expect(await titles()).toEqual([]);
  clock.now += 1000;
  expect(await titles()).toEqual(["A"]);
  await tick(desk);
  expect(await titles()).toEqual(["A"]);
});

test("the desk's own fault cannot be dropped, comes back if resolved too soon, and leaves when mended", async () => {
  const { desk, click, rows, events } = await freshDesk();
  const fault = { key: "x:1", title: "Broken", severity: "P0" };
  await raiseFault(desk, fault);
  const [{ id }] = await rows();
  await expect(click("lead", id, "drop")).rejects.toThrow("for good");
  await expect(click("lead", id, "defer")).rejects.toThrow("for good");
  await click("lead", id, "resolve");
  await raiseFault(desk, fault);
  expect(await rows()).toHaveLength(1);
  await raiseFault(desk, fault);
  expect(await events("notice.due")).toHaveLength(2);
  await clearFault(desk, "x:1");
  expect(await rows("lead", { all: true })).toEqual([]);
});

test("holds that expired unanswered are one item for each agent until it is resolved", async () => {
  const { desk, ask, pass, click, rows, titles } = await freshDesk();
  const expire = async (...calls) => {
    for (const to of calls) await ask({ ...MAIL, args: { to } });
    pass(DAY);
    await tick(desk);
  };
  await expire("a", "b");
  expect(await titles()).toEqual(["2 calls from support expired unanswered"]);
  await click("lead", (await rows())[0].id, "resolve");
  await expire();
  expect(await titles()).toEqual([]);
  await expire("c");
  expect(await titles()).toEqual(["1 call from support expired unanswered"]);
});

test("a call that only its barred requester could approve is on the managers' desk", async () => {
  const policy = `policy: { default_mode: risk }
policies: [{ match: gmail.send, action: require_approval, approvers: [cfo], self_approve: false }]`;
  const { desk, ask, titles, tokenOf } = await freshDesk({ policy });
  const as = await tokenOf({ kind: "agent", name: "mine", for: "cfo" });
  await ask(MAIL, { as });
  await tick(desk);
  expect(await titles()).toEqual([
    expect.stringContaining("from cfo, and nobody can give one. It bars"),
  ]);
});

test("a silent source and a lost platform are on the desk for as long as they last", async () => {
  const team = `${TEAM}sources: { audit: { expect_every: 1h } }`;
  const { desk, pass, report, titles } = await freshDesk({ team });
  const after = async (ms) => {
    pass(ms);
    await tick({ ...desk, platforms: ["slack"] });
    return titles();
  };
  await markConnected(desk, "slack");
  await after(0);
  expect(await after(5 * MINUTE)).toEqual([]);
  expect(await after(HOUR)).toEqual([
    "The connection to slack is down",
    "The source audit has gone silent",
  ]);
  await markConnected(desk, "slack");
  await report([]);
  expect(await after(0)).toEqual([]);
});
