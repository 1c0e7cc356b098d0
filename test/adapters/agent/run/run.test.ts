import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { launchDesk, scratch } from "../bin.ts";
import { realDesk } from "../real-desk.ts";
import { ALLOWED, stubDesk } from "../stub-desk.ts";

const desk = realDesk(`
policy: { default_mode: risk }
policies:
  - { match: ci.*, action: always_run }
  - { match: shell.never, action: block }
`);

function touch(env, flags = [], cwd = scratch()) {
  const run = launchDesk(["run", ...flags, "--", "touch", "a b; $x"], {
    env,
    cwd,
  });
  return { ...run, cwd, ran: () => existsSync(join(cwd, "a b; $x")) };
}

test("a held command shows its link, and runs as written once approved", async () => {
  const agent = await desk.agent();
  const run = touch(agent.env);
  const id = await agent.held();
  await expect
    .poll(() => run.output.stderr)
    .toMatch(new RegExp(`http\\S+${id}.*\\nWaiting, 24h left`));
  expect(await agent.read(id)).toMatchObject({
    connector: "shell",
    action: "run",
    args: { command: "touch 'a b; $x'", cwd: run.cwd },
  });
  expect(run.ran()).toBe(false);
  await desk.decide(id, "approve");
  expect(await run.ended).toMatchObject({ code: 0, stdout: "" });
  expect([run.ran(), await agent.status(id)]).toEqual([true, "succeeded"]);

  const second = touch(agent.env, ["--wait", "0"], run.cwd);
  expect(await second.ended).toMatchObject({
    code: 77,
    stderr: expect.stringContaining("Still pending"),
  });
});

test.each([
  [["sh", "-c", "exit 3"], 3],
  [["sh", "-c", "kill -TERM $$"], 143],
  [["no-such-program"], 127],
])("%j exits %i and is reported as failed", async (command, code) => {
  const agent = await desk.agent();
  const run = launchDesk(["run", "--", ...command], { env: agent.env });
  const id = await agent.held();
  await desk.decide(id, "approve");
  expect([(await run.ended).code, await agent.status(id)]).toEqual([
    code,
    "failed",
  ]);
});

test("an allowed command has the streams to itself, and keeps its own flags", async () => {
  const { env } = await desk.agent();
  const run = launchDesk(["run", "--connector", "ci", "head", "-n", "1"], {
    env,
    input: "one\ntwo\n",
  });
  expect(await run.ended).toEqual({ code: 0, stdout: "one\n", stderr: "" });
});

test("a signal reaches a command that is running", async () => {
  const { env } = await desk.agent();
  const script = "trap 'exit 9' TERM; echo up; while :; do sleep 0.1; done";
  const run = launchDesk(
    ["run", "--connector", "ci", "--", "sh", "-c", script],
    { env },
  );
  await expect.poll(() => run.output.stdout).toBe("up\n");
  run.child.kill("SIGTERM");
  expect((await run.ended).code).toBe(9);
});

test("a signal that comes as the command starts reaches it too", async () => {
  const { env } = await desk.agent();
  const script = "trap 'kill $!; exit 9' TERM; sleep 20 & kill $PPID; wait";
  const run = launchDesk(
    ["run", "--connector", "ci", "--", "sh", "-c", script],
    { env },
  );
  expect((await run.ended).code).toBe(9);
});

test("a denied command exits 77, and the reason cannot steer the terminal", async () => {
  const agent = await desk.agent();
  const run = touch(agent.env);
  await desk.decide(await agent.held(), "deny", "Not \x1b[2Jtoday");
  const { code, stderr } = await run.ended;
  expect([code, run.ran()]).toEqual([77, false]);
  expect(stderr).toContain("Denied by lead: Not \\u001B[2Jtoday");
});

test("a block, a bad token and an absent desk each exit 77 and run nothing", async () => {
  const { env } = await desk.agent();
  const absent = await stubDesk(() => ALLOWED);
  absent.close();
  const runs = [
    touch(env, ["--action", "never"]),
    touch({ ...env, DESK_TOKEN: "wrong" }),
    touch(absent.env),
  ];
  for (const run of runs)
    expect([(await run.ended).code, run.ran()]).toEqual([77, false]);
});

test("Ctrl-C during the wait cancels the hold", async () => {
  const agent = await desk.agent();
  const run = touch(agent.env);
  const id = await agent.held();
  run.child.kill("SIGINT");
  expect([(await run.ended).code, run.ran()]).toEqual([130, false]);
  expect(await agent.status(id)).toBe("cancelled");
});

test("a .env in the folder cannot name another desk", async () => {
  const other = await stubDesk(() => ALLOWED);
  const cwd = scratch();
  writeFileSync(join(cwd, ".env"), `DESK_URL=${other.url}\n`);
  const { token, url } = await desk.agent();
  const run = touch(
    { DESK_TOKEN: token, DESK_PORT: new URL(url).port },
    ["--wait", "0"],
    cwd,
  );
  expect([(await run.ended).code, run.ran(), other.requests]).toEqual([
    77,
    false,
    [],
  ]);
});

test("with --json, the answer goes to stderr as a line of JSON", async () => {
  const agent = await desk.agent();
  const run = touch(agent.env, ["--json", "--action", "never"]);
  const { code, stderr } = await run.ended;
  expect([code, JSON.parse(stderr).status]).toEqual([77, "blocked"]);
});
