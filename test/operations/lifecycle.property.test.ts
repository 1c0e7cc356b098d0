// The model here knows only what callers saw, so it does not share the product's mistakes.
import fc from "fast-check";
import { expect, test } from "vitest";
import { verify } from "../../src/ledger/replay.ts";
import { cancelHold, reportOutcome } from "../../src/operations/holds/close.ts";
import { pause, resume } from "../../src/operations/oversight/pause.ts";
import { tick } from "../../src/operations/schedule/tick.ts";
import { Refusal } from "../../src/refusal.ts";
import { MINUTE } from "../../src/time/duration.ts";
import { inSlack, MAIL, POLICY, TEAM, useDesks } from "../support/desk.ts";

const freshDesk = useDesks();

const asking = (quorum) =>
  `${POLICY}approvals: { ttl: 1h }\npolicies: [{ match: "*", action: require_approval, approvers: [finance], quorum: ${quorum} }]`;
const POLICIES = [
  { policy: asking(1), quorum: 1 },
  { policy: asking(2), quorum: 2 },
  {
    policy: `${POLICY}policies: [{ match: "*", action: block }]`,
    quorum: Infinity,
  },
];
const TEAMS = [
  { team: TEAM, finance: ["lead", "cfo"] },
  {
    team: TEAM.replace("[lead, cfo]", "[lead, dev]"),
    finance: ["lead", "dev"],
  },
];

const step = (kind, weight, fields = {}) => ({
  weight,
  arbitrary: fc.record({
    kind: fc.constant(kind),
    to: fc.constantFrom("a", "a", "b"),
    ...fields,
  }),
});
const who = fc.constantFrom("lead", "lead", "cfo", "cfo", "dev", "nobody");
const steps = fc.array(
  fc.oneof(
    step("ask", 12, {
      again: fc.boolean(),
      named: fc.boolean(),
      key: fc.constantFrom(undefined, "k1", "k2"),
      racers: fc.integer({ min: 1, max: 3 }),
    }),
    step("approve", 12, { who }),
    step("deny", 1, { who }),
    step("undo", 2, { who }),
    step("cancel", 1),
    step("outcome", 1, { ok: fc.boolean() }),
    step("pass", 2, { minutes: fc.constantFrom(1, 14, 16, 61) }),
    step("tick", 1),
    step("pause", 1),
    step("resume", 1),
    step("policy", 2, {
      next: fc.constantFrom(...POLICIES, ...POLICIES.slice(0, 2)),
    }),
    step("team", 1, { next: fc.constantFrom(...TEAMS) }),
  ),
  { minLength: 25, maxLength: 50 },
);

async function live(script, tally) {
  const made = await freshDesk({ policy: POLICIES[0].policy });
  const { desk, agent, clock } = made;
  let files = { ...POLICIES[0], ...TEAMS[0] };
  const latest = {};
  const holds = new Map();

  const checkRelease = (hold, { to, key }) => {
    expect(hold.to).toBe(to);
    if (hold.used) {
      // Only the very request that used it may hear its answer again.
      expect(key).toBeDefined();
      expect(hold.used.key).toBe(key);
      expect(hold.isOver).toBeFalsy();
      return;
    }
    const counting = [...hold.yeses].filter((person) =>
      files.finance.includes(person),
    );
    expect(counting.length).toBeGreaterThanOrEqual(files.quorum);
    expect(clock.now - hold.approvedAt).toBeLessThan(15 * MINUTE);
    expect(hold.isOver).toBeFalsy();
    hold.used = { key };
    tally.releases++;
  };

  const moves = {
    async ask({ to, again, named, key, racers }) {
      const call = {
        ...MAIL,
        args: { to },
        again,
        execution_id: named ? latest[to] : undefined,
      };
      const answers = await Promise.all(
        Array.from({ length: racers }, () => made.ask(call, { key })),
      );
      for (const { status, execution_id: id } of answers) {
        expect(status).not.toBe("allowed");
        if (status === "approved") checkRelease(holds.get(id), { to, key });
        if (status === "blocked" && latest[to])
          holds.get(latest[to]).isOver ||= !holds.get(latest[to]).denied;
        if (status === "pending_approval" && !holds.has(id)) {
          holds.set(id, { to, yeses: new Set() });
          latest[to] = id;
        }
      }
    },
    async approve({ who }, id, hold) {
      const acted = await made.click(who, id);
      expect(files.finance).toContain(who);
      hold.yeses.add(who);
      if (acted.hold.state.status === "approved") hold.approvedAt = clock.now;
    },
    async deny({ who }, id, hold) {
      await made.click(who, id, "deny");
      Object.assign(hold, { yeses: new Set(), denied: true });
    },
    async undo({ who }, id, hold) {
      await made.click(who, id, "undo");
      expect(hold.used).toBeUndefined();
      Object.assign(hold, {
        yeses: new Set(),
        denied: false,
        approvedAt: undefined,
      });
    },
    async cancel(_step, id, hold) {
      await cancelHold(desk, agent, id);
      hold.isOver = true;
    },
    async outcome({ ok }, id, hold) {
      await reportOutcome(desk, agent, id, { ok });
      hold.isOver = true;
    },
    pass: async ({ minutes }) => made.pass(minutes * MINUTE),
    tick: () => tick(desk),
    async pause() {
      await pause(desk, inSlack("lead"), {});
      for (const hold of holds.values()) {
        hold.approvedAt = undefined;
        if (hold.used) hold.isOver = true;
      }
    },
    resume: () => resume(desk, inSlack("lead")),
    async policy({ next }) {
      files = { ...files, ...next };
      made.rewrite(files);
    },
  };
  moves.team = moves.policy;

  for (const next of script) {
    const id = latest[next.to] ?? "c_none";
    await moves[next.kind](next, id, holds.get(id)).catch((error) => {
      if (!(error instanceof Refusal)) throw error;
    });
  }
  expect((await verify(desk.ledger)).differences).toEqual([]);
  made.redis.disconnect();
}

test("in any order of requests, clicks, changes and time, one approval releases at most its own call", async () => {
  const tally = { releases: 0 };
  await fc.assert(
    fc.asyncProperty(steps, (script) => live(script, tally)),
    { seed: 20270104, numRuns: 120 },
  );
  expect(tally.releases).toBeGreaterThan(60);
});
