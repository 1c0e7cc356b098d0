import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Redis } from "ioredis";
import { expect, onTestFinished, test } from "vitest";
import { startRedis } from "../support/redis.mjs";
import { makeService } from "../support/service.mjs";
import { webSession } from "../support/web-session.ts";

const REFUND = {
  connector: "stripe",
  action: "refund",
  args: { amount: 74031 },
};

async function prepare(env?) {
  const service = await makeService({ env });
  onTestFinished(() => service.close());
  const ledger = (...words) => service.desk(["ledger", ...words]);
  const verify = async () =>
    JSON.parse((await ledger("verify", "--json")).stdout);
  return { service, ledger, verify };
}

test("an amount that is edited in the append-only file is named, never rebuilt from, and put on the desk", async () => {
  const { service, ledger, verify } = await prepare();
  await service.start();
  await (await service.agent()).post("/v1/calls", REFUND);
  const redis = new Redis(service.redis);
  const entries = await redis.xrange("desk:ledger", "-", "+");
  redis.disconnect();
  const [event] = entries.find(([, fields]) => fields[3].includes(":74031"));
  await service.stop();
  expect((await verify()).seal).toMatchObject({ ok: true, unsealed: 0 });

  // In the views too, so that they still match the events.
  const folder = join(service.dir, ".desk", "appendonlydir");
  const name = readdirSync(folder).find((one) => one.endsWith(".incr.aof"));
  const file = join(folder, name);
  const text = readFileSync(file, "latin1");
  const forged = text.replaceAll('"amount":74031', '"amount":10000');
  writeFileSync(file, forged, "latin1");

  expect(await verify()).toMatchObject({
    ok: false,
    seal: { problem: "changed", event },
  });
  const words = expect.stringContaining(`event ${event} was changed`);
  expect(await ledger("verify")).toMatchObject({ code: 1, stdout: words });
  expect(await ledger("rebuild")).toMatchObject({ code: 1, stderr: words });
  const marked = expect.stringContaining('"seal_broken"');
  expect(await service.desk(["audit", "--csv", "--agent", "none"])).toEqual({
    code: 1,
    stdout: marked,
    stderr: words,
  });
  await service.start();
  const env = { DESK_TOKEN: await service.token("--person", "owner") };
  expect(await service.desk(["audit", "--json"], { env })).toEqual({
    code: 1,
    stdout: marked,
    stderr: words,
  });
  const link = /http\S+/.exec((await service.desk(["login"])).stdout)[0];
  const visit = await webSession(service.url, link);
  expect((await visit("/insights/audit")).text).toMatch(
    /role="alert">[^<]*seal is broken/,
  );
  expect((await visit("/insights/audit.csv")).text).toEqual(marked);
  await expect
    .poll(async () => (await service.desk([])).stdout, { timeout: 10_000 })
    .toContain("The ledger's seal is broken");

  expect((await service.desk(["doctor"])).stdout).toContain("✗ Seal");
  expect((await ledger("reseal")).code).toBe(1);
  expect((await ledger("reseal", "--accept-changes")).code).toBe(0);
  expect(await service.desk(["audit"])).toMatchObject({ code: 0, stderr: "" });
  expect(await ledger("verify")).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("resealed as it stood"),
  });
}, 180_000);

test("an API process seals alone, a command seals what it stores, and a head outlives the key", async () => {
  const server = await startRedis();
  const redis = new Redis(server.url);
  onTestFinished(() => {
    redis.disconnect();
    return server.close();
  });
  const { service, ledger, verify } = await prepare({ REDIS_URL: server.url });
  const isSealed = async () => {
    const last = async (key) =>
      (await redis.xrevrange(key, "+", "-", "COUNT", 1))[0]?.[0];
    return (await last("desk:ledger")) === (await last("desk:seals"));
  };
  const agent = await service.agent();
  expect((await verify()).seal).toMatchObject({ sealed: 0, unsealed: 1 });
  await service.start(["--only", "api"]);
  await agent.post("/v1/calls", REFUND);
  await expect.poll(isSealed, { timeout: 10_000 }).toBe(true);
  await service.stop("SIGKILL");
  await service.token("--agent", "late");
  expect(await isSealed()).toBe(true);

  const head = (await ledger("head")).stdout;
  expect((await ledger("verify", "--head", head)).code).toBe(0);
  expect(await ledger("verify", "--head", "12:x")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("--head is not a head"),
  });
  const other = head.replace(/^\d+/, "999");
  expect((await ledger("verify", "--head", other)).code).toBe(1);

  service.env.DESK_DATA = "new-machine";
  expect((await verify()).seal.problem).toBe("key");
  expect((await service.desk(["doctor"])).stdout).toContain("DESK_SEAL_KEY");
  expect((await ledger("reseal", "--head", head)).code).toBe(0);
  expect((await ledger("verify", "--head", head)).code).toBe(0);
}, 180_000);
