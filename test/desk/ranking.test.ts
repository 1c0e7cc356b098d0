import fc from "fast-check";
import { expect, test } from "vitest";
import { byRank, itemOfFinding } from "../../src/desk/ranking.ts";
import { isOnDesk } from "../../src/findings/finding.ts";
import { iso } from "../../src/holds/answer.ts";
import { findings } from "../../src/ledger/views/views.ts";
import { deskOf } from "../../src/operations/desk/read.ts";
import { DAY, HOUR } from "../../src/time/duration.ts";
import cases from "../cases/ranking.json" with { type: "json" };
import { MAIL, POLICY, useDesks } from "../support/desk.ts";

const freshDesk = useDesks();

test.each(cases)(
  "$title scores $score",
  async ({ days, acknowledged, score, ...finding }) => {
    const { desk, report, click, pass } = await freshDesk();
    const { ids } = await report([finding]);
    if (acknowledged) await click("lead", ids[0], "ack");
    pass(days * DAY);
    expect((await deskOf(desk, "lead")).items[0].score).toBeCloseTo(score, 9);
  },
);

test("a held call ranks by its rule, its risk and its time gone, never by the agent's words", async () => {
  const policy = `${POLICY}policies: [{ match: db.*, action: require_approval, severity: P0, description: Production data }]`;
  const { desk, ask, pass } = await freshDesk({ policy });
  await ask({
    ...MAIL,
    args: { text: "security" },
    approval_context: "production secret",
  });
  await ask({ connector: "db", action: "wipe", risk: "destructive" });
  pass(12 * HOUR);
  const age = 1 + 0.5 / 7;
  expect((await deskOf(desk, "lead")).items).toMatchObject([
    {
      score: expect.closeTo(4 * 2 * 2 * age * 1.5),
      severity: "P0",
      reasons: ["waiting 12h", "destructive", "mentions production"],
      timeLeft: 12 * 3_600_000,
    },
    { score: expect.closeTo(2 * 1.5 * age * 1.5) },
  ]);
  expect((await deskOf(desk, "cfo")).total).toBe(0);
});

const finding = fc.record({
  severity: fc.constantFrom("P0", "P1", "P2", "P3"),
  kind: fc.constantFrom("irreversible", "audit", "taste"),
  detail: fc.constantFrom("", "a deploy"),
  for: fc.constantFrom(
    undefined,
    ["cfo"],
    ["finance"],
    ["dev", "lead"],
    ["finance", "lead"],
  ),
  days: fc.integer({ min: 0, max: 6 }),
  answer: fc.constantFrom(
    undefined,
    undefined,
    "ack",
    "drop",
    "resolve",
    "1d",
    "9d",
  ),
});

test("the rank groups give the same order as scoring everything", async () => {
  const check = async (given, limit, offset) => {
    const { desk, report, click, pass, clock, redis } = await freshDesk();
    for (const [n, { days, answer, ...fields }] of given.entries()) {
      const ran_at = iso(clock.now - days * 3.5 * DAY);
      const { ids } = await report([{ title: "A", ...fields }], {
        source: `s${n}`,
        ran_at,
      });
      if (/\d/.test(answer))
        await click("lead", ids[0], "defer", { until: answer });
      else if (answer) await click("lead", ids[0], answer);
    }
    pass(2 * DAY);
    const all = [...(await desk.ledger.getAll(findings)).values()];
    const everything = all
      .filter(
        (one) =>
          isOnDesk(one, clock.now) &&
          /lead|finance|managers/.test(one.report.for),
      )
      .map((one) => itemOfFinding(one, clock.now))
      .sort(byRank);
    expect(await deskOf(desk, "lead", { limit, offset })).toEqual({
      items: everything.slice(offset, offset + limit),
      total: everything.length,
    });
    redis.disconnect();
  };
  await fc.assert(
    fc.asyncProperty(
      fc.array(finding, { minLength: 15, maxLength: 40 }),
      fc.integer({ min: 1, max: 12 }),
      fc.nat(4),
      check,
    ),
    { seed: 7420, numRuns: 40 },
  );
});
