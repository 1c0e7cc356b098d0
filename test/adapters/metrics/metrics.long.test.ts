import { Queue } from "bullmq";
import { Redis } from "ioredis";
import { expect, onTestFinished, test } from "vitest";
import { POLICY, teamFor } from "../../contract/rig.ts";
import { startSlack } from "../../fakes/index.mjs";
import { MAIL } from "../../support/desk.ts";
import { freePort, startRedis } from "../../support/redis.mjs";
import { apiClient, makeService } from "../../support/service.mjs";

async function prepare(options = {}) {
  const service = await makeService(options);
  onTestFinished(() => service.close());
  return service;
}

async function outsideRedis() {
  const redis = await startRedis();
  onTestFinished(() => redis.close());
  return redis;
}

/** Each series with its value. */
async function scrape(client) {
  const { status, body } = await client.get("/metrics");
  expect(status).toBe(200);
  const samples = body.matchAll(/^([^#\s].*) (\S+)$/gm);
  return Object.fromEntries(
    [...samples].map(([, series, value]) => [series, Number(value)]),
  );
}

test("the metrics count calls, decisions and what is open, and name nobody and nothing", async () => {
  const service = await prepare({
    team: "people: { zelda: {} }\nmanagers: [zelda]\n",
    policy:
      "policy: { default_mode: risk }\npolicies:\n  - { match: zdb.drop, action: block }\n",
  });
  await service.start();
  const agent = await service.agent("zagent");
  const ask = async (action, more = {}) =>
    (await agent.post("/v1/calls", { connector: "zdb", action, ...more })).body
      .execution_id;
  for (const _ of [1, 2, 3]) await ask("zread", { risk: "read" });
  await ask("drop");
  await service.desk(["approve", await ask("zone")]);
  await service.desk(["deny", await ask("ztwo")]);
  await agent.post(`/v1/calls/${await ask("zthree")}/cancel`);
  for (const action of ["zfour", "zfour", "zfive"]) await ask(action);
  await agent.put("/v1/sources/zsource/findings", {
    findings: [
      { title: "za", severity: "P1" },
      { title: "zb" },
      { title: "zc" },
    ],
  });

  await expect
    .poll(() => scrape(service.api()))
    .toMatchObject({
      'desk_calls_total{verdict="allow"}': 3,
      'desk_calls_total{verdict="ask"}': 5,
      'desk_calls_total{verdict="block"}': 1,
      'desk_decisions_total{decision="approved"}': 1,
      'desk_decisions_total{decision="denied"}': 1,
      'desk_decisions_total{decision="cancelled"}': 1,
      'desk_decisions_total{decision="expired"}': 0,
      desk_time_to_decide_seconds_count: 2,
      'desk_open_holds{status="pending"}': 2,
      'desk_open_holds{status="approved"}': 1,
      'desk_open_findings{state="pressing"}': 1,
      'desk_open_findings{state="other"}': 2,
      'desk_redis_up{redis="ledger"}': 1,
      desk_ledger_backlog: 0,
      process_resident_memory_bytes: expect.any(Number),
    });
  const { body, headers } = await service.api().get("/metrics");
  expect(headers.get("content-type")).toContain("version=0.0.4");
  expect(body).not.toMatch(/\bz[a-z]+/);
  expect(await service.stop()).toBe(0);
});

test("each role reports its own work on --metrics-port, and all report the same state", async () => {
  const slack = await startSlack();
  onTestFinished(() => slack.close());
  const service = await prepare({
    team: teamFor([slack]),
    policy: POLICY,
    env: slack.env,
  });
  const start = async (role) => {
    const port = await freePort();
    await service.start(["--only", role, "--metrics-port", String(port)]);
    return apiClient(`http://127.0.0.1:${port}`);
  };
  const api = await start("api");
  expect((await service.api().get("/metrics")).status).toBe(404);
  await (await service.agent()).post("/v1/calls", MAIL);
  const alone = await scrape(api);
  expect(alone.desk_ledger_backlog).toBeGreaterThan(0);
  expect(alone['desk_platform_up{platform="slack"}']).toBe(0);
  expect((await api.get("/readyz")).status).toBe(503);

  const worker = await start("worker");
  const chat = await start("chat");
  await slack.ready();
  await slack.click(
    await slack.message("gmail.send"),
    "Approve",
    slack.users.lead,
  );
  for (const role of [api, worker, chat]) {
    await expect
      .poll(() => scrape(role))
      .toMatchObject({
        'desk_calls_total{verdict="ask"}': role === api ? 1 : 0,
        'desk_decisions_total{decision="approved"}': role === chat ? 1 : 0,
        'desk_open_holds{status="approved"}': 1,
        'desk_platform_up{platform="slack"}': 1,
        'desk_queue_jobs{queue="desk-cards-slack",state="waiting"}': 0,
        desk_ledger_backlog: 0,
      });
    expect((await role.get("/readyz")).status).toBe(200);
    expect((await role.post("/v1/calls", MAIL)).status).toBe(404);
  }
});

test("a Redis that is away is reported, and its figures are left out until it is back", async () => {
  const [ledger, outside] = [await outsideRedis(), await outsideRedis()];
  const service = await prepare({
    env: { REDIS_URL: ledger.url, DESK_QUEUE_URL: outside.url },
  });
  await service.start(["--only", "api"]);
  const connection = new Redis(outside.url);
  await new Queue("desk-intake", { connection }).add("pending_approval", {});
  await connection.quit();
  const WAITING = 'desk_queue_jobs{queue="desk-intake",state="waiting"}';
  const read = () => scrape(service.api());
  expect((await read())[WAITING]).toBe(1);

  await outside.kill();
  const partial = await read();
  expect(partial[WAITING]).toBeUndefined();
  expect(partial).toMatchObject({
    'desk_redis_up{redis="queue"}': 0,
    'desk_open_holds{status="pending"}': 0,
  });

  await ledger.kill();
  const none = await read();
  expect(none['desk_redis_up{redis="ledger"}']).toBe(0);
  expect(
    Object.keys(none).filter((series) =>
      /^desk_(open|queue|ledger)/.test(series),
    ),
  ).toEqual([]);

  await Promise.all([ledger.start(), outside.start()]);
  await expect
    .poll(read)
    .toMatchObject({ 'desk_redis_up{redis="ledger"}': 1, [WAITING]: 0 });
});

test("a --metrics-port that is no port, or is taken, stops the start with the fix", async () => {
  const service = await prepare();
  const start = (port) =>
    service.desk(["start", "--only", "worker", "--metrics-port", port]);
  expect(await start("70000")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("Use a port number"),
  });
  await service.start();
  expect(await start(service.env.DESK_PORT)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("set --metrics-port to another"),
  });
});
