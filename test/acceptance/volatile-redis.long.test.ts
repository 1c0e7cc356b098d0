import { Redis } from "ioredis";
import { expect, onTestFinished, test } from "vitest";
import { readServer } from "../../src/ledger/durability/server.ts";
import { startRedis } from "../support/redis.mjs";
import { makeService } from "../support/service.mjs";

const SOON = { timeout: 20_000 };
const MANAGED = ["--rename-command", "CONFIG", ""];

async function closing(starting) {
  const started = await starting;
  onTestFinished(() => started.close());
  return started;
}

const deskOn = (REDIS_URL, env = {}) =>
  closing(makeService({ env: { REDIS_URL, DESK_ALLOW_VOLATILE: "", ...env } }));

const refusal = (words) => ({
  code: 1,
  stderr: expect.stringMatching(new RegExp(`${words}.*DESK_ALLOW_VOLATILE=1`)),
});

test.each([
  ["keeps nothing", {}, "appendonly yes"],
  ["keeps only snapshots", { more: ["--save", "60 1"] }, "appendonly yes"],
  ["is managed and alone", { more: MANAGED }, "provider's settings"],
  [
    "evicts any key",
    { durable: true, more: ["--maxmemory-policy", "allkeys-lru"] },
    "noeviction",
  ],
])("the service refuses a Redis that %s", async (_, options, fix) => {
  const service = await deskOn((await closing(startRedis(options))).url);
  expect(await service.desk(["start"])).toMatchObject(refusal(fix));
});

test("on such a Redis doctor fails, and a command stores nothing but a brake", async () => {
  const service = await deskOn((await closing(startRedis())).url);
  const create = ["token", "create", "--agent", "support"];
  expect(await service.desk(create)).toMatchObject(refusal("restart"));
  expect(await service.desk(["doctor"])).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("DESK_ALLOW_VOLATILE=1"),
  });
  const env = { DESK_ALLOW_VOLATILE: "1" };
  expect((await service.desk(create, { env })).code).toBe(0);
  expect((await service.desk(["token", "revoke", "support"])).code).toBe(0);
}, 60_000);

test("a managed Redis whose replica has port 0 is used, at a valkey:// address, also while that replica is replaced", async () => {
  const primary = await closing(
    startRedis({ more: [...MANAGED, "--repl-diskless-sync-delay", 0] }),
  );
  const replica = await closing(
    startRedis({
      socket: true,
      more: ["--replicaof", "127.0.0.1", primary.port],
    }),
  );
  const admin = new Redis(primary.url);
  onTestFinished(() => admin.disconnect());
  await expect.poll(() => admin.info(), SOON).toContain("port=0,state=online");
  const service = await deskOn(primary.url.replace("redis", "valkey"));
  const doctor = await service.desk(["doctor"], {
    env: { DESK_REPLICAS: "1" },
  });
  expect(doctor.stdout).toMatch(/✓ Redis: .*confirmed by its replica/);

  await service.start();
  await expect
    .poll(async () => (await readServer(admin)).replicas, SOON)
    .toEqual({ attached: 1, following: 1 });
  await expect.poll(() => admin.exists("desk:notes:replicas"), SOON).toBe(1);
  await service.stop();
  await replica.kill();
  await service.start();
  expect((await service.api().get("/readyz")).status).toBe(503);
}, 90_000);
