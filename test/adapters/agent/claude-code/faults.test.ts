import { cpSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { BIN, launch, launchDesk, ROOT, scratch } from "../bin.ts";
import { ALLOWED, APPROVED, PENDING, stubDesk } from "../stub-desk.ts";
import { bash, hook, toolEvent } from "./events.ts";

const PUSH = bash("git push");
const refused = (cause) => ({
  code: 2,
  stdout: "",
  stderr: expect.stringMatching(cause),
});

describe("the hook refuses the tool", () => {
  test("when the desk is down", async () => {
    const desk = await stubDesk(() => ALLOWED);
    desk.close();
    expect(await hook(PUSH, desk.env)).toMatchObject(
      refused(/cannot be reached \(ECONNREFUSED/),
    );
  });

  test("when the desk hangs, or never finishes its answer", async () => {
    const silent = await stubDesk(() => {});
    const stalled = await stubDesk((_, response) => {
      response.write('{"status":"allowed"');
    });
    const runs = [silent, stalled].map(({ env }) =>
      hook(PUSH, env, ["--wait", "0"]),
    );
    for (const run of await Promise.all(runs)) {
      expect(run).toMatchObject(refused(/no answer in 5s/));
    }
  });

  test.each([
    [200, "<html>Welcome</html>"],
    [200, ""],
    [200, "null"],
    [200, {}],
    [200, { status: "denied" }],
    [200, { status: "pending_approval", execution_id: "h1" }],
    [200, { status: ["allowed"] }],
    [202, { status: "allowed" }],
    [202, { status: "pending_approval" }],
    [204, ""],
    [302, { status: "allowed" }],
    [401, { status: 401, detail: "This token is revoked." }],
    [403, { status: "approved" }],
    [500, { status: "allowed" }],
    [503, { status: 503, detail: "Redis cannot be reached." }],
  ])("when the answer is %i %j", async (...reply) => {
    const desk = await stubDesk(() => reply);
    expect(await hook(PUSH, desk.env, ["--unattended"])).toMatchObject(
      refused(/answer/),
    );
  });

  test("when the approval is for another call", async () => {
    const other = [200, { status: "approved", execution_id: "h2" }];
    const desk = await stubDesk((_, __, count) =>
      count === 1 ? PENDING : other,
    );
    expect(await hook(PUSH, desk.env)).toMatchObject(refused(/another call/));
  });

  test("when the desk stays away for the rest of the wait", async () => {
    const desk = await stubDesk((_, __, count) =>
      count === 1 ? PENDING : [503, {}],
    );
    expect(await hook(PUSH, desk.env, ["--wait", "3"])).toMatchObject(
      refused(/held as h1/),
    );
  });

  test.each([
    ["", /not a JSON object/],
    ["[]", /not a JSON object/],
    [JSON.stringify(PUSH).slice(0, -9), /not a JSON object/],
    [{ ...PUSH, hook_event_name: undefined }, /no hook_event_name/],
    [{ ...PUSH, hook_event_name: "BeforeTool" }, /unknown event/],
    [{ ...PUSH, tool_name: 7 }, /no tool_name/],
    [{ ...PUSH, tool_input: "git push" }, /no tool_input/],
    [{ ...PUSH, cwd: undefined }, /no cwd/],
  ])("on input that it cannot read (%#)", async (input, cause) => {
    const desk = await stubDesk(() => ALLOWED);
    expect(await hook(input, desk.env)).toMatchObject(refused(cause));
    expect(desk.requests).toEqual([]);
  });

  test.each(['{"id":1234567890123456789}', '{"to":"a","to":"b"}'])(
    "rather than send %s as something else",
    async (args) => {
      const desk = await stubDesk(() => ALLOWED);
      const input = JSON.stringify(toolEvent("mcp__crm__get", "ARGS"));
      const run = await hook(input.replace('"ARGS"', args), desk.env);
      expect(run).toMatchObject(refused(/rounded|duplicate/));
      expect(desk.requests).toEqual([]);
    },
  );

  test.each([
    [["--wiat", "5"], /--wiat/],
    [["--wait"], /--wait/],
    [["--wait", "soon"], /90m/],
    [["extra"], /Usage/],
    [["--credentials", "missing.json"], /--install/],
  ])("on the flags %j", async (flags, cause) => {
    const desk = await stubDesk(() => ALLOWED);
    expect(await hook(PUSH, desk.env, flags)).toMatchObject(refused(cause));
  });

  test("when a part of the program is missing", async () => {
    const folder = scratch();
    cpSync(join(ROOT, "dist/cli/main.js"), join(folder, "main.mjs"));
    const args = ["main.mjs", "hook", "claude-code"];
    const run = launch(process.execPath, args, { cwd: folder, input: "{}" });
    expect(await run.ended).toMatchObject(refused(/Cannot find module/));
  });

  test("when it is stopped during the wait", async () => {
    const desk = await stubDesk((_, __, count) =>
      count === 1 ? PENDING : undefined,
    );
    const run = launchDesk(["hook", "claude-code"], {
      env: desk.env,
      input: JSON.stringify(PUSH),
    });
    await expect.poll(() => desk.requests.length).toBe(2);
    run.child.kill("SIGTERM");
    expect(await run.ended).toMatchObject(refused(/SIGTERM/));
  });

  test("when only a .env in the project names a desk", async () => {
    const desk = await stubDesk(() => ALLOWED);
    const project = scratch();
    writeFileSync(
      join(project, ".env"),
      `DESK_URL=${desk.url}\nDESK_TOKEN=x\n`,
    );
    expect(await hook(PUSH, {}, [], project)).toMatchObject(
      refused(/DESK_TOKEN is not set/),
    );
    expect(desk.requests).toEqual([]);
  });
});

test("lost answers are asked for again under one key, naming the hold", async () => {
  const replies = ["cut", PENDING, "cut", [503, {}], APPROVED];
  const desk = await stubDesk((_, response, count) => {
    if (replies[count - 1] !== "cut") return replies[count - 1];
    response.destroy();
  });
  expect((await hook(PUSH, desk.env)).decision).toBe("allow");
  const keys = desk.requests.map(({ headers }) => headers["idempotency-key"]);
  expect(keys).toEqual(Array(5).fill(expect.stringMatching(/.{16}/)));
  expect(new Set(keys).size).toBe(1);
  const named = desk.requests.map(({ body }) => body.execution_id);
  expect(named).toEqual([undefined, undefined, "h1", "h1", "h1"]);
});

test("an approval stands when the hook cannot write to its home", async () => {
  const desk = await stubDesk(() => APPROVED);
  const file = join(scratch(), "file");
  writeFileSync(file, "");
  const run = await hook(PUSH, { ...desk.env, HOME: file });
  expect(run).toMatchObject({ code: 0, decision: "allow" });
});

test("an allowed call needs no file but the command itself", async () => {
  const desk = await stubDesk(() => ALLOWED);
  const cwd = scratch();
  cpSync(BIN, join(cwd, "desk.cjs"));
  const options = { cwd, env: desk.env, input: JSON.stringify(PUSH) };
  const run = launch(
    process.execPath,
    ["desk.cjs", "hook", "claude-code"],
    options,
  );
  expect(await run.ended).toEqual({ code: 0, stdout: "", stderr: "" });
});

test.each([
  ["expires_at has passed. Give a later time.", 0],
  ["expires_at is not a known field.", 2],
])("the doctor's test call that meets %j exits %i", async (detail, code) => {
  const desk = await stubDesk(() => [400, { status: 400, detail }]);
  const run = await hook({ ...PUSH, desk_doctor: true }, desk.env);
  expect(run.code).toBe(code);
});

test("an event that concerns no tool is left alone", async () => {
  const desk = await stubDesk(() => ALLOWED);
  const run = await hook({ hook_event_name: "Stop" }, desk.env);
  expect(run).toMatchObject({ code: 0, stdout: "" });
});
