import { once } from "node:events";
import {
  existsSync,
  mkdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { startTimeOf } from "../../../cli/background/processes.ts";
import { launch, scratch } from "../../adapters/agent/bin.ts";
import { freePort, printed } from "../../support/redis.mjs";
import { ALLOWED, hookedDesk, ownDesk, writeProgram } from "./own-desk.ts";

const errorsOf = (it) => join(it.state, "logs/decision-desk.errors.log");

async function heldCall(it) {
  const hook = it.spawnHook("Bash", { command: "npm publish" });
  const held = async () =>
    /c_[0-9a-f]+/.exec((await it.desk(["--json"])).stdout)?.[0];
  await expect.poll(held).toBeDefined();
  return { hook, id: await held() };
}

test("racing hooks start the stopped desk once, and each gets its verdict", async () => {
  const it = await hookedDesk();
  const results = await Promise.all(Array.from({ length: 6 }, () => it.read()));
  expect(results).toEqual(Array(6).fill(ALLOWED));
  expect(it.running()).toMatchObject([{ url: it.url, startedBy: "hook" }]);
  await expect.poll(it.log).toContain("is running");
  expect(it.log().match(/is running/g)).toHaveLength(1);

  const second = await it.desk(["start"]);
  expect(second.stderr).toMatch(/already running.*hook.*desk stop/);
  expect(second.code).toBe(1);
  // No second start was refused, and no sign-in link was printed.
  expect(readFileSync(errorsOf(it), "utf8")).toBe("");
  expect(statSync(errorsOf(it)).mode & 0o077).toBe(0);
});

test("the desk starts in the folders of the install, with nothing of the agent's or the project's", async () => {
  const env = { XDG_CONFIG_HOME: scratch(), XDG_STATE_HOME: scratch() };
  const it = await ownDesk({ env });
  const ran = join(it.top, "ran");
  const bin = join(it.project, "bin");
  for (const name of ["node", "redis-server"])
    writeProgram(join(bin, name), `: > '${ran}'`);
  await it.succeed(["init", "--claude-code"]);
  writeFileSync(join(it.project, "desk.yaml"), "broken: [");
  writeFileSync(join(it.project, ".env"), "REDIS_URL=redis://127.0.0.1:1");
  const result = await it.read({
    PATH: `${bin}:${process.env.PATH}`,
    NODE_OPTIONS: "--require ./absent.cjs",
    XDG_STATE_HOME: it.project,
    REDIS_URL: "redis://127.0.0.1:1",
    SLACK_BOT_TOKEN: "half of a pair",
    DESK_PORT: "1",
  });
  expect(result).toEqual(ALLOWED);
  expect(it.running()).toMatchObject([{ dataDir: join(it.state, "data") }]);
  expect(existsSync(ran)).toBe(false);
});

test("a hook starts the desk after a kill, whatever lock and records were left", async () => {
  const it = await hookedDesk();
  await it.read();
  const [before] = it.running();
  await it.kill();
  process.kill(it.redisPid(), "SIGKILL");
  mkdirSync(join(it.state, "logs/start.lock"));
  // After a reboot, another program has the pid.
  const { child } = launch("sleep", ["600"]);
  writeFileSync(
    join(it.state, `processes/${child.pid}.json`),
    JSON.stringify({ ...before, pid: child.pid }),
  );
  expect(await it.read()).toEqual(ALLOWED);
});

test("a start that fails refuses the call with the cause, and is not tried again until a file changes", async () => {
  const it = await hookedDesk();
  const teamFile = join(it.config, "desk.yaml");
  const good = readFileSync(teamFile);
  writeFileSync(teamFile, "people: [");
  const refusal = {
    code: 2,
    stderr: expect.stringMatching(/could not be started.*desk\.yaml/),
  };
  expect(await it.read()).toMatchObject(refusal);
  const { mtimeMs } = statSync(errorsOf(it));
  expect(await it.read()).toMatchObject(refusal);
  expect(statSync(errorsOf(it)).mtimeMs).toBe(mtimeMs);

  writeFileSync(teamFile, good);
  expect(await it.read()).toEqual(ALLOWED);
});

test("a missing policy is named by its whole path, since the project has no such folder", async () => {
  const it = await hookedDesk();
  const policy = join(it.config, "policies/claude-code.yaml");
  rmSync(policy);
  expect((await it.read()).stderr).toContain(`${policy}: there is no such`);
});

test("a call is refused when another program has the desk's port", async () => {
  const it = await hookedDesk();
  const other = createServer((_request, reply) => reply.writeHead(404).end());
  await once(other.listen(it.env.DESK_PORT, "127.0.0.1"), "listening");
  onTestFinished(() => void other.close());
  expect(await it.read()).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("another program that has its port"),
  });
});

test("a hook makes no empty desk in place of one whose data is gone", async () => {
  const it = await hookedDesk();
  rmSync(join(it.state, "data"), { recursive: true });
  const { code, stderr } = await it.read();
  expect(stderr).toMatch(/data folder.*is gone/);
  expect(code).toBe(2);
  expect(existsSync(join(it.state, "data"))).toBe(false);
});

test("a desk whose data is deleted as it starts saves its ledger on desk stop, and no hook hides the loss", async () => {
  const it = await hookedDesk();
  await it.read();
  const redis = it.redisPid();
  onTestFinished(() => {
    if (startTimeOf(redis)) process.kill(redis, "SIGKILL");
  });
  rmSync(join(it.state, "data"), { recursive: true });
  const said = await it.succeed(["stop"]);
  expect(said).toMatch(/Restore .*rescued-\d+\.rdb/);
  expect(said).not.toContain("hook starts it");
  expect((await it.read()).stderr).toMatch(/data folder.*is gone/);
  expect(it.running()).toEqual([]);
  expect(await it.succeed(["stop"])).toMatch(
    /not running.*Restore .*rescued-/s,
  );
  expect((await it.desk(["doctor"])).stdout).toMatch(/Restore .*rescued-/);
});

test("doctor and the service's status do not take another desk at the address for this one", async () => {
  const it = await hookedDesk();
  await it.read();
  const cwd = scratch();
  writeFileSync(join(cwd, "desk.yaml"), "people: { dev: {} }\nmanagers: [dev]");
  expect((await it.desk(["doctor"], { cwd })).stdout).toMatch(
    /! Service: .*not the one that commands in this folder use/,
  );
  expect(await it.succeed(["service", "status"], { cwd })).toContain(
    `A desk answers at ${it.url}`,
  );
});

test.each([
  ["a desk in a folder", ["init", "--here", "--claude-code"]],
  [
    "a desk whose token was piped in",
    ["hook", "claude-code", "--install", "--token-stdin"],
  ],
])("a hook never starts %s", async (_name, args) => {
  const it = await ownDesk();
  await it.succeed(args, { input: "token" });
  const { code, stderr } = await it.read();
  expect(stderr).toContain("cannot be reached");
  expect(code).toBe(2);
  expect(existsSync(join(it.state, "logs"))).toBe(false);
});

test("a hook starts no second process beside a desk that has moved to another port", async () => {
  const it = await hookedDesk();
  const env = { DESK_PORT: String(await freePort()) };
  await printed(it.spawn(["start"], { env }).child, /is running/);
  expect((await it.read()).stderr).toMatch(/already running.*install it again/);
  expect(it.running()).toHaveLength(1);
});

test("with an HTTP hook, the start of a session starts the desk", async () => {
  const it = await ownDesk();
  writeProgram(join(it.bin, "claude"), "echo 2.1.358");
  await it.succeed(["init", "--claude-code", "--http"]);
  const input = JSON.stringify({
    hook_event_name: "SessionStart",
    session_id: "s",
    cwd: it.project,
  });
  const command = ["-c", it.hookCommand("SessionStart")];
  expect(await launch("/bin/sh", command, { input }).ended).toEqual({
    ...ALLOWED,
    stdout: expect.stringContaining("for a judgment call"),
  });
  expect((await fetch(`${it.url}/healthz`)).status).toBe(200);
});

test("a chat token that only the shell has is not kept, and the install says where it belongs", async () => {
  const it = await ownDesk();
  const env = {
    DISCORD_TOKEN: "an-apps-token",
    DISCORD_API_URL: "http://127.0.0.1:1",
  };
  const args = ["hook", "claude-code", "--install", "--json"];
  const { notes, credentials } = JSON.parse(await it.succeed(args, { env }));
  expect(notes.join()).toMatch(/DISCORD_TOKEN.*\.env/);
  expect(readFileSync(credentials, "utf8")).not.toContain("an-apps-token");
});

test("a waiting hook restarts a desk that crashed, and gets its approval", async () => {
  const it = await hookedDesk();
  const { hook, id } = await heldCall(it);
  process.kill(it.running()[0].pid, "SIGKILL");
  const approve = async () => (await it.desk(["approve", id])).code;
  await expect.poll(approve).toBe(0);
  expect((await hook.ended).stdout).toContain('"allow"');
});

test("desk stop ends the desk and its Redis, and only a new call starts them again", async () => {
  const it = await hookedDesk();
  const { hook, id } = await heldCall(it);
  const pids = [it.running()[0].pid, it.redisPid()];
  expect(await it.succeed(["stop"])).toMatch(/stopped.*\n.*hook starts it/);
  expect(pids.map(startTimeOf)).toEqual([undefined, undefined]);
  expect((await it.desk([])).stderr).toContain("desk start");
  expect(JSON.parse(await it.succeed(["stop", "--json"])).stopped).toBe(false);

  expect(await it.read()).toEqual(ALLOWED);
  await it.succeed(["approve", id]);
  expect((await hook.ended).stdout).toContain('"allow"');
});

test("desk stop ends a desk in a terminal cleanly", async () => {
  const it = await ownDesk();
  const { child, ended } = it.spawn(["start"]);
  await printed(child, /is running/);
  await it.succeed(["stop"]);
  expect((await ended).code).toBe(0);
});

test("after a kill, desk stop ends the Redis that is left, and spares a program that has the desk's pid", async () => {
  const it = await hookedDesk();
  await it.read();
  const [[before], redis] = [it.running(), it.redisPid()];
  await it.kill();
  const { child } = launch("sleep", ["600"]);
  writeFileSync(
    join(it.state, `processes/${child.pid}.json`),
    JSON.stringify({ ...before, pid: child.pid }),
  );
  expect(await it.succeed(["stop"])).toContain("was not running");
  expect(startTimeOf(redis)).toBeUndefined();
  expect(startTimeOf(child.pid)).toBeDefined();
});

test("a large log is set aside when the desk starts", async () => {
  const it = await hookedDesk();
  const log = join(it.state, "logs/decision-desk.log");
  mkdirSync(join(it.state, "logs"));
  writeFileSync(log, Buffer.alloc(6_000_000));
  await it.read();
  expect(statSync(log).size).toBeLessThan(10_000);
  expect(statSync(`${log}.old`).size).toBe(6_000_000);
});
