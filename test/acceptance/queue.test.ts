import { Queue } from "bullmq";
import { Redis } from "ioredis";
import { afterAll, beforeAll, expect, test } from "vitest";
import { MAIL, POLICY, TEAM } from "../support/desk.ts";
import { startRedis } from "../support/redis.mjs";
import { startService } from "../support/service.mjs";

const policy = `${POLICY}policies: [{ match: "*.wipe", action: block }]`;
let outside: Awaited<ReturnType<typeof startRedis>>;
let service: Awaited<ReturnType<typeof startService>>;
let lead: ReturnType<typeof service.api>;
let connection: Redis;
let intake: Queue;
let decisions: Queue;

beforeAll(async () => {
  outside = await startRedis();
  const team = `${TEAM}agents: { small: { max_open: 1 } }`;
  service = await startService({
    team,
    policy,
    env: { DESK_QUEUE_URL: outside.url },
  });
  lead = await service.person("lead");
  connection = new Redis(outside.url);
  intake = new Queue("desk-intake", { connection });
  decisions = new Queue("desk-decisions-Runtime", { connection });
});
afterAll(async () => {
  connection.disconnect();
  await service.close();
  await outside.close();
});

const jobOf = (id, more?) => ({
  ...MAIL,
  args: { to: id },
  agent: "Runtime",
  execution_id: id,
  ...more,
});
const add = (data, options?) => intake.add("pending_approval", data, options);
const rows = async (text) =>
  (await lead.get("/v1/desk")).body.items.filter((item) =>
    `${item.title} ${item.detail}`.includes(text),
  );
const row = async (text) => {
  await expect.poll(() => rows(text)).toHaveLength(1);
  return (await rows(text))[0];
};
const act = async (to, action, more?) =>
  lead.post(`/v1/items/${(await row(`(to: ${to})`)).id}/actions`, {
    action,
    ...more,
  });
const decisionsFor = async (id) =>
  (await decisions.getWaiting()).filter(({ data }) => data.execution_id === id);
const decision = async (id) => {
  await expect.poll(() => decisionsFor(id)).toHaveLength(1);
  return (await decisionsFor(id))[0];
};

test("a job that the policy would allow is still held, once, and its approval is final", async () => {
  const job = jobOf("run:1", { risk: "read" });
  await Promise.all([add(job), add(job)]);
  const { body } = await act("run:1", "approve");
  expect(body.status).toBe("used");
  expect(await decision("run:1")).toMatchObject({
    name: "approved",
    data: {
      status: "approved",
      decided_by: "lead",
      scope: body.scope,
      valid_until: body.valid_until,
    },
  });
  expect(
    (await lead.post(`/v1/items/${body.id}/actions`, { action: "undo" }))
      .status,
  ).toBe(409);
});

test("a denial, a block, an expiry and a cancellation each come back under their own name", async () => {
  await add(jobOf("denied"));
  await add(jobOf("blocked", { action: "wipe" }));
  await add(
    jobOf("expired", { expires_at: new Date(Date.now() + 1000).toISOString() }),
  );
  await add(jobOf("cancelled"));
  const { body } = await act("denied", "deny", { reason: "Wrong customer" });
  await row("(to: cancelled)");
  await (await service.agent("runtime")).post("/v1/calls/cancelled/cancel");
  for (const name of ["denied", "blocked", "expired", "cancelled"]) {
    expect(await decision(name)).toMatchObject({
      name,
      data: { status: name },
    });
  }
  expect((await decision("denied")).data.reason).toBe("Wrong customer");
  expect(
    (await lead.post(`/v1/items/${body.id}/actions`, { action: "undo" }))
      .status,
  ).toBe(409);
});

test("a job is removed when done, whatever its producer asked", async () => {
  const keep = { removeOnComplete: false, removeOnFail: false, attempts: 5 };
  const good = await add(jobOf("kept"), keep);
  const bad = await add(jobOf("kept-bad", { args: 1 }), keep);
  await expect
    .poll(() => connection.exists(intake.toKey(good.id), intake.toKey(bad.id)))
    .toBe(0);
});

test("the same execution id with other arguments is refused", async () => {
  await add(jobOf("twice"));
  await row("(to: twice)");
  await add(jobOf("twice", { args: { to: "stranger" } }));
  expect((await row("execution_id was already used")).source).toBe("desk");
  expect(await rows("stranger")).toEqual([]);
});

test.each([
  [
    '{"agent":"Runtime","execution_id":"big","connector":"a","action":"b","args":{"n":9007199254740993}}',
    "args.n is a number",
  ],
  [
    '{"agent":"Runtime","execution_id":"dup","connector":"a","connector":"b","action":"b"}',
    "connector is a duplicate",
  ],
  ["{not json", "not valid JSON"],
])(
  "the stored text %s goes on the desk with its fault",
  async (text, fault) => {
    const job = await add({}, { delay: 60_000 });
    await connection.hset(intake.toKey(job.id), "data", text);
    await job.promote();
    expect(await row(fault)).toMatchObject({ type: "finding", source: "desk" });
  },
);

test("a malformed job's fault leaves when the job comes right", async () => {
  await add(jobOf("mended", { action: undefined }));
  await row("action is required");
  await add(jobOf("mended"));
  await expect.poll(() => rows("action is required")).toEqual([]);
});

test("a runtime's own fields are passed over, but not a misspelt one of ours", async () => {
  await add(jobOf("extra", { ok: false, retryable: true }));
  expect((await row("(to: extra)")).type).toBe("call");
  await add(jobOf("typo", { acount: "shop" }));
  expect((await row('unknown field "acount"')).type).toBe("finding");
});

test("a job over the agent's limit waits for room", async () => {
  await add(jobOf("first", { agent: "small" }));
  await row("(to: first)");
  await add(jobOf("second", { agent: "small" }));
  await row("small is at its limit");
  await act("first", "deny");
  expect((await row("(to: second)")).type).toBe("call");
});
