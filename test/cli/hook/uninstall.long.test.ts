import { cpSync, existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { realDesk } from "../../adapters/agent/real-desk.ts";
import { repository } from "./repository.ts";

const desk = realDesk("policy: { default_mode: risk }");
const UNINSTALL = ["hook", "claude-code", "--uninstall"];

async function callsOf(token) {
  const headers = { authorization: `Bearer ${token}` };
  const response = await fetch(`${desk.service.url}/v1/calls`, { headers });
  return response.ok ? (await response.json()).calls.length : response.status;
}

async function isOnDesk(words) {
  const { items } = (await desk.lead.get("/v1/desk")).body;
  return JSON.stringify(items).includes(words);
}

test.each(["running", "stopped"])(
  "with the desk %s, the token and the project's holds end, and another project's stay",
  async (state) => {
    const ours = repository(desk.service);
    const theirs = repository(desk.service, ours.HOME);
    const flags = ["--wait", "0", "--agent", state];
    const { token, credentials } = await ours.install("claude-code", flags);
    const other = await theirs.install("claude-code", flags);
    await ours.hold("git push");
    await ours.hold("git push", ours.worktree("old"));
    await theirs.hold("git push");
    if (state === "stopped") await desk.service.stop();
    const run = await ours.desk(UNINSTALL);
    if (state === "stopped") await desk.service.start();
    expect(run.stdout).toMatch(/revoked.*withdrawn: 2/s);
    expect([await callsOf(token), await callsOf(other.token)]).toEqual([
      401, 1,
    ]);
    expect(existsSync(credentials)).toBe(false);
  },
);

test("a piped token lasts until its last hook is uninstalled, and then leaves no hold", async () => {
  const agent = await desk.service.agent("piped");
  const more = { DESK_CONFIG: "", DESK_PORT: "", DESK_URL: desk.service.url };
  const first = repository(desk.service);
  const second = repository(desk.service, first.HOME);
  const options = { more, input: agent.token };
  await first.install("claude-code", ["--token-stdin", "--wait", "0"], options);
  await second.install("claude-code", ["--token-stdin", "--http"], options);
  await first.hold("git push");
  await agent.post("/v1/calls", { connector: "db", action: "drop_orphan" });
  await first.desk(UNINSTALL, { more });
  expect(await callsOf(agent.token)).toBe(1);
  await second.desk(UNINSTALL, { more });
  expect(await callsOf(agent.token)).toBe(401);
  expect(await isOnDesk("drop_orphan")).toBe(false);
});

test("if a desk elsewhere is down, the hook goes, and a repeat revokes the token", async () => {
  const { token } = await desk.agent();
  const more = { DESK_CONFIG: "", DESK_PORT: "", DESK_URL: desk.service.url };
  const repo = repository(desk.service);
  await repo.install("claude-code", ["--token-stdin"], { more, input: token });
  await desk.service.stop();
  const run = await repo.desk(UNINSTALL, { more });
  await desk.service.start();
  expect(run.code).toBe(1);
  expect(run.stdout).toMatch(/was removed.*not revoked/s);
  expect((await repo.desk(UNINSTALL, { more })).code).toBe(0);
  expect(await callsOf(token)).toBe(401);
});

test("uninstalling in a copy of a project leaves the original's token", async () => {
  const repo = repository(desk.service);
  const { token } = await repo.install("claude-code", ["--agent", "copied"]);
  const cwd = join(repo.HOME, "copy");
  cpSync(repo.main, cwd, { recursive: true });
  expect((await repo.desk(UNINSTALL, { cwd })).stdout).toContain("was removed");
  expect(await callsOf(token)).toBe(0);
});

test("a token that is replaced is revoked, and its holds stay only if the new one can collect them", async () => {
  const { install, hold } = repository(desk.service);
  const flags = ["--wait", "0"];
  const first = await install("claude-code", [...flags, "--agent", "first"]);
  await hold("git push origin replaced");
  const { token } = await desk.service.agent("first", "--for", "lead");
  await install("claude-code", [...flags, "--token-stdin"], { input: token });
  expect([await callsOf(first.token), await callsOf(token)]).toEqual([401, 1]);
  await install("claude-code", ["--agent", "second"]);
  expect(await callsOf(token)).toBe(401);
  expect(await isOnDesk("replaced")).toBe(false);
});
