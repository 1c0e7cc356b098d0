// Commands that open Redis themselves, run beside files that are not the service's, or are broken.
import { expect, onTestFinished, test } from "vitest";
import { startRedis } from "../support/redis.mjs";
import { makeService } from "../support/service.mjs";

const team = "people: { lead: {}, cfo: {} }\nmanagers: [lead, cfo]\n";
const policy = `policy: { default_mode: risk }
policies: [{ match: gmail.*, action: require_approval, quorum: 2 }]\n`;
const MAIL = { connector: "gmail", action: "send", args: { to: "a" } };

async function folder(options) {
  const service = await makeService(options);
  onTestFinished(() => service.close());
  return service;
}

/** A service with an approved hold, and an empty folder that shares its Redis. */
async function approved() {
  const redis = await startRedis();
  onTestFinished(() => redis.close());
  const env = { REDIS_URL: redis.url };
  const service = await folder({ team, policy, env });
  await service.start();
  const agent = await service.agent();
  const id = (await agent.post("/v1/calls", MAIL)).body.execution_id;
  for (const name of ["lead", "cfo"]) {
    const person = await service.person(name);
    await person.post(`/v1/items/${id}/actions`, { action: "approve" });
  }
  const status = async () => (await agent.get(`/v1/calls/${id}`)).body.status;
  return { service, agent, status, elsewhere: await folder({ env }) };
}

test("commands in another folder leave holds alone, and use the service's team", async () => {
  const { service, agent, elsewhere } = await approved();
  await elsewhere.token("--agent", "spare");
  expect((await elsewhere.desk(["token", "revoke", "spare"])).code).toBe(0);
  const paused = await elsewhere.desk([
    "pause",
    "--offline",
    "--agent",
    "spare",
  ]);
  expect(paused.code).toBe(0);
  expect((await service.desk([])).stdout).toContain("Paused by lead");
  expect(
    await elsewhere.desk(["token", "create", "--person", "owner"]),
  ).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("The people are lead, cfo"),
  });
  expect(await elsewhere.desk(["demo"])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("DESK_CONFIG"),
  });
  expect((await agent.post("/v1/calls", MAIL)).body.status).toBe("approved");
}, 60_000);

test("a revoke works with broken files, and the service takes the vote back", async () => {
  const { service, status } = await approved();
  const before = await status();
  service.writePolicy("policies: [");
  service.write("desk.yaml", "people: [");
  expect((await service.desk(["token", "revoke", "cfo"])).code).toBe(0);
  expect(before).not.toBe("pending_approval");
  await expect.poll(status, { timeout: 5000 }).toBe("pending_approval");
}, 60_000);

test("broken files stop no pause, and no reading of the record", async () => {
  const service = await folder({ team: "people: [", policy: "policies: [" });
  for (const command of [
    "pause --offline",
    "token list",
    "ledger verify",
    "audit",
  ]) {
    expect(await service.desk(command.split(" "))).toMatchObject({ code: 0 });
  }
}, 60_000);
