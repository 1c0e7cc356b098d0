import { expect, onTestFinished, test } from "vitest";
import { callJob } from "../../src/calls/request.ts";
import { verify } from "../../src/ledger/replay/verify.ts";
import { limitUsages } from "../../src/ledger/views/grants.ts";
import { holds } from "../../src/ledger/views/views.ts";
import { reportOutcome } from "../../src/operations/holds/close.ts";
import { refreshOpenHolds } from "../../src/operations/holds/refresh.ts";
import { takeJob } from "../../src/operations/holds/request.ts";
import { readAudit } from "../../src/operations/oversight/audit.ts";
import {
  clearStaleUsage,
  readLimits,
} from "../../src/operations/oversight/limits.ts";
import { pause, resume } from "../../src/operations/oversight/pause.ts";
import { HOUR, MINUTE } from "../../src/time/duration.ts";
import { connectDesk, inSlack, useDesks } from "../support/desk.ts";

const newDesk = useDesks();

const TWO = "{ calls: 2, per: 1h }";
const SUM = "{ sum: amount, max: 10000, per: 24h, by: [customer] }";
const FINANCE =
  "  - { match: stripe.refund, action: require_approval, approvers: [finance], quorum: 2 }";
const BLOCK = "  - { match: stripe.refund, action: block }";

const policyOf = (
  limit,
  below = "",
  above = "",
) => `policy: { default_mode: allow_all }
policies:
${above}
  - { match: stripe.refund, action: always_run, limit: ${limit} }
${below}
`;

let charges = 0;
const refund = (amount = 4300, customer = "cus_1") => ({
  connector: "stripe",
  action: "refund",
  args: { amount, customer, charge: ++charges },
});

async function statuses({ ask }, count) {
  const told = [];
  while (told.length < count) told.push((await ask(refund())).status);
  return told;
}
const holdOf = ({ desk }, { execution_id }) =>
  desk.ledger.get(holds, execution_id);

test("the third $43 to one customer is asked, with what was spent, and another customer's runs", async () => {
  const it = await newDesk({ policy: policyOf(SUM) });
  expect(await statuses(it, 2)).toEqual(["allowed", "allowed"]);
  const { ruling } = await holdOf(it, await it.ask(refund()));
  expect(ruling.reason.why).toBe(
    "this call would pass the limit of 10000 in amount per 24h for this customer: 8600 is already spent in the last 24h",
  );
  expect((await it.ask(refund(4300, "cus_2"))).status).toBe("allowed");
  expect((await it.ask(refund(1400))).status).toBe("allowed");
  expect((await it.ask(refund(1))).status).toBe("pending_approval");
});

test("a call under a limit has an id for its outcome, and is in the audit", async () => {
  const { desk, ask, agent } = await newDesk({ policy: policyOf(TWO) });
  const { execution_id: id } = await ask(refund());
  await reportOutcome(desk, agent, id, { ok: true });
  const rows = [];
  for await (const row of readAudit(desk, {}))
    if (row.id === id) rows.push(row.event);
  expect(rows).toEqual(["allowed", "succeeded"]);
});

test("a call under no limit stores nothing", async () => {
  const { ask, events } = await newDesk({ policy: policyOf(TWO) });
  const before = await events();
  expect((await ask()).execution_id).toBeUndefined();
  expect(await events()).toEqual(before);
});

test("of 150 calls that race in three processes, exactly the limit runs", async () => {
  const policy = policyOf("[{ calls: 100, per: 1h }, { calls: 500, per: 1d }]");
  const first = await newDesk({ policy });
  const desks = [first];
  while (desks.length < 3) {
    const other = await connectDesk(first.address, {
      policy,
      clock: first.clock,
    });
    onTestFinished(() => other.redis.disconnect());
    desks.push(other);
  }
  const answers = await Promise.all(
    Array.from({ length: 150 }, (_, n) => desks[n % 3].ask(refund())),
  );
  expect(answers.filter(({ status }) => status === "allowed")).toHaveLength(
    100,
  );
  expect((await verify(first.desk.ledger)).differences).toEqual([]);
});

test("the window rolls: each call frees its own room", async () => {
  const it = await newDesk({ policy: policyOf(TWO) });
  await it.ask(refund());
  it.pass(30 * MINUTE);
  await it.ask(refund());
  it.pass(30 * MINUTE - 1);
  expect(await statuses(it, 1)).toEqual(["pending_approval"]);
  it.pass(1);
  expect(await statuses(it, 2)).toEqual(["allowed", "pending_approval"]);
});

test("a retry of the call that took the last of a limit gets its answer again, and spends nothing", async () => {
  const { ask, events } = await newDesk({
    policy: policyOf("{ calls: 1, per: 1h }", BLOCK),
  });
  const call = refund();
  const [first, second] = await Promise.all([
    ask(call, { key: "k" }),
    ask(call, { key: "k" }),
  ]);
  expect(first.status).toBe("allowed");
  expect(second).toEqual(first);
  expect((await ask(call, { key: "other" })).status).toBe("blocked");
  expect(await events("limit.spent")).toHaveLength(1);
});

test("a held call stays with people when room comes free, and its approval runs it once", async () => {
  const it = await newDesk({ policy: policyOf(TWO, FINANCE) });
  await statuses(it, 2);
  const call = refund();
  const { execution_id: id } = await it.ask(call);
  it.pass(2 * HOUR);
  expect(await it.ask(call)).toMatchObject({
    status: "pending_approval",
    execution_id: id,
  });
  await it.click("lead", id);
  await it.click("cfo", id);
  expect((await it.ask(call)).status).toBe("approved");
  expect((await it.ask(call)).status).toBe("already_used");
  expect(await it.events("hold.ruled")).toEqual([]);
  expect(await it.events("limit.spent")).toHaveLength(2);
});

test("a call that was just denied does not run when room comes free", async () => {
  const it = await newDesk({ policy: policyOf("{ calls: 1, per: 1m }") });
  await it.ask(refund());
  const call = refund();
  await it.click("lead", (await it.ask(call)).execution_id, "deny");
  it.pass(2 * MINUTE);
  expect((await it.ask(call)).status).toBe("denied");
});

test("a held call takes the terms of an asking rule that is added later", async () => {
  const it = await newDesk({ policy: policyOf(TWO) });
  await statuses(it, 2);
  const held = await it.ask(refund());
  it.rewrite({ policy: policyOf(TWO, FINANCE) });
  await refreshOpenHolds(it.desk);
  expect((await holdOf(it, held)).ruling.terms.quorum).toBe(2);
});

test("neither a pause nor the queue spends, or eases the terms of a call past its limit", async () => {
  const it = await newDesk({ policy: policyOf(TWO, FINANCE) });
  const quorumsNow = async () => {
    await pause(it.desk, inSlack("lead"), {});
    const paused = await it.ask(refund());
    await resume(it.desk, inSlack("lead"), {});
    const job = callJob.parse({
      ...refund(),
      agent: "a",
      execution_id: `e${charges}`,
    });
    const ids = [paused.execution_id, (await takeJob(it.desk, job)).id];
    return (await it.desk.ledger.getMany(holds, ids)).map(
      ({ ruling }) => ruling.terms.quorum,
    );
  };
  expect(await quorumsNow()).toEqual([1, 2]);
  expect(await statuses(it, 2)).toEqual(["allowed", "allowed"]);
  expect(await quorumsNow()).toEqual([2, 2]);
});

test("no grant is offered for a call past its limit", async () => {
  const granting =
    "  - { match: stripe.refund, action: require_approval, grant: { up_to: 8h } }";
  const it = await newDesk({ policy: policyOf(TWO, granting) });
  await statuses(it, 2);
  expect(
    (await holdOf(it, await it.ask(refund()))).ruling.offer,
  ).toBeUndefined();
});

test("managers read what is spent, with secrets masked", async () => {
  const limit = "{ sum: amount, max: 100, per: 1h, by: [customer, api_key] }";
  const { desk, ask, events } = await newDesk({ policy: policyOf(limit) });
  const call = refund(12.5, "Cus_1");
  await ask({ ...call, args: { ...call.args, api_key: "hunter2" } });
  const [standing] = await readLimits(desk, inSlack("lead"));
  expect(standing.spent).toEqual([
    {
      by: [expect.stringMatching(/\[masked/), "cus_1"],
      spent: 12.5,
      eases_at: "2027-01-04T13:00:00.000Z",
    },
  ]);
  expect(JSON.stringify(await events())).not.toContain("hunter2");
  await expect(readLimits(desk, inSlack("dev"))).rejects.toThrow(/manager/);
});

test("a limit's usage is cleared once no window counts it, even one made longer since", async () => {
  const it = await newDesk({ policy: policyOf(TWO) });
  const left = async () => {
    await clearStaleUsage(it.desk);
    return (await it.desk.ledger.getAll(limitUsages)).size;
  };
  await it.ask(refund());
  it.rewrite({ policy: policyOf("{ calls: 2, per: 3h }") });
  it.pass(2 * HOUR);
  expect(await left()).toBe(1);
  it.pass(HOUR);
  expect(await left()).toBe(0);
  expect((await verify(it.desk.ledger)).differences).toEqual([]);
});

test("a repeat that races the call which takes the last of a limit gets its yes", async () => {
  const policy = policyOf("{ calls: 1, per: 1h }", BLOCK);
  const first = await newDesk({ policy });
  const other = await connectDesk(first.address, { policy });
  onTestFinished(() => other.redis.disconnect());
  const call = refund();
  let answer: { status };
  // The first request is stored just before the repeat reads what is spent.
  const send = other.redis.call.bind(other.redis);
  other.redis.call = async (name, args) => {
    if (args[0] === limitUsages.key)
      answer ??= await first.ask(call, { key: "k" });
    return send(name, args);
  };
  const repeat = await other.ask(call, { key: "k" });
  expect(answer.status).toBe("allowed");
  expect(repeat).toEqual(answer);
});
