import { afterAll, beforeAll, beforeEach, expect, test } from "vitest";
import { MAIL, TEAM } from "../support/desk.ts";
import { startService } from "../support/service.mjs";

let service: Awaited<ReturnType<typeof startService>>;
let agent: ReturnType<typeof service.api>;
let lead: typeof agent;

beforeAll(async () => {
  service = await startService({ team: TEAM });
  [agent, lead] = await Promise.all([service.agent(), service.person("lead")]);
});
afterAll(() => service.close());
beforeEach(() => agent.put("/v1/sources/audit/findings", { findings: [] }));

const asAgent = (args, input?) =>
  service.desk(args, { input, env: { DESK_TOKEN: agent.token } });
const reported = async () =>
  (await agent.get("/v1/sources/audit/findings")).body.findings;
const titles = async () => (await reported()).map(({ title }) => title).sort();

test("an empty desk prints nothing", async () => {
  expect(await service.desk([])).toEqual({ code: 0, stdout: "", stderr: "" });
  expect((await service.desk(["list", "--json"])).stdout).toBe(
    '{"items":[],"total":0}\n',
  );
});

test.each([
  '{"findings":[{"title":"Á"},{"title":"B"}]}',
  '\ufeff[\r\n {"title":"Á"},\r\n {"title":"B"}\r\n]\r\n',
  '\n{"title":"Á"}\r\n\r\n{"title":"B"}',
])("desk report reads %j", async (input) => {
  expect((await asAgent(["report", "audit"], input)).code).toBe(0);
  expect(await titles()).toEqual(["B", "Á"]);
});

test.each([
  [" \n", "empty"],
  ['{"title":"A"}\n{"title":', "Line 2"],
  ['{"message":"audit failed"}', "findings is required"],
  ["null", "findings is required"],
])("the input %j is an error and clears nothing", async (input, message) => {
  await agent.put("/v1/sources/audit/findings", {
    findings: [{ title: "Before" }],
  });
  expect(await asAgent(["report", "audit"], input)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(message),
  });
  expect(await titles()).toEqual(["Before"]);
});

test("an agent leaves a question, a person answers, and the agent reads the note", async () => {
  const id = (
    await asAgent(["add", "Which logo?", "--severity", "p2"])
  ).stdout.trim();
  expect((await service.desk([])).stdout).toMatch(
    /Which logo\?\nscore 2.0 +P2 · new · from support/,
  );
  expect((await asAgent(["resolve", id])).code).toBe(1);
  expect(
    (await service.desk(["defer", id, "--until", "01/02/2027"])).code,
  ).toBe(2);
  await service.desk(["resolve", id, "--note", "The blue one"]);
  expect(
    (await agent.get("/v1/sources/support/findings")).body.findings,
  ).toMatchObject([
    { status: "resolved", note: "The blue one", decided_by: "lead" },
  ]);
});

test.each(["latin1", "utf16le"])(
  "a findings file in %s is refused, with the fix",
  async (encoding) => {
    service.write("run.json", Buffer.from('[{"title":"Café"}]', encoding));
    expect(await asAgent(["report", "audit", "run.json"])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(
        "run.json: it is not UTF-8 text. Save it as UTF-8.",
      ),
    });
  },
);

test("a severity that is not known is named in the answer", async () => {
  const run =
    '[{"title":"A","severity":"spicy"},{"title":"B","severity":"low"}]';
  const named = {
    code: 0,
    stderr: expect.stringContaining(
      'Unknown severity "spicy": 1 finding ranks as P1',
    ),
  };
  expect(await asAgent(["report", "audit"], run)).toMatchObject(named);
  expect(
    await asAgent(["add", "C", "--source", "audit", "--severity", "spicy"]),
  ).toMatchObject(named);
});

test("a command is refused for a stale round, and without one says whose answer it replaced", async () => {
  const path = "/v1/sources/audit/findings";
  const { id } = (await agent.post(path, { title: "Shared", for: "cfo" })).body;
  const { round } = (await lead.get(`/v1/items/${id}`)).body;
  const cfo = await service.person("cfo");
  await cfo.post(`/v1/items/${id}/actions`, {
    action: "resolve",
    reason: "Paid",
  });
  const stderr = expect.stringContaining(
    'cfo resolved it, with the note "Paid"',
  );
  expect(await service.desk(["drop", id, "--round", `${round}`])).toMatchObject(
    { code: 1, stderr },
  );
  expect(await service.desk(["reopen", id])).toMatchObject({
    code: 0,
    stdout: "Open: Shared\n",
    stderr,
  });
});

test("an agent's text cannot steer the terminal", async () => {
  const text = "a\u001b[2J\u009b\u202e\r\nb";
  const { body } = await agent.post("/v1/calls", {
    ...MAIL,
    action: text,
    args: { [text]: text },
  });
  await agent.put("/v1/sources/audit/findings", {
    findings: [{ title: text, detail: text }],
  });
  const [finding] = await reported();
  const id = body.execution_id;
  for (const args of [
    [],
    ["--json"],
    ["show", id],
    ["show", finding.id],
    ["deny", id, "--reason", text],
  ]) {
    const { stdout } = await service.desk(args);
    expect(stdout).toMatch(/\\u202e/i);
    expect(
      [...stdout].filter((one) => "\u001b\u009b\u202e\r".includes(one)),
    ).toEqual([]);
  }
});

test("a token is printed alone, listed by id only, and dead once revoked", async () => {
  const { stdout } = await service.desk([
    "token",
    "create",
    "--agent",
    "temp",
    "--for",
    "Dev",
  ]);
  expect(stdout).toMatch(/^desk_[0-9a-f]{48}\n$/);
  const list = (await service.desk(["token", "list"])).stdout;
  expect(list).not.toContain(stdout.trim());
  await service.desk([
    "token",
    "revoke",
    /(\w+) +agent temp, for dev/.exec(list)[1],
  ]);
  expect(
    (await service.api(stdout.trim()).post("/v1/calls", MAIL)).status,
  ).toBe(401);
});

test("a pause of a misspelt agent is refused, unless the name is meant", async () => {
  const pause = ["pause", "--agent", "suport"];
  expect(await service.desk(pause)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("Did you mean support?"),
  });
  const { stdout } = await service.desk([...pause, "--unseen"]);
  expect(stdout).toContain("would need approval, but none had been seen");
  await service.desk(["resume"]);
});

test("pause and resume say what is in force", async () => {
  const paused = await service.desk(["pause", "--agent", "support", "--block"]);
  expect(paused.stdout).toBe(
    "Paused: calls from support are blocked, until `desk resume`.\n",
  );
  expect(
    (await agent.post("/v1/calls", { ...MAIL, risk: "read" })).status,
  ).toBe(403);
  expect((await service.desk(["resume"])).stdout).toContain("Ended the pause");
  expect((await lead.get("/v1/desk")).body.total).toBe(0);
});

test.each([
  [["aprove", "x"], 2, "Did you mean approve?"],
  [["approve", "c_0"], 1, "no such call"],
  [["token", "create"], 2, "--agent NAME or --person NAME"],
  [["token", "create", "--person", "nobody"], 2, "not in the team file"],
  [["pause", "--for", "10"], 2, "--for must be a time"],
])("desk %j exits %i", async (args, code, words) => {
  expect(await service.desk(args)).toMatchObject({
    code,
    stderr: expect.stringContaining(words),
  });
});
