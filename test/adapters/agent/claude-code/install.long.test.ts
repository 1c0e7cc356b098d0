import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { makeService } from "../../../support/service.mjs";
import { launch, launchDesk, scratch } from "../bin.ts";
import { realDesk } from "../real-desk.ts";
import { ALLOWED, stubDesk } from "../stub-desk.ts";
import { bash, toolEvent } from "./events.ts";

const desk = realDesk(`
policy: { default_mode: risk }
policies: [{ match: claude.Read, action: always_run }]
`);
const READ = toolEvent("Read", { file_path: "/home/dev/shop/README.md" });

function project(service = desk.service) {
  const cwd = scratch();
  const home = join(scratch(), "the dev's home");
  const file = join(cwd, ".claude/settings.local.json");
  const env = {
    ...service.env,
    HOME: home,
    DESK_CONFIG: join(service.dir, "desk.yaml"),
  };
  const handler = () =>
    JSON.parse(readFileSync(file, "utf8")).hooks.PreToolUse[0].hooks[0];
  return {
    cwd,
    home,
    file,
    handler,
    write(text) {
      mkdirSync(join(cwd, ".claude"));
      writeFileSync(file, text);
    },
    setUp: (flags, more = {}, input = "") =>
      launchDesk(["hook", "claude-code", ...flags], {
        cwd,
        env: { ...env, ...more },
        input,
      }).ended,
    /** As Claude Code runs it: through a shell, with none of the desk's variables. */
    fire: (event, more = {}) =>
      launch("/bin/sh", ["-c", handler().command], {
        cwd,
        env: { PATH: "", ...more },
        input: JSON.stringify(event),
      }).ended,
  };
}

test("one command leaves a project gated, with the token outside it", async () => {
  const { setUp, fire, handler, cwd, file, home } = project();
  const run = await setUp([
    "--install",
    "--wait",
    "8h",
    "--unattended",
    "--json",
  ]);
  const installed = JSON.parse(run.stdout);
  expect(installed).toMatchObject({
    agent: "claude-code",
    for: "lead",
    notes: [],
  });
  expect(installed.credentials).toContain(join(home, ".config/decision-desk"));
  expect(statSync(installed.credentials).mode & 0o777).toBe(0o600);
  const { token } = JSON.parse(readFileSync(installed.credentials, "utf8"));
  expect(readFileSync(file, "utf8") + run.stdout).not.toContain(token);
  expect(readdirSync(cwd)).toEqual([".claude"]);
  expect(handler().timeout).toBeGreaterThan(8 * 3600);

  expect((await fire(READ)).stdout).toContain('"allow"');
  const other = await stubDesk(() => ALLOWED);
  const push = fire(bash("git push"), other.env);
  await desk.decide(await desk.item("claude.Bash"), "deny");
  expect((await push).stdout).toContain('"deny"');
  expect(other.requests).toEqual([]);
});

test("installing again keeps a token that works, and replaces one that is revoked", async () => {
  const { setUp, fire } = project();
  const install = async () => {
    const { stdout } = await setUp(["--install", "--agent", "twice", "--json"]);
    return readFileSync(JSON.parse(stdout).credentials, "utf8");
  };
  const first = await install();
  expect(await install()).toBe(first);
  await desk.service.desk(["token", "revoke", "twice"]);
  expect((await fire(READ)).code).toBe(2);
  expect(await install()).not.toBe(first);
  expect((await fire(READ)).code).toBe(0);
});

test("uninstalling keeps the other settings and removes the token", async () => {
  const { setUp, write, file } = project();
  write('\uFEFF{ "model": "opus" }');
  const { credentials } = JSON.parse(
    (await setUp(["--install", "--json"])).stdout,
  );
  expect((await setUp(["--uninstall"])).code).toBe(0);
  expect(JSON.parse(readFileSync(file, "utf8"))).toEqual({
    model: "opus",
    hooks: {},
  });
  expect(existsSync(credentials)).toBe(false);
});

test("a broken settings file is left as it is, and no token is saved", async () => {
  const { setUp, write, file, home } = project();
  write("{ oops");
  expect(await setUp(["--install"])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("settings.local.json:1"),
  });
  expect([readFileSync(file, "utf8"), existsSync(home)]).toEqual([
    "{ oops",
    false,
  ]);
});

test("a desk elsewhere takes a piped agent token, but never a person's", async () => {
  const { setUp, fire, file } = project();
  const remote = { DESK_CONFIG: "", DESK_PORT: "", DESK_URL: desk.service.url };
  const pipe = (token) =>
    setUp(["--install", "--token-stdin"], remote, `${token}\r\n`);
  expect([(await pipe(desk.lead.token)).code, existsSync(file)]).toEqual([
    1,
    false,
  ]);
  expect((await pipe((await desk.agent()).token)).code).toBe(0);
  expect(await fire(READ)).toEqual({ code: 0, stdout: "", stderr: "" });
});

test("before the first start it says what is left to do, and works once the desk runs", async () => {
  const service = await makeService({
    team: "people: { dev: {} }\nmanagers: [dev]\n",
  });
  onTestFinished(() => service.close());
  const { setUp, fire, write } = project(service);
  write('{ "disableAllHooks": true }');
  const { stdout } = await setUp(["--install", "--wait", "0"]);
  expect(stdout).toMatch(
    /desk init --claude-code.*desk start.*disableAllHooks/s,
  );
  expect((await fire(READ)).code).toBe(2);
  await service.start();
  expect((await fire(READ)).stdout).toContain("Still pending");
});

test("installing again repairs a credentials file whose token is not text", async () => {
  const { setUp, fire } = project();
  const run = await setUp(["--install", "--json"]);
  writeFileSync(JSON.parse(run.stdout).credentials, '{"token": 7}');
  expect((await setUp(["--install"])).code).toBe(0);
  expect((await fire(READ)).code).toBe(0);
});
