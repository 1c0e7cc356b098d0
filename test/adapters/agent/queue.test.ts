import { once } from "node:events";
import { createServer } from "node:net";
import { Queue } from "bullmq";
import { Redis } from "ioredis";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { DeskQueue } from "../../../adapters/agent/queue/index.ts";
import { scopeOf } from "../../../src/calls/scope.ts";
import { POLICY, TEAM } from "../../support/desk.ts";
import { startService } from "../../support/service.mjs";

const policy = `${POLICY}policies:
  - { match: stripe.refund, action: always_run, conditions: [{ arg: amount, lt: 5000 }], limit: { calls: 1, per: 1h, by: [charge] } }
  - { match: stripe.refund, action: require_approval, editable: [amount], grant: { up_to: 1h } }`;
let service;
let lead;

beforeAll(async () => {
  service = await startService({ team: TEAM, policy });
  lead = await service.person("lead");
});
afterAll(() => service.close());

/** Two consumers compete for each decision. */
function runtime(agent, run = () => {}) {
  const queue = new DeskQueue({ agent, url: service.redis });
  const connection = new Redis(service.redis);
  const decisions = new Queue(`desk-decisions-${agent}`, { connection });
  onTestFinished(async () => {
    await Promise.all([queue.close(), decisions.close()]);
    connection.disconnect();
  });
  const heard = { ran: [], refused: [], errors: [] };
  const consume = () =>
    queue.consume(
      ({ args }, decision) => {
        heard.ran.push({ args, ...decision });
        run();
      },
      {
        onRefused: (_call, decision) => heard.refused.push(decision),
        onError: (error) => heard.errors.push(error.message),
      },
    );
  consume();
  consume();
  const cards = async () =>
    (await lead.get(`/v1/desk?agent=${agent}`)).body.items;
  return {
    ...heard,
    cards,
    connection,
    decisions,
    ask: (amount, more?) =>
      queue.ask({
        connector: "stripe",
        action: "refund",
        args: { charge: agent, amount },
        ...more,
      }),
    async decide(body) {
      await expect.poll(cards).not.toEqual([]);
      const [{ id }] = await cards();
      return lead.post(`/v1/items/${id}/actions`, body);
    },
    drained: () =>
      expect
        .poll(() => decisions.getJobCountByTypes("waiting", "active"))
        .toBe(0),
  };
}

test("an allowed job runs once with no card, takes an outcome, and the next one is past the limit", async () => {
  const { ask, ran, cards, decisions, drained } = runtime("allowed");
  const job = { accepts_allow: true, execution_id: "first" };
  await Promise.all([ask(100, job), ask(100, job)]);
  await expect
    .poll(() => ran)
    .toMatchObject([{ status: "allowed", decided_by: null }]);
  expect(await cards()).toEqual([]);

  const agent = await service.agent("allowed");
  const status = async () => (await agent.get("/v1/calls/first")).body.status;
  await expect.poll(status).toBe("succeeded");
  const again = await agent.post("/v1/calls/first/outcome", { ok: true });
  expect(again.status).toBe(200);

  await ask(100, job);
  await decisions.add("allowed", ran[0]);
  await ask(100, { accepts_allow: true });
  await expect.poll(cards).toHaveLength(1);
  await drained();
  expect(ran).toHaveLength(1);
});

test("an edit is made in the arguments that run, and a denial runs nothing", async () => {
  const { ask, decide, ran, refused } = runtime("edits");
  await ask(84_000, { accepts_edits: true });
  await decide({ action: "approve", args: { amount: 9000 } });
  const edits = [{ path: "amount", before: 84_000, after: 9000 }];
  await expect
    .poll(() => ran)
    .toMatchObject([
      { status: "approved", args: { charge: "edits", amount: 9000 }, edits },
    ]);
  await ask(70_000);
  await decide({ action: "deny", reason: "Wrong customer" });
  await expect
    .poll(() => refused)
    .toMatchObject([{ status: "denied", reason: "Wrong customer" }]);
  expect(ran).toHaveLength(1);
});

test("a grant made from a job's card releases it, and allows the next job that accepts that", async () => {
  const { ask, decide, ran, cards } = runtime("grants");
  await ask(6000, { accepts_allow: true });
  await decide({ action: "approve", grant: "1h" });
  await expect.poll(() => ran).toMatchObject([{ status: "approved" }]);
  await ask(7000, { accepts_allow: true });
  await expect
    .poll(() => ran[1])
    .toMatchObject({
      status: "allowed",
      decided_by: "lead",
      grant: ran[0].grant,
    });
  await ask(8000);
  await expect.poll(cards).toHaveLength(1);
});

test("a yes that is too old runs nothing, and a call that throws is not run again", async () => {
  const { ask, decisions, drained, ran, refused, errors } = runtime(
    "faults",
    () => {
      throw new Error("The bank is closed.");
    },
  );
  const yes = (execution_id, amount, valid_until) => {
    const call = { agent: "faults", connector: "stripe", action: "refund" };
    const args = { charge: "faults", amount };
    const scope = scopeOf({ ...call, args }, execution_id);
    const data = { status: "approved", execution_id, scope, valid_until };
    return decisions.add("approved", data, { attempts: 3 });
  };
  await yes(await ask(6000), 6000, "2020-01-01T00:00:00Z");
  await yes(await ask(7000), 7000, "2999-01-01T00:00:00Z");
  await yes("stranger", 1, "2999-01-01T00:00:00Z");
  await expect.poll(() => errors).toContain("The bank is closed.");
  await drained();
  expect(refused).toMatchObject([{ status: "lapsed" }]);
  expect(ran).toMatchObject([{ args: { amount: 7000 } }]);
  expect(errors.join()).toContain("stranger, which no DeskQueue asked about");
});

test("the desk hears that an approved call failed, but not that one was cut off", async () => {
  const problems = ["The request timed out.", "The bank is closed."];
  const { ask, decide, errors } = runtime("Outcomes", () => {
    throw new Error(problems.shift());
  });
  for (const [at, execution_id] of ["cut", "failed"].entries()) {
    await ask(6000 + at, { execution_id });
    await decide({ action: "approve" });
    await expect.poll(() => errors).toHaveLength(at + 1);
  }
  const agent = await service.agent("outcomes");
  const read = async (id) => (await agent.get(`/v1/calls/${id}`)).body;
  await expect
    .poll(() => read("failed"))
    .toMatchObject({ status: "failed", outcome: "The bank is closed." });
  expect((await read("cut")).status).toBe("used");
});

test("a yes does not run another call that was kept under its id", async () => {
  const { ask, cards, connection, decide, ran, refused } = runtime("lost");
  await ask(6000, { execution_id: "one" });
  await expect.poll(cards).toHaveLength(1);
  await connection.del("desk-kept:lost:one");
  await ask(900_000, { execution_id: "one" });
  await decide({ action: "approve" });
  await expect.poll(() => refused).toMatchObject([{ status: "blocked" }]);
  expect(ran).toEqual([]);
});

test("a yes runs its call however the desk respells the names in it", async () => {
  const { ask, ran } = runtime("Spelling");
  const workspace = { root: "/shop", branch: "" };
  const more = { accepts_allow: true, account: null, workspace };
  for (const requester of ["U0LEAD", " Ana@Example.com ", null])
    await ask(1, {
      ...more,
      requester,
      args: { charge: `${requester}`, amount: 1 },
    });
  await expect.poll(() => ran).toHaveLength(3);
  expect(ran.map(({ requester }) => requester)).toContain("lead");
});

test("a job that the desk would refuse is refused to its caller", async () => {
  const { ask } = runtime("checks");
  await expect(ask(1, { accept_allow: true })).rejects.toThrow(
    'unknown field "accept_allow"',
  );
  await ask(6000, { execution_id: "one" });
  await expect(ask(9000, { execution_id: "one" })).rejects.toThrow(
    "already used",
  );
  expect(() => new DeskQueue({ agent: "a", url: "localhost" })).toThrow(
    "DESK_QUEUE_URL must be an address",
  );
});

test("it speaks TLS to VALKEYS:// in capitals", async () => {
  const server = createServer().listen(0, "127.0.0.1");
  onTestFinished(() => void server.close());
  await once(server, "listening");
  const url = `VALKEYS://:hunter2@127.0.0.1:${server.address().port}`;
  const asked = new DeskQueue({ agent: "a", url }).ask({
    connector: "a",
    action: "b",
  });
  const [socket] = await once(server, "connection");
  const [bytes] = await once(socket, "data");
  socket.destroy();
  const TLS_HANDSHAKE = 0x16;
  expect(bytes[0]).toBe(TLS_HANDSHAKE);
  await expect(asked).rejects.toThrow("Cannot reach Redis");
});
