import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { realDesk } from "../../adapters/agent/real-desk.ts";
import { makeService } from "../../support/service.mjs";
import { CLAUDE_FILE, put, readJson, repository } from "./repository.ts";

const desk = realDesk(`
policy: { default_mode: risk }
policies: [{ match: "*.*", action: require_approval }]
`);

test.each([
  ["claude-code", []],
  ["claude-code", ["--http"]],
  ["codex", []],
  ["gemini", []],
  ["opencode", []],
])(
  "the test call of %s %j leaves no card, and fails once its token is revoked",
  async (agent, flags) => {
    const { install, doctor } = repository(desk.service);
    const { token } = await install(agent, flags);
    expect(await doctor()).not.toContain("failed");
    expect((await desk.lead.get("/v1/desk")).body.items).toEqual([]);
    await desk.service.desk(["token", "revoke", token]);
    expect(await doctor()).toMatch(/^failed: .*401.*--install/);
    if (flags.length === 0)
      expect(await doctor()).not.toContain("token create");
  },
);

test("a switch in any of Claude Code's files is named, from a subfolder too", async () => {
  const { install, doctor, main, HOME } = repository(desk.service);
  await install("claude-code");
  const cwd = join(main, "src");
  expect(await doctor({ cwd })).toMatch(/^ok: on/);
  for (const [file, settings] of [
    [join(HOME, ".claude/settings.json"), { disableAllHooks: true }],
    [join(main, ".claude/settings.json"), { disableAllHooks: true }],
    [
      join(HOME, "managed/managed-settings.d/10.json"),
      { allowManagedHooksOnly: true },
    ],
    [
      join(HOME, "managed/managed-settings.json"),
      { disableSkillShellExecution: false },
    ],
  ]) {
    put(file, settings);
    const lines = await doctor({ cwd });
    expect(lines).toMatch(new RegExp(`^failed: .*${Object.keys(settings)}`));
    expect(lines).toContain(file);
    rmSync(file);
  }
});

test.each([
  ["codex", ".codex/config.toml", "[features]\nhooks = false\n"],
  ["gemini", "managed/gemini.json", { hooksConfig: { enabled: false } }],
])("the switch of %s in %s is named", async (agent, name, settings) => {
  const { install, doctor, HOME } = repository(desk.service);
  await install(agent);
  put(join(HOME, name), settings);
  expect(await doctor()).toMatch(new RegExp(`^failed: .*${name}`));
});

test("a hook that git clean has deleted fails until it is installed or uninstalled", async () => {
  const { install, doctor, git, desk: run } = repository(desk.service);
  await install("claude-code");
  git("clean", "-xfd");
  expect(await doctor()).toMatch(/^failed: .*nothing is gated.*--install/);
  await run(["hook", "claude-code", "--uninstall"]);
  expect(await doctor()).toBe("");
});

test("a second hook in the shared settings fails, and is refused by the installer", async () => {
  const { install, doctor, main, desk: run } = repository(desk.service);
  await install("claude-code");
  put(join(main, ".claude/settings.json"), readJson(join(main, CLAUDE_FILE)));
  expect(await doctor()).toMatch(/^failed: both .*settings.json and/);
  expect((await run(["hook", "claude-code", "--install"])).stderr).toContain(
    "take the hook out of that file",
  );
});

test("a user's hook is refused from any folder while a project has its own", async () => {
  const { install, main, HOME, desk: run } = repository(desk.service);
  await install("codex");
  const args = ["hook", "codex", "--install", "--user"];
  expect((await run(args, { cwd: HOME })).stderr).toContain(`run in ${main}`);
  await run(["hook", "codex", "--uninstall"]);
  expect((await run(args, { cwd: HOME })).code).toBe(0);
});

test("outside git, a parent's opencode plugin and its subfolder's exclude each other", async () => {
  const { install, main, desk: run } = repository(desk.service);
  rmSync(join(main, ".git"), { recursive: true });
  const [parent, child] = [{ cwd: main }, { cwd: join(main, "src") }];
  for (const [first, second] of [
    [parent, child],
    [child, parent],
  ]) {
    await install("opencode", [], first);
    expect((await run(["hook", "opencode", "--install"], second)).code).toBe(1);
    await run(["hook", "opencode", "--uninstall"], first);
  }
});

test("a command that came with the repository is not run", async () => {
  const { doctor, main, commit } = repository(desk.service);
  const command = ": > ran; desk hook claude-code";
  put(join(main, ".claude/settings.json"), {
    hooks: { PreToolUse: [{ hooks: [{ type: "command", command }] }] },
  });
  commit(".claude");
  expect(await doctor()).toContain("came with the repository");
  expect(existsSync(join(main, "ran"))).toBe(false);
});

test("a stopped desk that no hook will start fails, and so does one whose data is gone", async () => {
  const team = "people: { dev: {} }\nmanagers: [dev]\n";
  const service = await makeService({ team });
  onTestFinished(() => service.close());
  const { install, doctor, desk: run, HOME } = repository(service);
  await install("claude-code");
  expect(await doctor()).toMatch(/^failed: .*desk start/);
  const data = join(service.dir, ".desk");
  rmSync(data, { recursive: true });
  expect(await doctor()).toMatch(/^failed: .*data folder.*is gone/);
  expect(await run(["doctor"], { cwd: HOME })).toMatchObject({
    code: 1,
    stdout: expect.stringContaining(`${data} was deleted`),
  });
  expect(existsSync(data)).toBe(false);
});

test.each([[[]], [["--http"]]])(
  "with %j the test call starts the user's own desk, and the service's line agrees",
  async (flags) => {
    const service = await makeService({ own: true });
    onTestFinished(async () => {
      await service.desk(["stop"]);
      await service.close();
    });
    const env = { PATH: repository(service).PATH };
    await service.desk(["init", "--claude-code", ...flags], { env });
    const { code, stdout } = await service.desk(["doctor"], { env });
    expect(stdout).toMatch(/✓ Service: ready.*✓ Claude Code hook: on/s);
    expect(code).toBe(0);
  },
);
