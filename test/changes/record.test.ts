import { expect, onTestFinished, test } from "vitest";
import { outlineOfPolicy } from "../../src/changes/policy/outline.ts";
import { isOnDesk } from "../../src/findings/finding.ts";
import { sideTable } from "../../src/ledger/views/table.ts";
import { openFaults } from "../../src/operations/findings/faults.ts";
import { readAudit } from "../../src/operations/oversight/audit.ts";
import { readLog } from "../../src/operations/oversight/log.ts";
import { recordConfig } from "../../src/operations/schedule/record-config.ts";
import { tick } from "../../src/operations/schedule/tick.ts";
import { rowsOf } from "../../src/reports/stream.ts";
import { DAY, HOUR } from "../../src/time/duration.ts";
import { configOf, connectDesk, TEAM, useDesks } from "../support/desk.ts";

const newDesk = useDesks();

const limitOf = (max) => `policy: { default_mode: risk }
policies:
  - match: stripe.create_refund
    action: always_run
    limit: { sum: amount, max: ${max}, per: 1h }
`;
const [TIGHT, LOOSE] = [limitOf(5000), limitOf(5000000)];
const LINE =
  "Loosens: always_run for stripe.create_refund (line 3): limit: 5000 in amount per 1h → 5000000 in amount per 1h";

async function started(policy = TIGHT) {
  const made = await newDesk({ policy });
  await recordConfig(made.desk);
  return {
    ...made,
    /** Starts another process, with this policy in its file. */
    async start(policy) {
      const other = await connectDesk(made.address, {
        policy,
        clock: made.clock,
      });
      onTestFinished(() => other.redis.disconnect());
      await recordConfig(other.desk);
      return other.desk;
    },
    async items() {
      const all = await openFaults(made.desk);
      return all.filter((one) => isOnDesk(one, made.clock.now));
    },
  };
}

function save(desk, policy, team = TEAM) {
  desk.config = configOf(team, policy);
  return recordConfig(desk);
}

async function all(rows) {
  const found = [];
  for await (const row of rowsOf(rows)) found.push(row);
  return found;
}

test("a raised limit is in the audit, in the log and on the managers' desk", async () => {
  const { desk, items } = await started();
  expect(await items()).toEqual([]);
  await save(desk, LOOSE);
  const [item, ...others] = await items();
  expect(others).toEqual([]);
  expect(item.report).toMatchObject({
    title: LINE.replace("Loosens", "The policy was loosened"),
    detail: expect.stringContaining(LINE),
    for: ["managers"],
  });
  expect((await all(readAudit(desk, {}))).at(-1)).toMatchObject({
    event: "policy_changed",
    detail: "policy.yaml",
    changes: [LINE],
  });
  expect(await all(readLog(desk, { changes: "true" }))).toMatchObject([
    { changed: "policy", changes: [LINE] },
  ]);
  expect(await all(readLog(desk, {}))).toEqual([]);
});

test("a new manager is on the desk too", async () => {
  const { desk, items } = await started();
  await save(desk, TIGHT, TEAM.replace("[lead]", "[lead, dev]"));
  expect(await items()).toMatchObject([
    {
      report: {
        title: "The team file was loosened: managers: added dev",
        detail: expect.stringContaining("managers: added dev"),
      },
    },
  ]);
});

test("a tightening and a comment are recorded, and raise nothing", async () => {
  const { desk, items, events } = await started(LOOSE);
  await save(desk, TIGHT);
  await save(desk, `# Refunds\r\n${TIGHT}`);
  const recorded = await events("policy.changed");
  expect(recorded.map(({ changes }) => changes?.total)).toEqual([
    undefined,
    1,
    0,
  ]);
  expect(await items()).toEqual([]);
});

test.each([
  ["the same file", TIGHT, 1],
  ["another file", LOOSE, 2],
])(
  "on a ledger with only hashes, %s raises nothing, and the next edit does",
  async (_, policy, count) => {
    const { redis, start, items, events } = await started();
    await redis.del("desk:notes:config-heads", "desk:notes:config-outlines");
    const desk = await start(policy);
    expect(await events("policy.changed")).toHaveLength(count);
    expect(await items()).toEqual([]);
    await save(desk, limitOf(9000000));
    expect(await items()).toHaveLength(1);
  },
);

test("an edit that cannot be compared is recorded, as one that may loosen", async () => {
  const { desk, redis, items } = await started();
  await redis.hset("desk:notes:config-outlines", "policy", "{}");
  await save(desk, LOOSE);
  expect((await items())[0].report.title).toMatch(
    /may have been loosened: the file cannot be compared/,
  );
});

test("an edit made while the service was down counts once, however many processes start", async () => {
  const { start, items, events } = await started();
  await Promise.all([start(LOOSE), start(LOOSE), start(LOOSE)]);
  expect(await events("policy.changed")).toHaveLength(2);
  expect(await items()).toHaveLength(1);
});

test.each([
  ["loosening", TIGHT, LOOSE, 1],
  ["tightening", LOOSE, TIGHT, 0],
])(
  "a process that is slow to see a %s does not record it undone",
  async (_, first, second, count) => {
    const { desk, start, items, events } = await started(first);
    const slow = await start(first);
    await save(desk, second);
    for (const one of [slow, desk, slow]) await tick(one);
    await save(slow, second);
    expect(await events("policy.changed")).toHaveLength(2);
    expect(await items()).toHaveLength(count);
  },
);

test("a process that is slow to see a new person does not end their token", async () => {
  const { desk, start, tokenOf, events } = await started();
  const slow = await start(TIGHT);
  await save(desk, TIGHT, TEAM.replace("people:", "people:\n  new: {}"));
  await tokenOf({ kind: "person", name: "new" });
  await tick(slow);
  expect(await events("token.revoked")).toEqual([]);
});

test("a process that starts on the old file does not bring the item back", async () => {
  const { desk, start, items, click } = await started();
  await save(desk, LOOSE);
  await click("lead", (await items())[0].id, "resolve");
  await save(await start(TIGHT), LOOSE);
  expect(await items()).toEqual([]);
});

test("a process that keeps a looser file is found out, once", async () => {
  const { desk, start, items, pass } = await started(LOOSE);
  const stuck = await start(LOOSE);
  await save(desk, TIGHT);
  for (const one of [stuck, desk, stuck, desk, stuck]) {
    pass(HOUR);
    await tick(one);
  }
  expect(await items()).toHaveLength(1);
});

test.each(["resolve", "drop"])(
  "after a %s it stays away, until the same loosening is made anew",
  async (action) => {
    const { desk, start, items, click } = await started();
    await save(desk, LOOSE);
    await click("lead", (await items())[0].id, action);
    await tick(await start(LOOSE));
    expect(await items()).toEqual([]);
    await save(desk, TIGHT);
    await save(desk, LOOSE);
    expect(await items()).toHaveLength(1);
  },
);

test("it leaves after 30 days, counted from the end of a deferral", async () => {
  const { desk, items, click, pass, redis } = await started();
  await save(desk, LOOSE);
  await click("lead", (await items())[0].id, "defer", { until: "40d" });
  const after = async (days) => {
    pass(days * DAY);
    await tick(desk);
    return (await items()).length;
  };
  expect([await after(35), await after(10), await after(26)]).toEqual([
    0, 1, 0,
  ]);
  expect(await redis.exists("desk:notes:loosenings")).toBe(0);
});

test("the item for a huge change counts the loosenings that it has no room for", async () => {
  const { desk, items } = await started();
  const allows = Array.from(
    { length: 300 },
    (_, n) => `  - { match: app.do_${n}, action: always_run }\n`,
  );
  await save(desk, TIGHT + allows.join(""));
  const [{ report }] = await items();
  expect(report.title).toBe("The policy was loosened by 300 changes");
  expect(report.detail).toMatch(
    /\nand (\d+) more, of which \1 loosen\nIf this was meant/,
  );
});

test("an edit is compared with what this release makes of the last version, not what an earlier one did", async () => {
  const unstated = "approvals: { ttl: 24h }\n";
  const { desk, start, items } = await started(unstated);
  const open = configOf(TEAM, "policy: { default_mode: allow_all }");
  await desk.ledger.transact(async (tx) =>
    tx.put(
      sideTable("config-outlines"),
      "policy",
      outlineOfPolicy(open.policy),
    ),
  );
  const upgraded = await start(unstated);
  upgraded.config = open;
  await recordConfig(upgraded);
  expect(await items()).toMatchObject([
    {
      report: {
        detail: expect.stringContaining("default_mode: risk → allow_all"),
      },
    },
  ]);
});
