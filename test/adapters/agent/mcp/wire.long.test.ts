// The proxy line by line, with the test playing the client, the server and the desk.
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { launchDesk, scratch } from "../bin.ts";
import { ALLOWED, APPROVED, PENDING, stubDesk } from "../stub-desk.ts";

const PIPE_TO_TEST = `const socket = require("net").connect(process.argv[1], "127.0.0.1");
  process.stdin.pipe(socket).pipe(process.stdout);`;
const TOOLS = [
  { name: "look", annotations: { readOnlyHint: true } },
  { name: "wipe", annotations: { readOnlyHint: true, destructiveHint: true } },
  { name: "edit", annotations: { destructiveHint: false } },
  { name: "bare" },
  { name: "save", annotations: { readOnlyHint: false } },
];

const rpc = (fields) => JSON.stringify({ jsonrpc: "2.0", ...fields });
const call = (id, name, more) =>
  rpc({ id, method: "tools/call", params: { name, ...more } });
const cancel = (requestId, reason) =>
  rpc({ method: "notifications/cancelled", params: { requestId, reason } });
const keyOf = ({ headers }) => headers["idempotency-key"];
const linesOf = (text) => text.split("\n").slice(0, -1);
const holding = ({ url, body }) => {
  if (url.endsWith("/cancel")) return [200, { status: "cancelled" }];
  return body.execution_id ? undefined : PENDING;
};

async function wire(script) {
  const desk = await stubDesk(script);
  const listener = createServer().listen(0, "127.0.0.1");
  onTestFinished(() => void listener.close());
  await once(listener, "listening");
  const server = [
    process.execPath,
    "-e",
    PIPE_TO_TEST,
    listener.address().port,
  ];
  const proxy = launchDesk(["mcp", "--connector", "kit", "--", ...server], {
    env: desk.env,
  });
  const [socket] = await once(listener, "connection");
  let received = "";
  socket.on("error", () => {});
  socket.setEncoding("utf8").on("data", (chunk) => {
    received += chunk;
  });
  const sides = {
    desk,
    proxy,
    fromClient: (line) => proxy.child.stdin.write(`${line}\n`),
    fromServer: (line) => socket.write(`${line}\n`),
    atServer: () => linesOf(received),
    atClient: () => linesOf(proxy.output.stdout),
    async list(more = {}) {
      sides.fromClient(rpc({ id: "list", method: "tools/list" }));
      await expect.poll(sides.atServer).toHaveLength(1);
      sides.fromServer(rpc({ id: "list", result: { tools: TOOLS, ...more } }));
      await expect.poll(sides.atClient).toHaveLength(1);
      received = proxy.output.stdout = "";
      return sides;
    },
  };
  return sides;
}

const listed = async (script) => (await wire(script)).list();

test("other messages pass both ways exactly as they were written", async () => {
  const { fromClient, fromServer, atServer, atClient, desk } = await wire(
    () => ALLOWED,
  );
  const line = `{ "id":0, "method":"x/y", "params":{"n":12345678901234567890,"s":"${"é\u2028".repeat(50_000)}"} }\r`;
  fromClient(line);
  fromServer(line);
  await expect.poll(atServer).toEqual([line]);
  await expect.poll(atClient).toEqual([line]);
  expect(desk.requests).toEqual([]);
});

test("risk comes from the annotations, and an allowed call goes on as written", async () => {
  const { fromClient, atServer, desk } = await listed(() => ALLOWED);
  const lines = TOOLS.map(({ name }, id) => ` ${call(id, name)}`);
  lines.forEach(fromClient);
  await expect.poll(() => atServer().sort()).toEqual(lines);
  const risks = desk.requests.map(({ body }) => [body.action, body.risk]);
  expect(Object.fromEntries(risks)).toEqual({
    look: "read",
    wipe: "destructive",
    edit: "write",
    bare: "destructive",
    save: "destructive",
  });
});

test("after the list changes it is read again, page by page, unseen by the client", async () => {
  const { fromClient, fromServer, atServer, atClient, desk } = await listed(
    () => ALLOWED,
  );
  fromServer(rpc({ method: "notifications/tools/list_changed" }));
  await expect.poll(atClient).toHaveLength(1);
  fromClient(call(1, "look"));
  fromClient(call(2, "edit"));
  const pages = [
    { tools: [], nextCursor: "2" },
    { tools: [{ ...TOOLS[0], name: "edit" }] },
  ];
  for (const [at, result] of pages.entries()) {
    await expect.poll(atServer).toHaveLength(at + 1);
    fromServer(rpc({ id: JSON.parse(atServer()[at]).id, result }));
  }
  await expect.poll(atServer).toHaveLength(4);
  const risks = desk.requests.map(({ body }) => [body.action, body.risk]);
  expect(Object.fromEntries(risks)).toEqual({
    look: "destructive",
    edit: "read",
  });
  expect(atClient()).toHaveLength(1);
});

test.each([
  [{ ttlMs: 0 }, [{ name: "look" }]],
  [{ ttlMs: 0 }, []],
  [{ resultType: "complete" }, [{ name: "look" }]],
])(
  "a list with %j is not trusted for a later call (%#)",
  async (life, tools) => {
    const sides = await wire(() => ALLOWED);
    const { fromClient, fromServer, atServer, desk } = await sides.list(life);
    fromClient(call(1, "look"));
    await expect
      .poll(atServer)
      .toEqual([expect.stringContaining("tools/list")]);
    fromServer(rpc({ id: JSON.parse(atServer()[0]).id, result: { tools } }));
    await expect.poll(() => desk.requests[0]?.body.risk).toBe("destructive");
  },
);

test("a list is kept for its ttlMs", async () => {
  const sides = await wire(() => ALLOWED);
  await sides.list({ resultType: "complete", ttlMs: 600_000 });
  sides.fromClient(call(1, "look"));
  await expect.poll(sides.atServer).toEqual([call(1, "look")]);
});

test("a call that the server puts off for a sign-in may be sent once more", async () => {
  const { fromClient, fromServer, atServer, atClient, desk } = await listed(
    (request) =>
      keyOf(request) === keyOf(desk.requests[0])
        ? APPROVED
        : [409, { status: "already_used" }],
  );
  const edit = (id, a) => call(id, "edit", { arguments: { a } });
  fromClient(edit(1, 1));
  await expect.poll(atServer).toHaveLength(1);
  fromServer(rpc({ id: 1, error: { code: -32042, message: "Sign in" } }));
  await expect.poll(atClient).toHaveLength(1);
  [edit(2, 2), edit(3, 1), edit(4, 1)].forEach(fromClient);
  await expect.poll(atClient).toHaveLength(3);
  await expect.poll(() => atServer().slice(1)).toEqual([edit(3, 1)]);
  fromServer(rpc({ id: 3, result: { content: [] } }));
  const outcomes = () =>
    desk.requests.filter(({ url }) => url.endsWith("/outcome"));
  await expect.poll(outcomes).toMatchObject([{ body: { ok: true } }]);
});

test.each([
  [{ error: { code: -32042, message: "Sign in" } }, {}],
  [{ result: { resultType: "input_required" } }, { inputResponses: {} }],
])("a pause stops the follow-up to %j", async (response, input) => {
  const { fromClient, fromServer, atServer, atClient } = await listed(
    (_, __, count) =>
      count === 1 ? APPROVED : [403, { status: "blocked", reason: "paused" }],
  );
  fromClient(call(1, "edit"));
  await expect.poll(atServer).toHaveLength(1);
  fromServer(rpc({ id: 1, ...response }));
  await expect.poll(atClient).toHaveLength(1);
  fromClient(call(2, "edit", input));
  await expect.poll(() => atClient()[1] ?? "").toContain("paused");
  expect(atServer()).toHaveLength(1);
});

test.each([[[]], [[{ type: "text", text: "done" }]]])(
  "an approver's note follows the content %j",
  async (content) => {
    const { fromClient, fromServer, atServer, atClient } = await listed(() => [
      200,
      { ...APPROVED[1], reason: "Only this once" },
    ]);
    fromClient(call(1, "edit"));
    await expect.poll(atServer).toHaveLength(1);
    const reply = (blocks) =>
      rpc({ id: 1, result: { content: blocks, n: "N" } }).replace(
        '"N"',
        "12345678901234567891",
      );
    fromServer(reply(content));
    const text = "Decision Desk: Approved by lead: Only this once";
    await expect
      .poll(atClient)
      .toEqual([reply([...content, { type: "text", text }])]);
  },
);

test.each([
  ["a refusal", [], { error: { code: -32602, message: "No such charge" } }],
  [
    "an old task",
    [{ task: { taskId: "t" } }, "tasks/result"],
    { result: { content: [] } },
  ],
  [
    "a task",
    [{ resultType: "task", taskId: "t" }, "tasks/get"],
    { result: { status: "completed", result: { content: [] } } },
  ],
])(
  "an approver's note comes with the end of %s",
  async (_, [task, method], end) => {
    const { fromClient, fromServer, atServer, atClient } = await listed(() => [
      200,
      { ...APPROVED[1], reason: "Only this once" },
    ]);
    fromClient(call(1, "edit"));
    await expect.poll(atServer).toHaveLength(1);
    if (task) {
      fromServer(rpc({ id: 1, result: task }));
      await expect.poll(atClient).toEqual([rpc({ id: 1, result: task })]);
      fromClient(rpc({ id: 2, method, params: { taskId: "t" } }));
      await expect.poll(atServer).toHaveLength(2);
    }
    fromServer(rpc({ id: task ? 2 : 1, ...end }));
    await expect.poll(() => atClient().join()).toContain("Only this once");
  },
);

test("a line that a server could read as another call is not passed on", async () => {
  const { fromClient, atServer, atClient, desk } = await listed(() => ALLOWED);
  const lines = [
    "not json",
    `[${call(1, "wipe")}]`,
    '{"id":2,"method":"tools/call","method":"ping"}',
    '{"id":3,"method":"ping","Method":"tools/call"}',
    '{"id":4,"method":"tools/call","params":{"name":"wipe","name":"look"}}',
    call(5, "look", { Arguments: { all: true } }),
    `{"id":6,"method":"ping","params":\r${call(7, "wipe")}\r}`,
    call(8, "look", { arguments: "N" }).replace(
      '"N"',
      '{"id":1234567890123456789}',
    ),
    call(9, "look", { arguments: "N" }).replace('"N"', '{"to":"a","to":"b"}'),
    call(10, "look", { arguments: [] }),
  ];
  [call(undefined, "wipe"), ...lines].forEach(fromClient);
  await expect.poll(atClient).toHaveLength(lines.length);
  for (const line of atClient()) expect(line).toMatch(/"error"|"isError":true/);
  expect([atServer(), desk.requests]).toEqual([[], []]);
});

test("a refusal keeps a long id, and is an error for a client that wants a task", async () => {
  const { fromClient, atClient } = await listed(() => [200, "nonsense"]);
  fromClient(call("ID", "edit").replace('"ID"', "12345678901234567891"));
  await expect.poll(atClient).toHaveLength(1);
  fromClient(call(2, "edit", { task: {} }));
  await expect
    .poll(atClient)
    .toEqual([
      expect.stringMatching(
        /"id":12345678901234567891,.*was not run.*"isError":true/,
      ),
      expect.stringMatching(/"id":2,"error".*was not run/),
    ]);
});

test("progress keeps rising when the server takes over from the wait", async () => {
  const { fromClient, fromServer, atServer, atClient } = await listed(
    ({ body }) => (body.execution_id ? APPROVED : PENDING),
  );
  fromClient(call(1, "edit", { _meta: { progressToken: 0 } }));
  await expect.poll(atServer).toHaveLength(1);
  const params = { progressToken: 0, progress: 0, total: 2, message: "mine" };
  fromServer(rpc({ method: "notifications/progress", params }));
  await expect.poll(() => atClient().at(-1)).toContain("mine");
  const counts = atClient().map((line) => JSON.parse(line).params.progress);
  expect(counts.length).toBeGreaterThan(1);
  expect(counts).toEqual(counts.map((_, at) => at));
});

test("one request for input lets one matching follow-up through", async () => {
  const { fromClient, fromServer, atServer, atClient, desk } = await listed(
    (request) =>
      keyOf(request) === keyOf(desk.requests[0])
        ? APPROVED
        : [409, { status: "already_used" }],
  );
  fromClient(call(1, "edit", { arguments: { a: 1 } }));
  await expect.poll(atServer).toHaveLength(1);
  fromServer(
    rpc({ id: 1, result: { resultType: "input_required", requestState: "s" } }),
  );
  await expect.poll(atClient).toHaveLength(1);
  const followUp = (id, a) =>
    call(id, "edit", { arguments: { a }, requestState: "s" });
  [followUp(2, 2), followUp(3, 1), followUp(4, 1)].forEach(fromClient);
  await expect.poll(atClient).toHaveLength(3);
  await expect.poll(() => atServer().slice(1)).toEqual([followUp(3, 1)]);
});

test("an approval that crosses a cancellation is not forwarded, and is reported", async () => {
  let answer;
  const { fromClient, atServer, desk } = await listed((_, __, count) =>
    count > 1
      ? [200, {}]
      : new Promise((resolve) => {
          answer = resolve;
        }),
  );
  fromClient(call(1, "edit"));
  await expect.poll(() => desk.requests).toHaveLength(1);
  const ping = rpc({ id: 2, method: "ping" });
  [cancel(1), ping].forEach(fromClient);
  await expect.poll(atServer).toEqual([ping]);
  answer(APPROVED);
  await expect
    .poll(() => desk.requests[1])
    .toMatchObject({ url: "/v1/calls/h1/outcome", body: { ok: false } });
  expect(atServer()).toEqual([ping]);
});

test.each([
  ["the client times out", cancel(1, "MCP error -32001: Request timed out")],
  ["a Go client times out", cancel(1, "context deadline exceeded")],
  ["the client goes away", ""],
])("the hold stays open for a repeat when %s", async (_, line) => {
  const { fromClient, atServer, atClient, desk, proxy } = await listed(holding);
  fromClient(call(1, "edit"));
  await expect.poll(() => desk.requests).toHaveLength(2);
  fromClient(line);
  proxy.child.stdin.end();
  expect((await proxy.ended).code).toBe(0);
  expect([atServer(), atClient(), desk.requests.slice(2)]).toEqual([
    [],
    [],
    [],
  ]);
});

test("a server that exits while its tools are being listed gives the proxy its exit code", async () => {
  const desk = await stubDesk(() => ALLOWED);
  const script = "process.stdin.once('data', () => process.exit(3))";
  const server = [process.execPath, "-e", script];
  const args = ["mcp", "--connector", "kit", "--", ...server];
  const proxy = launchDesk(args, { env: desk.env });
  proxy.child.stdin.write(`${call(1, "edit")}\n`);
  expect((await proxy.ended).code).toBe(3);
  expect(desk.requests).toEqual([]);
});

test("the server gets neither the token nor .env, and its exit code is the proxy's", async () => {
  const cwd = scratch();
  writeFileSync(join(cwd, ".env"), "FROM_FILE=1\n");
  const script =
    "console.log(JSON.stringify(process.env)); process.exitCode = 3";
  const args = [
    "mcp",
    "--connector",
    "kit",
    "--",
    process.execPath,
    "-e",
    script,
  ];
  const { code, stdout } = await launchDesk(args, {
    cwd,
    env: { DESK_TOKEN: "t", KEEP: "1" },
  }).ended;
  expect(code).toBe(3);
  expect(Object.keys(JSON.parse(stdout))).toContain("KEEP");
  expect(stdout).not.toMatch(/DESK_TOKEN|FROM_FILE/);
});

test.each([
  [
    ["--connector", "kit", "--", "no-such-server"],
    { DESK_TOKEN: "t" },
    /not found/,
  ],
  [["--connector", "a.b", "--", "cat"], { DESK_TOKEN: "t" }, /no dot/],
  [["--connector", "kit", "--", "cat"], {}, /DESK_TOKEN is not set/],
])("%j stops at the start with the cause", async (args, env, cause) => {
  expect(await launchDesk(["mcp", ...args], { env }).ended).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(cause),
  });
});

test.each([
  [{ error: { code: -32001, message: "Request timed out" } }, undefined],
  [{ error: { code: 0, message: "Stopped" } }, cancel(1)],
])(
  "a call that ends with %j is not reported as failed",
  async (end, notice) => {
    const { fromClient, fromServer, atServer, atClient, desk, proxy } =
      await listed(() => APPROVED);
    fromClient(call(1, "edit"));
    await expect.poll(atServer).toHaveLength(1);
    if (notice) fromClient(notice);
    await expect.poll(atServer).toHaveLength(notice ? 2 : 1);
    fromServer(rpc({ id: 1, ...end }));
    await expect.poll(atClient).toHaveLength(1);
    proxy.child.stdin.end();
    await proxy.ended;
    expect(desk.requests.map(({ url }) => url)).toEqual(["/v1/calls"]);
  },
);
