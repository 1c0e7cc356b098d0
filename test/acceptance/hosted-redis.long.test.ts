// The whole service on the Redis that a company runs: behind Sentinels, or managed by a provider.
import { Queue } from "bullmq";
import { expect, onTestFinished, test } from "vitest";
import { connectWithOfflineQueue } from "../../src/ledger/redis/connection.ts";
import { MAIL, POLICY, TEAM } from "../support/desk.ts";
import { startRedis } from "../support/redis.mjs";
import { startSentinels } from "../support/sentinel.mjs";
import { startService } from "../support/service.mjs";

const SOON = { timeout: 30_000, interval: 200 };

async function closing(starting) {
  const started = await starting;
  onTestFinished(() => started.close());
  return started;
}

async function deskOn(env) {
  const service = await closing(
    startService({ team: TEAM, policy: POLICY, env }),
  );
  const [agent, lead] = [await service.agent(), await service.person("lead")];
  const connection = connectWithOfflineQueue(
    env.DESK_QUEUE_URL ?? env.REDIS_URL,
  );
  onTestFinished(() => connection.disconnect());
  const [intake, decisions] = ["desk-intake", "desk-decisions-runtime"].map(
    (name) => new Queue(name, { connection }).on("error", () => {}),
  );
  const items = async () => (await lead.get("/v1/desk")).body.items ?? [];

  async function ask(to) {
    const headers = { "idempotency-key": to };
    return (await agent.post("/v1/calls", { ...MAIL, args: { to } }, headers))
      .body.status;
  }

  async function approve(to) {
    const find = async () =>
      (await items()).find(({ title }) => title.includes(`(to: ${to})`));
    await expect.poll(find, SOON).toBeDefined();
    const path = `/v1/items/${(await find()).id}/actions`;
    const press = async () =>
      (await lead.post(path, { action: "approve" })).status;
    await expect.poll(press, SOON).not.toBe(503);
  }

  return {
    service,
    /** One call over HTTP and one over the queue, each from its hold to its release. */
    async release(to) {
      await expect.poll(() => ask(to), SOON).toBe("pending_approval");
      await approve(to);
      await expect.poll(() => ask(to), SOON).toBe("approved");
      const id = `${to}-job`;
      const job = {
        ...MAIL,
        args: { to: id },
        agent: "runtime",
        execution_id: id,
      };
      await intake.add("pending_approval", job);
      await approve(id);
      const decided = async () =>
        (await decisions.getWaiting()).map(({ data }) => data.execution_id);
      await expect.poll(decided, SOON).toContain(id);
    },
    async doctor() {
      const { stdout } = await service.desk(["doctor", "--json"]);
      service.output += stdout;
      return Object.fromEntries(
        JSON.parse(stdout).checks.map(({ name, result, found, fix = "" }) => [
          name,
          `${result}: ${found} ${fix}`,
        ]),
      );
    },
  };
}

test("the ledger and the queue work through failovers, with passwords and TLS, and no password is printed", async () => {
  const secrets = { password: "hunter/2", sentinelPassword: "hunter+3" };
  const rig = await closing(
    startSentinels({ ...secrets, tls: true, durable: true, downAfter: 2000 }),
  );
  const desk = await deskOn({
    REDIS_URL: rig.url,
    DESK_QUEUE_URL: rig.url.replace("/desk?", "/desk/1?"),
    LOG_LEVEL: "trace",
  });
  expect(await desk.doctor()).toMatchObject({
    Redis: expect.stringMatching(/^ok: rediss\+sentinel.*its 2 replicas/),
    Sentinels: expect.stringMatching(/^ok: 3 of 3/),
    "The queue's Sentinels": expect.stringMatching(/^ok: 3 of 3/),
  });
  await desk.release("first");
  for (const way of ["failover", "killPrimary"]) {
    await rig[way]();
    await rig.healthy();
    await desk.release(way);
  }
  await rig.sentinels[0].kill();
  expect((await desk.doctor()).Sentinels).toMatch(
    /^warning: 2 of 3.*ECONNREFUSED/,
  );

  await rig.close();
  expect(await desk.service.stop()).toBe(0);
  expect(desk.service.output).not.toContain("hunter");
}, 180_000);

const FORBIDDEN =
  "CONFIG SAVE BGSAVE BGREWRITEAOF REPLICAOF SLAVEOF CLIENT DEBUG".split(" ");
const RENAMED = FORBIDDEN.flatMap((name) => ["--rename-command", name, ""]);
const USER =
  "--user desk on >made-up ~* &* +@all -@admin -@dangerous -client +info".split(
    " ",
  );

test.each([
  ["taken away", RENAMED, ""],
  ["refused to its user", USER, "desk:made-up@"],
])(
  "a managed Redis with a replica needs no change, with CONFIG and the like %s",
  async (_, more, login) => {
    const redis = await closing(
      startRedis({ more: [...more, "--repl-diskless-sync-delay", 0] }),
    );
    await closing(
      startRedis({ more: ["--replicaof", "127.0.0.1", redis.port] }),
    );
    const admin = connectWithOfflineQueue(redis.url);
    onTestFinished(() => admin.disconnect());
    await expect.poll(() => admin.info(), SOON).toContain("state=online");
    const desk = await deskOn({
      REDIS_URL: redis.url.replace("//", `//${login}`),
    });
    await desk.release("a");
    expect((await desk.doctor()).Redis).toMatch(
      /^ok: .*confirmed by its replica.*no append-only file/,
    );
    expect((await desk.service.desk(["ledger", "verify"])).code).toBe(0);
    expect(desk.service.output).not.toMatch(/"level":[45]0/);
  },
  90_000,
);

test("a managed Redis with no replica is told what a restart loses, and the loss is noticed", async () => {
  const redis = await closing(startRedis({ more: RENAMED }));
  const desk = await deskOn({ REDIS_URL: redis.url });
  await desk.release("a");
  expect((await desk.doctor()).Redis).toMatch(
    /^warning: .*restart loses.*provider's settings, add a replica/,
  );
  expect(desk.service.output).not.toMatch(/appendonly|appendfsync/);

  await redis.kill();
  await redis.start();
  const lead = await desk.service.person("lead");
  const onDesk = async () => JSON.stringify((await lead.get("/v1/desk")).body);
  await expect.poll(onDesk, SOON).toContain("rewind:");
}, 90_000);
