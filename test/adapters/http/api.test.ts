import { afterAll, beforeAll, expect, test } from "vitest";
import { MAIL, POLICY, TEAM } from "../../support/desk.ts";
import { startService } from "../../support/service.mjs";

const policy = `${POLICY}policies: [{ match: "*.wipe", action: block }]`;
let service: Awaited<ReturnType<typeof startService>>;
let agent: ReturnType<typeof service.api>;
let lead: typeof agent;

beforeAll(async () => {
  service = await startService({ team: TEAM, policy });
  [agent, lead] = await Promise.all([service.agent(), service.person("lead")]);
});
afterAll(() => service.close());

const mail = (to) => ({ ...MAIL, args: { to } });
const hold = async (call) =>
  (await agent.post("/v1/calls", call)).body.execution_id;
const act = (id, action, more?) =>
  lead.post(`/v1/items/${id}/actions`, { action, ...more });
const outline = ({ status, body }) => `${status} ${body.status}`;
const ask = async (call, query = "") =>
  outline(await agent.post(`/v1/calls${query}`, call));

test("each verdict and state has its HTTP status", async () => {
  expect(await ask({ ...MAIL, risk: "READ", account: null })).toBe(
    "200 allowed",
  );
  expect(await ask({ ...MAIL, action: "wipe" })).toBe("403 blocked");
  expect(await ask(mail("a"))).toBe("202 pending_approval");
  const id = await hold(mail("a"));
  await act(id, "approve");
  expect(outline(await agent.get(`/v1/calls/${id}`))).toBe("200 approved");
  expect(await ask(mail("a"))).toBe("200 approved");
  expect(await ask(mail("a"))).toBe("409 already_used");
  expect(
    outline(await agent.post(`/v1/calls/${id}/outcome`, { ok: true })),
  ).toBe("200 succeeded");

  await act(await hold(mail("b")), "deny", { reason: "No" });
  expect(await ask(mail("b"))).toBe("403 denied");
  const execution_id = await hold(mail("c"));
  await agent.post(`/v1/calls/${execution_id}/cancel`, "", {
    "content-type": "application/json",
  });
  expect(await ask({ ...mail("c"), execution_id })).toBe("410 cancelled");
});

test("of the requests that wait on one hold, a click releases one", async () => {
  const id = await hold(mail("waiters"));
  const waiting = Array.from({ length: 10 }, () =>
    ask(mail("waiters"), "?wait=60"),
  );
  const reading = agent.get(`/v1/calls/${id}?wait=60`);
  expect(await ask(mail("waiters"), "?wait=0.3")).toBe("202 pending_approval");
  await act(id, "approve");
  expect((await Promise.all(waiting)).sort()).toEqual([
    "200 approved",
    ...Array(9).fill("409 already_used"),
  ]);
  expect(["approved", "used"]).toContain((await reading).body.status);
});

test("a caller who hangs up while waiting does not use the approval", async () => {
  const id = await hold(mail("gone"));
  const waiting = fetch(`${service.url}/v1/calls?wait=60`, {
    method: "POST",
    headers: { authorization: `Bearer ${agent.token}` },
    body: JSON.stringify(mail("gone")),
    signal: AbortSignal.timeout(500),
  });
  await expect(waiting).rejects.toThrow();
  await ask(mail("gone"), "?wait=0.3");
  await act(id, "approve");
  expect(await ask(mail("gone"))).toBe("200 approved");
});

test("a wait ends with 410 when the hold expires", async () => {
  const expires_at = new Date(Date.now() + 2000).toISOString();
  expect(await ask({ ...mail("soon"), expires_at }, "?wait=60")).toBe(
    "410 expired",
  );
});

test("a lost answer is recovered with its Idempotency-Key", async () => {
  await act(await hold(mail("keyed")), "approve");
  const send = async (key) =>
    outline(
      await agent.post("/v1/calls", mail("keyed"), { "idempotency-key": key }),
    );
  expect([await send("k"), await send("k"), await send("other")]).toEqual([
    "200 approved",
    "200 approved",
    "409 already_used",
  ]);
});

const withArgs = (args) =>
  `{"connector":"a","action":"b","risk":"read","args":${args}}`;

test.each([
  ["", 400, "connector is required"],
  ["{", 400, "not valid JSON"],
  ["[]", 400, "The body must be an object"],
  [{ ...MAIL, args: [] }, 400, "args must be an object"],
  [{ ...MAIL, arguments: {} }, 400, 'unknown field "arguments"'],
  [
    { ...MAIL, risk: "low" },
    400,
    "risk must be one of read, write, destructive",
  ],
  [{ ...MAIL, again: "yes" }, 400, "again must be true or false"],
  [
    { ...MAIL, expires_at: "2030-01-01T00:00:00" },
    400,
    "expires_at must be an ISO time",
  ],
  [withArgs('{"to":1,"to":2}'), 400, "args.to is a duplicate key"],
  [
    withArgs('{"id":12345678901234567890}'),
    400,
    "args.id is a number that would be rounded",
  ],
  [withArgs(`{"a":${"[".repeat(40)}${"]".repeat(40)}}`), 400, "32 levels"],
  [withArgs(`{"a":"${"x".repeat(2 ** 20)}"}`), 413, "limit of 1 MiB"],
  [Buffer.from([0x22, 0xff, 0x22]), 400, "UTF-8"],
])(
  "bad body %# is a problem that names its cause",
  async (body, status, detail) => {
    const answer = await agent.post("/v1/calls", body);
    expect(answer.headers.get("content-type")).toContain(
      "application/problem+json",
    );
    expect(answer).toMatchObject({
      status,
      body: { status, detail: expect.stringContaining(detail) },
    });
  },
);

test("a wait over the limit, a bad address and an unknown route are problems", async () => {
  expect((await agent.post("/v1/calls?wait=61", MAIL)).body.detail).toBe(
    "wait must be a number of seconds, up to 60.",
  );
  expect(outline(await agent.get("/v1/calls/%zz"))).toBe("400 400");
  expect(outline(await agent.get("/v1/nothing"))).toBe("404 404");
});

test("OpenAPI describes the routes with the schemas that check them", async () => {
  const { body } = await service.api().get("/openapi.json");
  const { requestBody, responses } = body.paths["/v1/calls"].post;
  expect(requestBody.content["application/json"].schema).toMatchObject({
    required: ["connector", "action"],
    additionalProperties: false,
  });
  expect(Object.keys(responses)).toEqual(
    expect.arrayContaining(["200", "202", "403", "409", "410"]),
  );
});

test("a request that waits in a pause is answered when the pause ends", async () => {
  const read = { connector: "crm", action: "export", risk: "read" };
  await lead.post("/v1/pause", { connector: "crm" });
  const id = await hold(read);
  const waiting = ask(read, "?wait=60");
  expect(await ask(read, "?wait=0.3")).toBe("202 pending_approval");
  await lead.post("/v1/resume", {});
  expect(await waiting).toBe("200 allowed");
  expect((await act(id, "deny")).status).toBe(409);
});

test("a call that waits is warned when one like it is denied, and is marked in its batch", async () => {
  const note = (to, text) => ({
    connector: "crm",
    action: "note",
    args: { to, text },
  });
  const denied = await hold(note("ana@x.test", "We refund everything"));
  const copy = await hold(note("ana@x.test", "We refund everything."));
  for (const name of ["ben", "cy", "di"])
    await hold(note(`${name}@x.test`, "We refund everything."));
  const item = async (id) => (await lead.get(`/v1/items/${id}`)).body;
  await expect.poll(async () => (await item(copy)).batch).toBeDefined();
  await act(denied, "deny", { reason: "Never" });
  await expect
    .poll(async () => (await item(copy)).card)
    .toMatch(/A similar call was denied earlier by lead.*Never/);
  expect(await item((await item(copy)).batch)).toMatchObject({ marked: 1 });
});
