import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { Queue } from "bullmq";
import { Redis } from "ioredis";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { scopeOf } from "../../src/calls/scope.ts";
import { findingId } from "../../src/findings/finding.ts";
import { POLICY, TEAM } from "../support/desk.ts";
import { startService } from "../support/service.mjs";

const KEY = "Zq8madeup4417xTkLm";
const webhooks: string[] = [];
const receiver = createServer(async (request, response) => {
  webhooks.push(await text(request));
  response.end();
});
let service: Awaited<ReturnType<typeof startService>>;
let lead: ReturnType<typeof service.api>;
let agent: ReturnType<typeof service.api>;

beforeAll(async () => {
  await once(receiver.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${receiver.address().port}`;
  service = await startService({
    team: `${TEAM}agents: { support: { webhook: { url: "${url}", secret_env: HOOK_SECRET } } }`,
    policy: `${POLICY}policies: [{ match: "vault.get*", action: always_run }]`,
    env: { HOOK_SECRET: `whsec_${Buffer.alloc(32, 7).toString("base64")}` },
  });
  lead = await service.person("lead");
  agent = await service.agent();
});
afterAll(async () => {
  await service.close();
  receiver.close();
});

const act = (id, body) => lead.post(`/v1/items/${id}/actions`, body);

async function webhookOf(id) {
  await expect.poll(() => webhooks.join()).toContain(id);
  return webhooks.find((body) => body.includes(id));
}

/** All that a manager can read of an item and of the record. */
async function seenByPeople(id) {
  const paths = [
    `/v1/items/${id}`,
    `/v1/calls/${id}`,
    "/v1/desk",
    "/v1/log",
    "/v1/audit",
  ];
  const answers = await Promise.all(paths.map((path) => lead.get(path)));
  return JSON.stringify(answers.map(({ body }) => body)) + service.output;
}

function storedFiles() {
  return readdirSync(service.dir, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => readFileSync(join(entry.parentPath, entry.name), "latin1"))
    .join();
}

test("a key that is typed as an answer reaches only the agent that asked, also after a restart", async () => {
  const path = "/v1/sources/questions/findings";
  const title = "What is the staging password?";
  const { id } = (await agent.post(path, { title, at_once: true })).body;
  const answered = await act(id, {
    action: "resolve",
    reason: "tangerine-dream",
    round: 1,
  });
  expect(answered.body.note).toMatch(/^\[masked:\w+\]$/);

  await service.stop("SIGKILL");
  service.killEmbeddedRedis();
  await service.start();
  expect((await agent.get(`${path}/${id}`)).body.note).toBe("tangerine-dream");
  expect((await lead.get(`${path}/${id}`)).body.note).toBe(answered.body.note);
  expect(await seenByPeople(id)).not.toContain("tangerine");
  expect(storedFiles()).toContain(title);
  expect(storedFiles()).not.toContain("tangerine");
});

test("a key in a reason reaches the agent, and a copy of its mask opens nothing", async () => {
  const callTo = (to) => ({ connector: "gmail", action: "send", args: { to } });
  const denied = async (call, reason) => {
    const id = (await agent.post("/v1/calls", call)).body.execution_id;
    return (await act(id, { action: "deny", reason })).body;
  };
  const reason = `Use the key ${KEY} instead.`;
  const { id, reason: shown } = await denied(callTo("a"), reason);
  expect(shown).toMatch(/^Use the key \[masked:\w+\] instead\.$/);
  expect((await agent.post("/v1/calls", callTo("a"))).body.reason).toBe(reason);
  expect((await agent.get(`/v1/calls/${id}`)).body.reason).toBe(reason);
  expect(await webhookOf(id)).toContain(shown);
  expect((await seenByPeople(id)) + storedFiles()).not.toContain(KEY);

  await denied(callTo("b"), shown);
  expect((await agent.post("/v1/calls", callTo("b"))).body.reason).toBe(shown);
});

test("only its agent gets the plain scope of a call with a masked PIN", async () => {
  const call = { connector: "bank", action: "unlock", args: { pin: "4417" } };
  const plain = scopeOf({ ...call, agent: "support" });
  const { execution_id: id, scope } = (await agent.post("/v1/calls", call))
    .body;
  expect(scope).toBe(plain);
  expect((await agent.get(`/v1/calls/${id}`)).body.scope).toBe(plain);

  const { body } = await act(id, { action: "approve" });
  expect(body.scope).toMatch(/^[\da-f]{64}$/);
  expect(await webhookOf(id)).toContain(body.scope);
  expect(JSON.stringify(body) + (await seenByPeople(id))).not.toContain(
    plain.slice(0, 12),
  );
  expect((await agent.post("/v1/calls", call)).body.status).toBe("approved");
});

test("the id of a finding does not give away a PIN in its title", async () => {
  const title = "The door still opens to PIN=4417";
  const add = () => agent.post("/v1/sources/doors/findings", { title });
  const { id } = (await add()).body;
  expect(id).not.toBe(findingId("doors", title));
  expect((await add()).body.id).toBe(id);
});

test("a value for a store of secrets is in no record, even where the agent repeats it", async () => {
  const args = { name: "prod/db", value: KEY };
  const call = {
    connector: "vault",
    action: "set_secret",
    args,
    approval_context: `Set it to ${KEY}.`,
  };
  const id = (await agent.post("/v1/calls", call)).body.execution_id;
  await act(id, { action: "approve" });
  await agent.post("/v1/calls", call);
  await agent.post(`/v1/calls/${id}/outcome`, {
    ok: false,
    detail: `'${KEY}' is too short`,
  });
  await agent.post("/v1/calls", {
    connector: "vault",
    action: "get_by_value",
    args,
  });
  await expect.poll(() => seenByPeople(id)).toContain("get_by_value");

  const seen = await seenByPeople(id);
  expect(seen).toContain("prod/db");
  expect(seen).toContain("is too short");
  expect(seen + storedFiles()).not.toContain(KEY);
});

test("a key in the reason of a queued decision reaches its runtime, and then leaves Redis's files", async () => {
  const connection = new Redis(service.redis);
  onTestFinished(() => connection.disconnect());
  const [intake, decisions, remasks] = [
    "desk-intake",
    "desk-decisions-runtime",
    "desk-remask",
  ].map((name) => new Queue(name, { connection }));
  const job = {
    connector: "mail",
    action: "purge",
    agent: "runtime",
    execution_id: "1",
  };
  await intake.add("pending_approval", job);
  const held = async () =>
    (await lead.get("/v1/desk")).body.items.find(
      (item) => item.agent === "runtime",
    );
  await expect.poll(held).toBeDefined();
  const { id } = await held();
  const reason = `Use the key ${KEY} instead.`;
  const shown = (await act(id, { action: "deny", reason })).body.reason;
  const published = async () => (await decisions.getJob(id))?.data.reason;
  await expect.poll(published).toBe(reason);

  await expect.poll(() => remasks.getJob(id)).toBeDefined();
  await remasks.promoteJobs();
  await expect.poll(() => remasks.getJob(id)).toBeUndefined();
  expect(await published()).toBe(shown);
  connection.disconnect();
  await service.stop();
  expect(storedFiles()).not.toContain(KEY);
  await service.start();
});
