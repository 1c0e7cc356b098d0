import { execFile } from "node:child_process";
import { once } from "node:events";
import { existsSync, statSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { MAIL, POLICY, TEAM } from "../support/desk.ts";
import { end, startRedis } from "../support/redis.mjs";
import { makeService } from "../support/service.mjs";

async function prepared(options?) {
  const service = await makeService(options);
  onTestFinished(() => service.close());
  return service;
}

async function running(options?) {
  const service = await prepared(options);
  await service.start();
  const agent = await service.agent();
  const ask = async (call = MAIL) => (await agent.post("/v1/calls", call)).body;
  return { service, agent, ask };
}

async function outsideRedis() {
  const redis = await startRedis();
  onTestFinished(() => redis.close());
  return redis;
}

test("with no settings, the lines that start prints hold a call and release it", async () => {
  const service = await prepared();
  await service.start();
  await expect.poll(() => service.output).toContain("desk init");
  const lines = /^ {2}desk\(\).*?^ {2}ask$/ms.exec(service.output)[0];
  const { stdout } = await promisify(execFile)("sh", ["-ec", `${lines}\nask`], {
    cwd: service.dir,
    env: service.env,
  });
  expect(stdout).toMatch(
    /customer@example.org.*"status":"approved".*"status":"already_used"/s,
  );
  expect(statSync(join(service.dir, ".desk")).mode & 0o777).toBe(0o700);
});

test.each([
  ["the service", false],
  ["the service and its Redis", true],
])(
  "a hold and a used approval survive a kill -9 of %s",
  async (_name, killsRedis) => {
    const { service, ask } = await running();
    const used = { ...MAIL, args: { to: "used" } };
    await service.desk(["approve", (await ask(used)).execution_id]);
    await ask(used);
    const { execution_id: id } = await ask();
    await service.stop("SIGKILL");
    if (killsRedis) service.killEmbeddedRedis();

    await service.start();
    expect((await ask(used)).status).toBe("already_used");
    expect((await service.desk(["approve", id])).code).toBe(0);
    expect((await ask()).status).toBe("approved");
    expect(await service.desk(["ledger", "verify"])).toMatchObject({ code: 0 });
  },
);

test("the embedded Redis is started again if it dies", async () => {
  const { service, ask } = await running();
  const { execution_id } = await ask();
  service.killEmbeddedRedis();
  await expect.poll(ask).toMatchObject({ execution_id });
});

test("SIGTERM answers waiting requests, exits 0 and stops the embedded Redis", async () => {
  const { service, agent } = await running();
  const waiting = agent.post("/v1/calls?wait=60", MAIL);
  await expect
    .poll(async () => (await agent.get("/v1/calls")).body.calls)
    .toHaveLength(1);
  expect(await service.stop()).toBe(0);
  expect((await waiting).status).toBe(202);
  await expect.poll(() => existsSync(service.redis)).toBe(false);
});

test("processes share the embedded Redis, in a folder of any length, until the last leaves", async () => {
  const service = await prepared({ env: { DESK_DATA: "d".repeat(120) } });
  const agent = await service.agent();
  const [worker, api] = await Promise.all([
    service.start(["--only", "worker"]),
    service.start(["--only", "api"]),
  ]);
  expect(await end(worker, "SIGTERM")).toBe(0);
  expect((await agent.post("/v1/calls", MAIL)).status).toBe(202);
  expect(await end(api, "SIGTERM")).toBe(0);
  await expect
    .poll(() => existsSync(join(service.dir, "d".repeat(120), "redis.pid")))
    .toBe(false);
});

test("while Redis is away nothing is allowed, and the service still stops cleanly", async () => {
  const redis = await outsideRedis();
  const { service, agent } = await running({ env: { REDIS_URL: redis.url } });
  expect(service.output).toContain("Set appendonly yes and appendfsync always");
  await redis.kill();
  expect(
    (await agent.post("/v1/calls", { ...MAIL, risk: "read" })).status,
  ).toBe(503);
  expect((await agent.get("/healthz")).status).toBe(503);
  expect(await service.stop()).toBe(0);
});

test("a broken policy leaves the last good one in force, and is a P0 until it is mended", async () => {
  const { service, ask } = await running({ team: TEAM, policy: POLICY });
  const desk = async () =>
    JSON.parse((await service.desk(["--json"])).stdout).items;
  service.writePolicy(
    "policy: { default_mode: allow_all }\npolicies: [{ match: a }]",
  );
  await expect.poll(desk).toMatchObject([{ severity: "P0", source: "desk" }]);
  expect((await ask({ ...MAIL, risk: "read" })).status).toBe("allowed");
  service.writePolicy(`${POLICY}policies: [{ match: "*", action: block }]`);
  await expect.poll(desk).toEqual([]);
  expect((await ask()).status).toBe("blocked");
});

test("logs are JSON and hold no token or secret", async () => {
  const { service, agent, ask } = await running();
  const secret = `ghp_${"a1B2".repeat(9)}`;
  await ask({
    connector: secret,
    action: "run",
    args: { password: "hunter2" },
  });
  await expect.poll(() => service.output).toContain('"msg":"hold.opened"');
  for (const hidden of [secret, "hunter2", agent.token])
    expect(service.output).not.toContain(hidden);
});

async function expectOneLine(service, code, words) {
  const result = await service.desk(["start"]);
  expect(result.stderr.trim().split("\n")).toEqual([
    expect.stringContaining(words),
  ]);
  expect(result.code).toBe(code);
}

test("a taken port is one clear line", async () => {
  const service = await prepared();
  const squatter = createServer().listen(service.env.DESK_PORT, "127.0.0.1");
  await once(squatter, "listening");
  await expectOneLine(service, 1, "already in use");
  squatter.close();
});

test.each([
  [{ env: { DESK_PORT: "80a" } }, 2, "DESK_PORT"],
  [{ env: { SLACK_BOT_TOKEN: "xoxb-1" } }, 2, "SLACK_APP_TOKEN is not set"],
  [{ env: { DESK_CONFIG: "absent.yaml" } }, 2, "absent.yaml"],
  [{ team: "people: { lead: {} }\nmanagers: []" }, 2, "desk.yaml:2"],
  [{ policy: "policies:\n  - match: a\n    action: deny" }, 2, "policy.yaml:3"],
])("the set-up %j is one clear line", async (options, code, words) => {
  await expectOneLine(await prepared(options), code, words);
});

test("an unreachable Redis is one clear line, without its password", async () => {
  const redis = await outsideRedis();
  await redis.kill();
  const service = await prepared({
    env: { REDIS_URL: redis.url.replace("//", "//:hunter2@") },
  });
  await expectOneLine(service, 1, `Cannot reach Redis at ${redis.url} `);
});
