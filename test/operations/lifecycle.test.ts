import { expect, test } from "vitest";
import { cancelHold, reportOutcome } from "../../src/operations/holds/close.ts";
import { viewHold } from "../../src/operations/holds/read.ts";
import { HOUR, MINUTE } from "../../src/time/duration.ts";
import { connectDesk, MAIL, POLICY, TEAM, useDesks } from "../support/desk.ts";

const freshDesk = useDesks();
const BLOCK = `${POLICY}policies: [{ match: "*", action: block }]`;
const statuses = (answers) => answers.map(({ status }) => status).sort();

async function approved(options?) {
  const made = await freshDesk(options);
  const { execution_id: id } = await made.ask();
  await made.click("lead", id);
  return { ...made, id };
}

test("a read runs, a write is held, and a blocked call leaves no hold", async () => {
  const { ask, rewrite, events } = await freshDesk();
  expect((await ask({ ...MAIL, risk: "read" })).status).toBe("allowed");
  expect(await ask()).toMatchObject({
    status: "pending_approval",
    approval_summary: "gmail.send (to: a)",
    expires_at: "2027-01-05T12:00:00.000Z",
  });
  rewrite({ policy: BLOCK });
  expect((await ask({ ...MAIL, action: "other" })).status).toBe("blocked");
  expect(await events("hold.opened")).toHaveLength(1);
});

test("a hundred identical calls make one hold, and one click releases one of them", async () => {
  const { ask, click, events } = await freshDesk();
  const race = () => Promise.all(Array.from({ length: 100 }, () => ask()));
  const ids = new Set((await race()).map((answer) => answer.execution_id));
  expect(ids.size).toBe(1);
  await click("lead", [...ids][0]);
  expect(statuses(await race())).toEqual([
    ...Array(99).fill("already_used"),
    "approved",
  ]);
  expect(await events("hold.opened")).toHaveLength(1);
});

test("an approval covers its own call only, in any order of keys", async () => {
  const { ask, click, tokenOf } = await freshDesk();
  const call = { ...MAIL, args: { to: "a", cc: { x: 1, y: 2 } } };
  await click("lead", (await ask(call)).execution_id);
  const others = await Promise.all([
    ask({ ...call, args: { ...call.args, to: "b" } }),
    ask({ ...call, account: "other" }),
    ask({ ...call, action: "SEND" }),
    ask({
      ...call,
      args: JSON.parse('{"to":"a","cc":{"x":1,"y":2},"__proto__":{}}'),
    }),
    ask(call, { as: await tokenOf({ kind: "agent", name: "other" }) }),
    ask(call, {
      as: await tokenOf({ kind: "agent", name: "support", for: "dev" }),
    }),
  ]);
  expect(statuses(others)).toEqual(Array(6).fill("pending_approval"));
  const reordered = { ...MAIL, args: { cc: { y: 2, x: 1 }, to: "a" } };
  expect(await ask(reordered)).toMatchObject({
    status: "approved",
    decided_by: "lead",
  });
});

test("two calls that differ only in a masked secret are two holds, and Redis has neither secret", async () => {
  const { ask, redis } = await freshDesk();
  const one = await ask({
    ...MAIL,
    args: { db: { password: "first-secret" } },
  });
  const two = await ask({
    ...MAIL,
    args: { db: { password: "other-secret" } },
  });
  expect(one.execution_id).not.toBe(two.execution_id);
  const stored = [
    await redis.xrange("desk:ledger", "-", "+"),
    await redis.hgetall("desk:view:args"),
  ];
  expect(JSON.stringify(stored)).not.toMatch(/-secret/);
});

test("a click on B leaves A pending", async () => {
  const { ask, click } = await freshDesk();
  await ask();
  await click("lead", (await ask({ ...MAIL, args: { to: "b" } })).execution_id);
  expect((await ask()).status).toBe("pending_approval");
});

test("a used approval refuses retries for 15 minutes, unless the call is meant again", async () => {
  const { desk, ask, pass, id } = await approved();
  await ask();
  pass(15 * MINUTE - 1);
  expect((await ask()).status).toBe("already_used");
  const next = await ask({ ...MAIL, again: true });
  expect(next.execution_id).not.toBe(id);
  expect((await viewHold(desk, next.execution_id)).hold.lastRun.status).toBe(
    "used",
  );
});

test("after a reported failure the same call is a new hold", async () => {
  const { desk, agent, ask, id } = await approved();
  await expect(reportOutcome(desk, agent, id, { ok: true })).rejects.toThrow(
    "approved",
  );
  await ask();
  await reportOutcome(desk, agent, id, { ok: false, detail: "bounced" });
  expect((await ask()).status).toBe("pending_approval");
  expect((await ask({ ...MAIL, execution_id: id })).status).toBe(
    "already_used",
  );
});

test("a denial answers repeats for 15 minutes, and the next card mentions it", async () => {
  const { desk, ask, click, pass } = await freshDesk();
  await click("lead", (await ask()).execution_id, "deny", {
    reason: "Not today",
  });
  expect(await ask({ ...MAIL, again: true })).toMatchObject({
    status: "denied",
    decided_by: "lead",
    reason: "Not today",
  });
  pass(15 * MINUTE);
  const { hold } = await viewHold(desk, (await ask()).execution_id);
  expect(hold.earlierDenial).toMatchObject({
    person: "lead",
    reason: "Not today",
  });
});

test("an approval lapses after 15 minutes even though no timer has run", async () => {
  const { ask, pass, id } = await approved();
  pass(15 * MINUTE);
  expect((await ask({ ...MAIL, execution_id: id })).status).toBe("lapsed");
  expect((await ask()).status).toBe("pending_approval");
});

test("an expired hold is not a denial, cannot be approved, and passes on its age", async () => {
  const { desk, ask, click, pass, clock } = await freshDesk();
  const firstSeen = clock.now;
  const { execution_id: id } = await ask();
  pass(24 * HOUR);
  await expect(click("lead", id)).rejects.toThrow("expired");
  expect((await ask({ ...MAIL, execution_id: id })).status).toBe("expired");
  expect((await viewHold(desk, (await ask()).execution_id)).hold).toMatchObject(
    { firstSeen },
  );
});

test("expires_at shortens a hold and never lengthens it", async () => {
  const { ask } = await freshDesk();
  const expiry = async (expires_at) =>
    (await ask({ ...MAIL, expires_at })).expires_at;
  await expect(expiry("2020-01-01T00:00:00Z")).rejects.toThrow(
    "expires_at has passed",
  );
  expect(await expiry("2030-01-01T00:00:00Z")).toBe("2027-01-05T12:00:00.000Z");
  expect(await expiry("2027-01-04T14:00:00+01:00")).toBe(
    "2027-01-04T13:00:00.000Z",
  );
  expect(await expiry("2030-01-01T00:00:00Z")).toBe("2027-01-04T13:00:00.000Z");
});

test("a later block ends an approved hold for good", async () => {
  const { ask, rewrite, id } = await approved();
  rewrite({ policy: BLOCK });
  expect((await ask()).status).toBe("blocked");
  rewrite({ policy: POLICY });
  expect((await ask({ ...MAIL, execution_id: id })).status).toBe("blocked");
  expect((await ask()).status).toBe("pending_approval");
});

test("a request that names a hold waits for it even if the call is now allowed", async () => {
  const { ask, rewrite } = await freshDesk();
  const { execution_id } = await ask();
  rewrite({ policy: "policy: { default_mode: allow_all }" });
  expect((await ask({ ...MAIL, execution_id })).status).toBe(
    "pending_approval",
  );
});

test("a named hold must be the same agent's and the same call", async () => {
  const { ask, tokenOf, events, id: execution_id } = await approved();
  const as = await tokenOf({ kind: "agent", name: "other" });
  await expect(ask({ ...MAIL, execution_id }, { as })).rejects.toThrow(
    "no such call",
  );
  await expect(ask({ ...MAIL, args: {}, execution_id })).rejects.toThrow(
    "another call",
  );
  await expect(ask({ ...MAIL, execution_id: "c_0" })).rejects.toThrow(
    "no such call",
  );
  expect(await events("hold.opened")).toHaveLength(1);
});

test("a cancelled hold cannot be collected", async () => {
  const { desk, agent, ask, id } = await approved();
  await cancelHold(desk, agent, id);
  expect((await ask({ ...MAIL, execution_id: id })).status).toBe("cancelled");
});

test("the request that used an approval gets its answer again by its key", async () => {
  const { ask } = await approved();
  const call = { ...MAIL, again: true };
  expect((await ask(call, { key: "k" })).status).toBe("approved");
  expect((await ask(MAIL, { key: "other" })).status).toBe("already_used");
  expect((await ask({ ...MAIL, args: {} }, { key: "k" })).status).toBe(
    "pending_approval",
  );
  expect((await ask(call)).status).toBe("pending_approval");
  expect((await ask(call, { key: "k" })).status).toBe("approved");
});

test.each([
  ["15 minutes", async ({ pass }) => pass(15 * MINUTE)],
  [
    "an outcome",
    ({ desk, agent, id }) => reportOutcome(desk, agent, id, { ok: true }),
  ],
  [
    "a block",
    async ({ rewrite, ask }) => {
      rewrite({ policy: BLOCK });
      await ask();
      rewrite({ policy: POLICY });
    },
  ],
])("a key no longer gets the answer after %s", async (_name, between) => {
  const made = await approved();
  const call = { ...MAIL, execution_id: made.id };
  await made.ask(call, { key: "k" });
  await between(made);
  expect((await made.ask(call, { key: "k" })).status).toBe("already_used");
});

test("racing calls stop exactly at an agent's max_open", async () => {
  const { ask, click } = await freshDesk({
    team: `${TEAM}agents: { support: { max_open: 5 } }`,
  });
  const hold = (n) => ask({ ...MAIL, args: { n } });
  const results = await Promise.allSettled(
    Array.from({ length: 20 }, (_, n) => hold(n)),
  );
  const held = results.filter(({ status }) => status === "fulfilled");
  expect(held).toHaveLength(5);
  await expect(hold(99)).rejects.toThrow("limit of 5 open holds");
  await click("lead", held[0].value.execution_id, "deny");
  expect((await hold(99)).status).toBe("pending_approval");
});

test("of an approval, a denial and the expiry at one instant on three processes, one wins", async () => {
  const one = await freshDesk();
  const two = await connectDesk(one.address);
  const late = await connectDesk(one.address, {
    clock: { now: one.clock.now + 24 * HOUR },
  });
  for (let n = 0; n < 12; n++) {
    const { execution_id: id } = await one.ask({ ...MAIL, args: { n } });
    const moves = [
      () => one.click("lead", id),
      () => two.click("lead", id, "deny"),
      () => late.click("lead", id),
    ];
    const results = await Promise.allSettled(
      moves.map((_, i) => moves[(i + n) % 3]()),
    );
    const ends = (await one.events()).filter(
      (event) =>
        event.hold === id && /approved|denied|expired/.test(event.type),
    );
    expect(ends).toHaveLength(1);
    const told = results.flatMap(({ reason }) => reason?.message ?? []);
    expect(told).toHaveLength(ends[0].type === "hold.expired" ? 3 : 2);
    for (const words of told) expect(words).toContain(ends[0].type.slice(5));
  }
  two.redis.disconnect();
  late.redis.disconnect();
});
