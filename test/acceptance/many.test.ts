import { afterAll, beforeAll, expect, test } from "vitest";
import { startService } from "../support/service.mjs";

let service;
let agent;
let lead;
beforeAll(async () => {
  const team =
    "people: { lead: {}, dev: {}, cfo: {} }\nmanagers: [lead, cfo]\nagents: { small: { max_open: 2 } }";
  service = await startService({
    team,
    policy: "policy: { default_mode: risk }",
  });
  agent = await service.agent();
  lead = await service.person("lead");
});
afterAll(() => service.close());

const ask = (action, to, as = agent) =>
  as.post("/v1/calls", { connector: "gmail", action, args: { to } });
const hold = async (...call) => (await ask(...call)).body.execution_id;
const statusOf = async (id) => (await lead.get(`/v1/items/${id}`)).body.status;
const act = (body, as = lead) => as.post("/v1/items/actions", body);

test("several calls are decided in one request, each by itself", async () => {
  const ids = [await hold("one", "a"), await hold("one", "b")];
  expect((await act({ ids, action: "approve" }, agent)).status).toBe(403);
  expect((await act({ ids: [], action: "approve" })).status).toBe(400);
  const dev = await service.person("dev");
  expect((await act({ ids, action: "approve" }, dev)).body.refused).toBe(2);
  const { body } = await act({
    ids: [...ids, ids[0], "c_none"],
    action: "approve",
    rounds: { [ids[1]]: 2 },
  });
  expect(body.results.map(({ code }) => code)).toEqual([200, 409, 404]);
  expect(await Promise.all(ids.map(statusOf))).toEqual([
    "approved",
    "pending_approval",
  ]);
});

test("several findings are answered in one request", async () => {
  const ids = [];
  for (const title of ["Old index", "Old branch"])
    ids.push(
      (await agent.post("/v1/sources/audit/findings", { title })).body.id,
    );
  expect((await act({ ids, action: "defer", until: "3d" })).body.done).toBe(2);
  expect(await Promise.all(ids.map(statusOf))).toEqual([
    "deferred",
    "deferred",
  ]);
});

test("undoing a review takes back its approvals, and not a colleague's denial", async () => {
  const ids = [];
  for (const to of "abcde") ids.push(await hold("undone", to));
  const batchOf = async (id) => (await lead.get(`/v1/items/${id}`)).body.batch;
  await expect.poll(() => batchOf(ids[4])).toBeDefined();
  const { stdout } = await service.desk(["show", await batchOf(ids[4])]);
  const [, look] = /desk approve (l_\w+)/.exec(stdout);
  await act({ ids: [ids[0]], action: "deny" }, await service.person("cfo"));
  await act({ ids: [look], action: "approve" });
  expect((await act({ ids: [look], action: "undo" })).body.done).toBe(4);
  expect(await Promise.all(ids.map(statusOf))).toEqual([
    "denied",
    ...Array(4).fill("pending_approval"),
  ]);
});

test("a denial that comes after the approval says how to stop the call", async () => {
  const ids = [await hold("late", "a")];
  await act({ ids, action: "approve" });
  const { body } = await act({ ids, action: "deny" });
  expect(body.results[0].detail).toMatch(/already approved.*can undo/);
});

test("the terminal approves what it showed of a batch, and denies several ids", async () => {
  const ids = [];
  for (const to of "abcde") ids.push(await hold("bulk", to));
  const batchOf = async (id) => (await lead.get(`/v1/items/${id}`)).body.batch;
  await expect.poll(() => batchOf(ids[4])).toBeDefined();
  const batch = await batchOf(ids[4]);
  const { stdout } = await service.desk(["show", batch]);
  const late = [await hold("bulk", "f"), await hold("bulk", "g")];
  expect((await act({ ids: [batch], action: "approve" })).status).toBe(400);
  const [, look] = /desk approve (l_\w+)/.exec(stdout);
  expect((await service.desk(["approve", look])).code).toBe(0);
  const denial = await service.desk(["deny", ...late, ids[0]]);
  expect(denial).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("already approved"),
  });
  expect(await Promise.all([...ids, ...late].map(statusOf))).toEqual([
    ...Array(5).fill("approved"),
    "denied",
    "denied",
  ]);
});

test("denying an agent's max_open item denies all that it waits for", async () => {
  const small = await service.agent("small");
  for (const to of "ab") await ask("full", to, small);
  expect((await ask("full", "c", small)).status).toBe(429);
  const { items } = (await lead.get("/v1/desk")).body;
  const item = items.find(({ title }) => title.includes("max_open"));
  expect(item).toMatchObject({ severity: "P1", agent: "small" });
  const { body } = await lead.post(`/v1/items/${item.id}/actions`, {
    action: "deny",
  });
  expect(body.done).toBe(2);
  expect((await ask("full", "c", small)).status).toBe(202);
});
