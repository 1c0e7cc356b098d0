import { Registry } from "prom-client";
import { expect, test } from "vitest";
import { countActivity } from "../../adapters/metrics/activity.ts";
import { STREAM_KEY } from "../../src/ledger/views/table.ts";
import { ActivityLog } from "../../src/operations/oversight/activity.ts";
import { readAudit } from "../../src/operations/oversight/audit.ts";
import { readInsights } from "../../src/operations/oversight/insights.ts";
import { readLog } from "../../src/operations/oversight/log.ts";
import { pause } from "../../src/operations/oversight/pause.ts";
import { rowsOf } from "../../src/reports/stream.ts";
import { DAY, SECOND } from "../../src/time/duration.ts";
import { all, mail, useArchives } from "../archive/rig.ts";
import { inSlack } from "../support/desk.ts";

const makeDesk = useArchives();
const LEAD = inSlack("lead");

const policyFor = (match) => `
policy: { default_mode: risk }
policies:
  - { match: "${match}", action: require_approval, approvers: [finance], editable: [amount], ttl: 7d }
`;
const REFUND = {
  connector: "stripe",
  action: "refund",
  args: { amount: 84000 },
  accepts_edits: true,
};

async function heldRefund(options = {}) {
  const policy = policyFor("stripe.refund");
  const made = await makeDesk({ policy, ...options });
  const id = await made.hold(REFUND);
  const edit = (who, amount) =>
    made.click(who, id, "approve", { args: { amount } });
  return { ...made, id, edit };
}

const auditOf = (desk, query = {}) => all(rowsOf(readAudit(desk, query)));

async function amounts(desk, query = {}) {
  const rows = await auditOf(desk, { tool: "stripe", ...query });
  return rows.map(({ event, args }) => `${event} ${args.amount}`);
}

/** Gives each entry the id that it would have if Redis's clock had been the desk's. */
async function backdate(redis) {
  const entries = await redis.xrange(STREAM_KEY, "-", "+");
  await redis.del(STREAM_KEY);
  for (const [, fields] of entries) {
    const { at } = JSON.parse(fields.at(-1));
    await redis.xadd(STREAM_KEY, `${at}-*`, ...fields);
  }
}

test("each row has the amount that its event was about, before and after archiving", async () => {
  const { desk, id, edit, ask, click, archive } = await heldRefund();
  await edit("cfo", 9000);
  await pause(desk, LEAD, {});
  await ask(REFUND);
  await click("lead", id, "deny");
  await click("lead", id, "undo");
  await edit("lead", 500);
  await ask(REFUND);
  const told = await amounts(desk);
  expect(told.filter((row) => !row.startsWith("rule_changed"))).toEqual([
    "held 84000",
    "edited 9000",
    "voted 9000",
    "approved 9000",
    "voided_by_pause 84000",
    "denied 84000",
    "undone 84000",
    "edited 500",
    "voted 500",
    "approved 500",
    "used 500",
  ]);
  await archive();
  expect(await amounts(desk)).toEqual(told);
  expect(await amounts(desk, { person: "cfo" })).toEqual([
    "edited 9000",
    "voted 9000",
    "approved 9000",
  ]);
});

test("a row names the rule of its own time, even if the hold opened days before the period", async () => {
  const clock = { now: Date.now() - 10 * DAY };
  const made = await heldRefund({ clock });
  const { desk, redis, id, edit, click, ask, pass, rewrite } = made;
  pass(4 * DAY);
  const since = clock.now;
  await edit("cfo", 9000);
  await click("cfo", id, "undo");
  rewrite({ policy: policyFor("stripe.*") });
  await ask(REFUND);
  await backdate(redis);
  const rows = await auditOf(desk, { since });
  expect(rows.map((row) => [row.event, row.rule, row.args.amount])).toEqual([
    ["edited", "stripe.refund", 9000],
    ["voted", "stripe.refund", 9000],
    ["approved", "stripe.refund", 9000],
    ["undone", "stripe.refund", 84000],
    ["rule_changed", "stripe.*", 84000],
  ]);
});

test("an answer's row has the title that the finding had when it was answered", async () => {
  const clock = { now: Date.now() - 10 * DAY };
  const { desk, redis, report, click, pass } = await makeDesk({ clock });
  const { ids } = await report([{ key: "disk", title: "Disk at 80%" }]);
  pass(4 * DAY);
  await click("lead", ids[0], "ack");
  await report([{ key: "disk", title: "Disk at 99%" }]);
  await backdate(redis);
  for (const since of [undefined, clock.now]) {
    expect(await auditOf(desk, { person: "lead", since })).toMatchObject([
      { event: "finding_ack", detail: "Disk at 80%" },
    ]);
  }
});

test("Activity shows an edit for as long as it stands", async () => {
  const { desk, id, edit, click } = await heldRefund();
  const activity = new ActivityLog(desk);
  const shown = async () => (await activity.read(LEAD)).calls[0];
  expect((await shown()).preview).toContain("84000");
  await edit("cfo", 9000);
  expect(await shown()).toMatchObject({
    preview: expect.stringContaining("9000"),
    edits: [{ before: 84000, after: 9000 }],
  });
  await click("cfo", id, "undo");
  expect(await shown()).toMatchObject({
    preview: expect.stringContaining("84000"),
    edits: undefined,
  });
});

async function releasedByGrant(calls) {
  const made = await makeDesk();
  const ids = [];
  for (let n = 0; n <= calls; n++) ids.push(await made.hold(mail(String(n))));
  const activity = new ActivityLog(made.desk);
  await activity.read(LEAD);
  const registry = new Registry();
  countActivity(made.desk, registry);
  made.pass(5 * SECOND);
  const { grant } = await made.click("lead", ids[0], "approve", {
    grant: "1h",
  });
  return { ...made, ids, grant, activity, registry };
}

test("calls that a grant released are nobody's decisions", async () => {
  const { desk, grant, activity, registry } = await releasedByGrant(12);
  const { rules, byDay, suggested } = await readInsights(desk, LEAD, 7);
  expect(rules).toMatchObject([
    { asks: 13, approved: 1, granted: 12, rubber_stamp: false },
  ]);
  expect(byDay.total.waits).toEqual([1, 0, 0, 0, 0, 0]);
  expect(suggested.suggestions).toEqual([]);
  const log = await all(rowsOf(readLog(desk, {})));
  expect(log.filter((row) => row.seconds_to_decide)).toHaveLength(1);
  expect((await activity.read(LEAD)).calls[0].grant).toBe(grant.id);
  expect(await registry.metrics()).toContain("decide_seconds_count 1\n");
});

test("the audit gives a grant's maker one vote, wherever the ledger's pages end", async () => {
  const { desk, ids, grant } = await releasedByGrant(4);
  const pages = desk.ledger.pages.bind(desk.ledger);
  for (const count of [1, 2, 100]) {
    desk.ledger.pages = (range) => pages({ ...range, count });
    const rows = await auditOf(desk);
    const votes = rows.filter(({ event }) => event === "voted");
    expect(votes.map(({ id }) => id)).toEqual([ids[0]]);
    const released = rows.filter(({ id }) => id === ids[1]);
    expect(released.map((row) => [row.event, row.person, row.grant])).toEqual([
      ["held", undefined, undefined],
      ["approved", undefined, grant.id],
      ["grant_used", "lead", grant.id],
    ]);
  }
});
