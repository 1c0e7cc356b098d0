import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { ROOT } from "../adapters/agent/bin.ts";
import { realDesk } from "../adapters/agent/real-desk.ts";
import { AGENTS, put } from "./rig/agents.mjs";
import { POLICY } from "./rig/policy.ts";
import { gatedProject } from "./rig/project.ts";

const desk = realDesk(POLICY);
const PLAN_FILE = /\/[\w/.-]+\/\.claude\/plans\/[\w-]+\.md/;

function keepEvents(name, { top, home }) {
  const events = readFileSync(join(home, "events.jsonl"), "utf8");
  const asPath = (text) => text.replaceAll("/", "-");
  put(
    join(ROOT, "test/fixtures/agent-events", `${name}.jsonl`),
    events.replaceAll(top, "/home/dev").replaceAll(asPath(top), "-home-dev"),
  );
}

const SETUPS = [
  ["claude-code", []],
  ["claude-code", ["--http"]],
  ["codex", []],
  ["gemini", []],
  ["opencode", []],
];

describe.each(SETUPS)("%s %j", (name, flags) => {
  const { shell, write, mcp, trust } = AGENTS[name];

  test("runs what is allowed, what is held only after its yes, and nothing that is denied", async () => {
    const it = await gatedProject(desk, name, flags);
    expect(it.git("status", "--porcelain")).toBe("");
    if (trust) expect(await it.doctor()).toMatchObject({ result: "failed" });
    await it.trust();
    expect(await it.doctor()).toMatchObject({ result: "ok" });
    const { told, ended } = await it.run(
      [
        shell("touch allowed"),
        shell("touch ask-approved"),
        shell("touch ask-denied"),
        shell("touch ask-draft"),
        write(join(it.project, "notes.md")),
        write(join(it.project, "server.pem")),
        mcp("write_file", { path: join(it.project, "proxied"), content: "a" }),
      ],
      { server: it.proxy },
    );

    const approved = await it.held();
    expect([it.has("allowed"), it.has("ask-approved")]).toEqual([true, false]);
    await desk.decide(approved, "approve");
    await desk.decide(await it.held(), "deny", "Not today");
    const edited = await it.held();
    await desk.lead.post(`/v1/items/${edited}/actions`, {
      action: "approve",
      args: { command: "touch ask-edited" },
    });
    await desk.decide(await it.held(), "deny");
    const proxied = await it.held();
    expect(it.has("proxied")).toBe(false);
    await desk.decide(proxied, "approve");
    await ended;

    const made = ["ask-approved", "ask-edited", "notes.md", "proxied"];
    const unmade = ["ask-denied", "ask-draft", "server.pem"];
    expect([...made, ...unmade].filter(it.has)).toEqual(made);
    expect(told[2]).toContain("Not today");
    for (const id of [approved, edited, proxied])
      expect(await it.status(id)).toBe("succeeded");
    if (process.env.RECORD && flags.length === 0) keepEvents(name, it);
  });

  test("withdraws its hold at Ctrl-C", async () => {
    const it = await gatedProject(desk, name, flags);
    await it.trust();
    const { child } = await it.run([shell("touch ask-interrupted")]);
    const id = await it.held();
    process.kill(-child.pid, "SIGINT");
    await expect.poll(() => it.status(id)).toBe("cancelled");
    expect(it.has("ask-interrupted")).toBe(false);
  });

  test.skipIf(flags.length > 0)(
    "installed for the user, runs nothing when the hook crashes",
    async () => {
      const it = await gatedProject(desk, name, ["--user"]);
      const { settings } = it.installed;
      writeFileSync(
        settings,
        readFileSync(settings, "utf8").replaceAll("user.sh", "gone.sh"),
      );
      await it.trust();
      const { told, ended } = await it.run([shell("touch allowed")]);
      await ended;
      expect(told[0]).toContain("gone.sh");
      expect(it.has("allowed")).toBe(false);
    },
  );
});

test("doctor finds an opencode plugin that does not load", async () => {
  const it = await gatedProject(desk, "opencode");
  const { settings } = it.installed;
  writeFileSync(settings, `${readFileSync(settings, "utf8")}}`);
  expect(await it.doctor()).toMatchObject({ result: "failed" });
});

test("when Claude Code's own rules refuse an approved call, no event says so and its result stays unknown", async () => {
  const it = await gatedProject(desk, "claude-code");
  const { ended } = await it.run(
    [AGENTS["claude-code"].shell("touch ask-refused")],
    {
      args: ["--disallowedTools", "Bash(touch *)"],
    },
  );
  const id = await it.held();
  await desk.decide(id, "approve");
  await ended;
  expect([it.has("ask-refused"), await it.status(id)]).toEqual([false, "used"]);
});

test("unattended, Claude Code's question and plan are answered on the desk", async () => {
  const it = await gatedProject(desk, "claude-code", ["--unattended"]);
  const options = ["Red", "Blue"].map((label) => ({
    label,
    description: label,
  }));
  const questions = [
    {
      question: "Which colour?",
      header: "Colour",
      options,
      multiSelect: false,
    },
  ];
  const { told, ended } = await it.run(
    [
      { name: "AskUserQuestion", input: { questions } },
      (prompt) => AGENTS["claude-code"].write(PLAN_FILE.exec(prompt)[0]),
      { name: "ExitPlanMode", input: {} },
    ],
    // The two tools are offered only where something could show a prompt.
    {
      args: ["--permission-mode", "plan", "--permission-prompt-tool", "stdio"],
    },
  );
  const question = await desk.item("Which colour?");
  await desk.lead.post(`/v1/items/${question}/actions`, {
    action: "resolve",
    choice: "Blue",
  });
  await desk.decide(await it.held(), "approve");
  await ended;
  expect(told).toEqual([
    expect.stringContaining("Blue"),
    expect.any(String),
    expect.stringContaining("approved"),
  ]);
});

describe("while the desk is down", () => {
  let account;
  beforeAll(async () => {
    account = await desk.agent();
    await desk.service.stop();
  });

  test.each(SETUPS)("%s %j runs nothing", async (name, flags) => {
    const it = await gatedProject({ agent: () => account }, name, flags);
    await it.trust();
    const { told, ended } = await it.run([AGENTS[name].shell("touch allowed")]);
    await ended;
    expect(told[0]).toMatch(/cannot be reached|ECONNREFUSED/);
    expect(it.has("allowed")).toBe(false);
  });
});
