import { setTimeout as sleep } from "node:timers/promises";
import { pino } from "pino";
import {
  afterAll,
  beforeAll,
  describe,
  expect,
  onTestFinished,
  test,
} from "vitest";
import {
  connect,
  connectWithOfflineQueue,
} from "../../src/ledger/redis/connection.ts";
import { Queues } from "../../worker/queues.ts";
import { startSentinels } from "../support/sentinel.mjs";

const SOON = { timeout: 20_000 };
const SECRETS = { password: "hunter/2@", sentinelPassword: "hunter+3&" };

const refusalOf = (url) =>
  connect(url).then(
    (redis) => redis.disconnect(),
    (error) => error.message,
  );

/** One connection of each kind. The function that it gives waits until all work on that server. */
async function connectAll(url) {
  const requests = await connect(url);
  const reads = connectWithOfflineQueue(url);
  const queues = new Queues(url, pino({ level: "silent" }));
  const done = [];
  const worker = queues.work("jobs", async ({ name }) => done.push(name));
  onTestFinished(async () => {
    requests.disconnect();
    reads.disconnect();
    await queues.close();
  });
  await worker.waitUntilReady();
  let read = reads.blpop("list", 0);
  return async (server) => {
    // The worker's own connection is a duplicate, which no write would make hang up.
    const clients = () => server.call("CLIENT", "LIST");
    await expect.poll(clients, SOON).toMatch(/cmd=blpop/);
    await expect.poll(clients, SOON).toMatch(/cmd=bzpopmin/);
    const port = () =>
      requests.config("GET", "port", "tls-port").catch(() => []);
    await expect.poll(port, SOON).toContain(String(server.port));

    const mark = `mark-${done.length}`;
    await requests.rpush("list", mark);
    expect(await read).toEqual(["list", mark]);
    read = reads.blpop("list", 0);
    read.catch(() => {});
    await queues.queue("jobs").add(mark, {});
    await expect.poll(() => done, SOON).toContain(mark);
  };
}

describe("with both passwords and TLS", () => {
  let rig: Awaited<ReturnType<typeof startSentinels>>;
  beforeAll(async () => {
    rig = await startSentinels({ ...SECRETS, tls: true });
  });
  afterAll(() => rig?.close());

  test.each([
    [
      "a wrong password for Redis",
      /:hunter[^@]*@/,
      ":hunter9@",
      /Redis did not accept.*user:password@/,
    ],
    ["no password for Redis", /:hunter[^@]*@/, "", /Redis did not accept/],
    [
      "a wrong one for the Sentinels",
      "password=hunter",
      "password=hunter9",
      /Sentinel at .* did not accept.*sentinel_password/,
    ],
    [
      "none for the Sentinels",
      /sentinel_password=[^&]*/,
      "",
      /Sentinel at .* did not accept/,
    ],
    ["an unknown name", "/desk?", "/Desk?", /no primary named Desk/],
    ["an unknown database", "/desk?", "/desk/99?", /DB index/],
    [
      "an unknown authority",
      /&tls_ca=.*/,
      "",
      /self.signed certificate.*tls_ca/,
    ],
    [
      "a host that the certificate lacks",
      /127\.0\.0\.1/g,
      "localhost",
      /must name that host/,
    ],
    ["a missing file", "tls_ca=", "tls_ca=/missing", /Cannot read the tls_ca/],
    [
      "TLS left out",
      /^rediss(.*)&tls_ca=.*/,
      "redis$1",
      /whether it speaks TLS/,
    ],
  ])("%s is named, and no password is", async (_, from, to, words) => {
    const message = await refusalOf(rig.url.replace(from, to));
    expect(message).toMatch(words);
    expect(message).not.toContain("hunter");
  });

  test("users and a database of its own are taken from the address", async () => {
    const primary = await rig.primary();
    await primary.call("ACL", "SETUSER", "desk", "on", ">one", "~*", "+@all");
    for (const sentinel of rig.sentinels)
      await sentinel.call(
        "ACL",
        "SETUSER",
        "watch",
        "on",
        ">two",
        "&*",
        "+@all",
      );
    const url = rig.url
      .replace(/:hunter[^@]*@/, "desk:one@")
      .replace(/\?[^&]*/, "/2?sentinel_username=watch&sentinel_password=two");
    const redis = await connect(url);
    onTestFinished(() => redis.disconnect());
    expect(await redis.client("INFO")).toMatch(/ db=2 .* user=desk /);
  });

  test("every kind of connection follows a planned failover, a kill and a freeze", async () => {
    const workOn = await connectAll(rig.url);
    await workOn(await rig.healthy());
    await workOn(await rig.failover());
    await rig.healthy();
    await workOn(await rig.killPrimary());
    const frozen = await rig.healthy();
    frozen.freeze();
    await expect
      .poll(async () => (await rig.primary()) !== frozen, SOON)
      .toBe(true);
    await workOn(await rig.primary());
  }, 120_000);
});

async function rigFor(options) {
  const rig = await startSentinels(options);
  onTestFinished(() => rig.close());
  return rig;
}

test("Redis's certificate is checked also where the Sentinels are plain", async () => {
  const { url } = await rigFor({ tls: true, sentinelTls: false, replicas: 0 });
  expect(await refusalOf(url)).toBeUndefined();
  expect(await refusalOf(url.replace(/&tls_ca=.*/, ""))).toMatch(
    /as the primary.*self.signed certificate/,
  );
});

test("a Redis in a Sentinel's place is named, and a frozen Sentinel is passed over", async () => {
  const { url, servers, sentinels } = await rigFor({ replicas: 0 });
  expect(
    await refusalOf(`redis+sentinel://127.0.0.1:${servers[0].port}/desk`),
  ).toMatch(/is a Redis, not a Sentinel/);
  sentinels[0].freeze();
  expect(await refusalOf(url)).toBeUndefined();
});

test("every kind of connection comes back after Redis and all Sentinels were away", async () => {
  const rig = await rigFor({ replicas: 0, durable: true });
  const [server] = rig.servers;
  const workOn = await connectAll(rig.url);
  await workOn(server);
  await Promise.all(rig.sentinels.map((one) => one.kill()));
  await workOn(server);
  await server.kill();
  expect(await refusalOf(rig.url)).toMatch(/No Sentinel names.*ECONNREFUSED/);
  // Longer than a worker waits before it gives up on its blocking read.
  await sleep(8000);
  for (const one of [server, ...rig.sentinels]) await one.start();
  await workOn(server);
}, 60_000);

test("a primary is left although no failover was announced", async () => {
  const rig = await rigFor({ replicas: 1 });
  const [old, next] = rig.servers;
  const workOn = await connectAll(rig.url);
  await workOn(old);
  for (const one of rig.sentinels) await one.call("SENTINEL", "REMOVE", "desk");
  await next.call("REPLICAOF", "NO", "ONE");
  for (const one of rig.sentinels)
    await one.call("SENTINEL", "MONITOR", "desk", "127.0.0.1", next.port, 2);
  await workOn(next);
}, 60_000);
