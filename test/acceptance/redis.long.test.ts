import { once } from "node:events";
import { createConnection, createServer } from "node:net";
import { Queue } from "bullmq";
import { expect, onTestFinished, test } from "vitest";
import { startSlack } from "../fakes/index.mjs";
import { MAIL, POLICY } from "../support/desk.ts";
import {
  FULL,
  operatedRedis,
  REFUSALS,
  REPLICA,
} from "../support/refusing-redis.ts";
import { makeService } from "../support/service.mjs";

async function prepare(env, team?) {
  const service = await makeService({ team, policy: POLICY, env });
  onTestFinished(() => service.close());
  return service;
}

const metrics = async (service) => (await service.api().get("/metrics")).body;
const failure = (words) => ({ code: 1, stderr: expect.stringMatching(words) });
const SOON = { timeout: 20_000 };

test.each(REFUSALS)(
  "a Redis that $name is unhealthy everywhere, with the cause, until it is mended",
  async ({ begin, end, words }) => {
    const redis = await operatedRedis();
    const service = await prepare({ REDIS_URL: redis.url });
    await service.start();
    const agent = await service.agent();
    await begin(redis);

    const refused = {
      status: 503,
      body: { detail: expect.stringMatching(words) },
    };
    expect(await agent.post("/v1/calls", MAIL)).toMatchObject(refused);
    expect(await agent.get("/healthz")).toMatchObject(refused);
    expect(await agent.get("/readyz")).toMatchObject(refused);
    expect(await metrics(service)).toContain('desk_redis_up{redis="ledger"} 0');
    expect(await service.desk(["pause", "--agent", "other"])).toMatchObject(
      words === FULL.words ? { code: 0 } : failure(words),
    );
    expect(await service.desk(["start", "--only", "worker"])).toMatchObject(
      failure(words),
    );
    expect(await service.desk(["doctor"])).toMatchObject({
      code: 1,
      stdout: expect.stringMatching(words),
    });

    await end(redis);
    await expect
      .poll(async () => (await agent.get("/healthz")).status)
      .toBe(200);
    expect((await agent.post("/v1/calls", MAIL)).status).toBe(202);
    await expect
      .poll(() => metrics(service), SOON)
      .toContain("desk_ledger_backlog 0");
    expect(await redis.admin.exists("desk:health")).toBe(0);
  },
);

test.each([FULL, REPLICA])(
  "a queue's Redis that $name shows in the metrics and in doctor",
  async ({ begin, words }) => {
    const [ledger, queue] = [await operatedRedis(), await operatedRedis()];
    const service = await prepare({
      REDIS_URL: ledger.url,
      DESK_QUEUE_URL: queue.url,
    });
    await service.start();
    await begin(queue);
    const scraped = await metrics(service);
    expect(scraped).toContain('desk_redis_up{redis="queue"} 0');
    expect(scraped).toContain('desk_redis_up{redis="ledger"} 1');
    expect((await service.desk(["doctor"])).stdout).toMatch(words);
  },
);

/** Like a host name: a new connection goes where `port` says, and an old one stays where it is. */
async function movableAddress(port) {
  const address = { port, url: "" };
  const server = createServer((client) => {
    const redis = createConnection(address.port, "127.0.0.1");
    client.on("error", () => redis.destroy()).pipe(redis);
    redis.on("error", () => client.destroy()).pipe(client);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close());
  address.url = `redis://127.0.0.1:${server.address().port}`;
  return address;
}

test("after a switchover, requests, workers and waiting agents all move to the new primary", async () => {
  const old = await operatedRedis({ more: ["--repl-diskless-sync-delay", 0] });
  const next = await operatedRedis({
    more: ["--replicaof", "127.0.0.1", old.port],
  });
  const address = await movableAddress(old.port);
  const service = await prepare({ REDIS_URL: address.url });
  await service.start();
  const agent = await service.agent();
  await expect
    .poll(() => next.admin.xlen("desk:ledger"), SOON)
    .toBe(await old.admin.xlen("desk:ledger"));
  await next.admin.replicaof("NO", "ONE");
  address.port = next.port;
  await REPLICA.begin(old);

  const connection = next.admin;
  const job = { ...MAIL, agent: "runtime", execution_id: "run-1" };
  await new Queue("desk-intake", { connection }).add("pending_approval", job);
  const items = async () =>
    JSON.parse((await service.desk(["--json"])).stdout || "{}").items;
  await expect.poll(items, SOON).toHaveLength(1);
  await service.desk(["approve", (await items())[0].id]);
  const decisions = new Queue("desk-decisions-runtime", { connection });
  await expect
    .poll(() => decisions.getWaiting(), SOON)
    .toMatchObject([{ name: "approved" }]);
  expect((await agent.get("/healthz")).status).toBe(200);
  await expect
    .poll(() => old.admin.client("LIST"), SOON)
    .not.toContain("name=desk-");
}, 60_000);

test.each([
  ["REDIS_URL", "with"],
  ["REDIS_URL", "without"],
  ["DESK_QUEUE_URL", "with"],
])(
  "a cluster in %s, %s its slots, fails the start and doctor",
  async (name, slots) => {
    const { admin, url } = await operatedRedis({
      socket: true,
      more: ["--cluster-enabled", "yes"],
    });
    if (slots === "with") {
      await admin.cluster("ADDSLOTSRANGE", 0, 16383);
      await expect
        .poll(() => admin.cluster("INFO"), SOON)
        .toContain("cluster_state:ok");
    }
    const service = await prepare({ [name]: url });
    expect(await service.desk(["start"])).toMatchObject(
      failure(/cluster mode off/),
    );
    expect(await service.desk(["doctor"])).toMatchObject({
      code: 1,
      stdout: expect.stringContaining("cluster mode off"),
    });
  },
);

test("a start that fails for a cause that nobody foresaw exits 1", async () => {
  const service = await prepare({ REDIS_URL: (await operatedRedis()).url });
  const NODE_OPTIONS = "--require=./broken.cjs";
  service.write(
    "broken.cjs",
    'console.error = () => { throw new Error("No terminal"); };',
  );
  const { code } = await service.desk(["start"], { env: { NODE_OPTIONS } });
  expect(code).toBe(1);
});

test("after a kill -9, a new process is not ready on the strength of the dead one's socket", async () => {
  const slack = await startSlack();
  onTestFinished(() => slack.close());
  const team = `people: { lead: { slack: ${slack.users.lead} } }\nmanagers: [lead]\n`;
  const service = await prepare(slack.env, team);
  const readiness = async () => (await service.api().get("/readyz")).status;
  await service.start();
  await expect.poll(readiness).toBe(200);
  await expect
    .poll(() => metrics(service))
    .toContain('desk_platform_up{platform="slack"} 1');
  await service.stop("SIGKILL");

  // Nothing listens there. The API answers from before the start is over.
  const starting = service.start([], {
    SLACK_API_URL: "http://127.0.0.1:1/api/",
  });
  let first;
  while (!first) first = await readiness().catch(() => undefined);
  await starting;
  expect([first, await readiness()]).toEqual([503, 503]);
});
