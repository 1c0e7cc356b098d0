import nock from "nock";
import { Webhook } from "standardwebhooks";
import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { deskOf } from "../../src/operations/desk/read.ts";
import { tick } from "../../src/operations/schedule/tick.ts";
import { DAY, HOUR, SECOND } from "../../src/time/duration.ts";
import { Follower } from "../../worker/follower.ts";
import { Queues } from "../../worker/queues.ts";
import { startWebhooks } from "../../worker/webhooks.ts";
import { MAIL, TEAM, useDesks } from "../support/desk.ts";

const freshDesk = useDesks();
const RECEIVER = "http://127.0.0.1:9";
const SECRET = `whsec_${Buffer.alloc(32, 7).toString("base64")}`;
const team = `${TEAM}agents: { support: { webhook: { url: "${RECEIVER}/desk", secret_env: HOOK_SECRET } } }`;

vi.stubEnv("HOOK_SECRET", SECRET);
afterEach(() => nock.cleanAll());

/** `answer` gives the receiver's reply to each request. */
async function receiving(answer = () => [204]) {
  const made = await freshDesk({ team });
  const received = [];
  nock(RECEIVER)
    .persist()
    .post(/.*/)
    .reply(function (path, body) {
      const { headers } = this.req;
      const payload = new Webhook(SECRET).verify(JSON.stringify(body), headers);
      received.push({ path, id: headers["webhook-id"], ...payload });
      return answer();
    });
  const queues = new Queues(made.address, made.desk.log);
  const follower = new Follower(made.desk, queues, [
    startWebhooks(made.desk, queues),
  ]);
  onTestFinished(async () => {
    follower.close();
    await queues.close();
  });
  const hurry = () => queues.queue("desk-webhooks").promoteJobs();
  return { ...made, received, hurry, queues };
}

test("each decision and expiry is sent, signed and without the arguments, and uses no approval", async () => {
  const { desk, ask, click, pass, received } = await receiving();
  const hold = async (to) =>
    (await ask({ ...MAIL, args: { to } })).execution_id;
  const [approved, denied, expired] = [
    await hold("a"),
    await hold("b"),
    await hold("c"),
  ];
  await click("lead", approved);
  await click("lead", denied, "deny", { reason: "No" });
  await expect.poll(() => received).toHaveLength(2);
  expect((await ask()).status).toBe("approved");
  pass(DAY);
  await tick(desk);
  await expect.poll(() => received).toHaveLength(3);
  expect(
    received.toSorted((a, b) => a.type.localeCompare(b.type)),
  ).toMatchObject([
    {
      type: "call.approved",
      data: { execution_id: approved, decided_by: "lead" },
    },
    { type: "call.denied", data: { execution_id: denied, reason: "No" } },
    {
      type: "call.expired",
      data: { execution_id: expired, status: "expired" },
    },
  ]);
  expect(JSON.stringify(received)).not.toContain('"to"');
});

test.each([
  ["seconds", () => "3600", HOUR],
  ["a date", () => new Date(Date.now() + HOUR).toUTCString(), HOUR],
  ["years", () => "999999999", DAY],
  ["nonsense", () => "soon", SECOND],
])("a Retry-After of %s sets the next wait", async (_kind, header, wait) => {
  const { desk, ask, click, queues } = await receiving(() => [
    429,
    "",
    { "retry-after": header() },
  ]);
  await click("lead", (await ask()).execution_id);
  const delays = async () =>
    (await queues.queue("desk-webhooks").getDelayed()).map((job) =>
      Math.round(job.delay / wait),
    );
  await expect.poll(delays).toEqual([1]);
  expect((await deskOf(desk, "lead")).total).toBe(wait > SECOND ? 1 : 0);
});

test.each([[500], [307]])(
  "after a %i it is retried under one id, and is a fault until it gets through",
  async (status) => {
    let reply = [status, "", { location: `${RECEIVER}/elsewhere` }];
    const { desk, ask, click, received, hurry } = await receiving(() => reply);
    const faults = async () => {
      await hurry();
      return (await deskOf(desk, "lead")).items.map(({ title }) => title);
    };
    await click("lead", (await ask()).execution_id);
    await expect.poll(faults).toEqual(["The webhook of support keeps failing"]);
    reply = [200];
    await expect.poll(faults).toEqual([]);
    expect(new Set(received.map(({ id, path }) => id + path)).size).toBe(1);
  },
);
