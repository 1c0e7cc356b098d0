// Plays Claude Code's part in a dialog. `npm run test:agents` does the same with the real one.
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { shippedPolicy } from "../../../../src/input/shipped.ts";
import { textOrEmpty } from "../../../../src/input/text-file.ts";
import { developer } from "../../../sandbox/rig.ts";
import { BIN, launchDesk, scratch } from "../bin.ts";
import { realDesk } from "../real-desk.ts";
import { bash, hook } from "./events.ts";

const desk = realDesk(textOrEmpty(shippedPolicy("claude-code.yaml")));
const forLead = { agent: () => desk.agent("--for", "lead") };
const ATTENDED = {
  CLAUDE_CODE_SESSION_ATTENDED: "1",
  CLAUDE_CODE_ENTRYPOINT: "cli",
};
const HELD = "DESK_SANDBOX=off touch made";

async function session(event = bash("npm publish")) {
  const agent = await forLead.agent();
  const env = { ...agent.env, ...ATTENDED, HOME: scratch() };
  const send = (hook_event_name, more = {}, flags = []) =>
    hook({ ...event, hook_event_name, ...more }, env, flags);
  return {
    ...agent,
    env,
    send,
    prompt: () => send("PermissionRequest", { tool_use_id: undefined }),
  };
}

function put(file, value) {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(
    file,
    typeof value === "string" ? value : JSON.stringify(value),
  );
}

test("a denial that comes after a yes at the terminal leaves the call on record as run", async () => {
  const it = await session();
  expect((await it.send("PreToolUse")).decision).toBe("ask");
  const id = await it.held();
  const prompt = it.prompt();
  await desk.decide(id, "deny");
  expect((await prompt).output.decision.behavior).toBe("deny");
  await it.send("PostToolUse");
  expect(await it.read(id)).toMatchObject({
    status: "succeeded",
    decided_by: "lead",
  });
});

test.each(["2-1-358", "2-1-1000", "2-2-0"])(
  "version %s gets a dialog",
  async (version) => {
    const it = await session();
    it.env.AI_AGENT = `claude-code_${version}_harness`;
    expect((await it.send("PreToolUse")).decision).toBe("ask");
  },
);

test("a dialog that its turn outlasts is taken off the desk", async () => {
  const it = await session();
  await it.send("PreToolUse");
  const id = await it.held();
  await it.send("Stop", { tool_name: undefined });
  expect(await it.status(id)).toBe("cancelled");
});

const approver = {
  hooks: {
    PermissionRequest: [{ hooks: [{ type: "command", command: "yes" }] }],
  },
};
const earlier = {
  hooks: {
    PreToolUse: [{ hooks: [{ command: "desk hook claude-code --wait 540" }] }],
  },
};

test.each([
  ["nobody is there", { env: { CLAUDE_CODE_SESSION_ATTENDED: "0" } }],
  [
    "it runs in an editor",
    { env: { CLAUDE_CODE_ENTRYPOINT: "claude-vscode" } },
  ],
  ["it is too old", { env: { AI_AGENT: "claude-code_2-1-99_harness" } }],
  ["it is too new", { env: { AI_AGENT: "claude-code_3-0-1_harness" } }],
  ["its mode is not known", { event: { permission_mode: "anything" } }],
  ["another hook could answer", { files: { "settings.json": approver } }],
  [
    "its settings cannot be read",
    { files: { "settings.json": `${JSON.stringify(approver)},` } },
  ],
  ["the hook is not told of dialogs", { files: { "settings.json": earlier } }],
  [
    "a skill could answer",
    {
      files: { "skills/a/SKILL.md": "---\nhooks:\n  PermissionRequest:\n---" },
    },
  ],
  ["it is a subagent's", { event: { agent_id: "a1" } }],
  [
    "a command in a subfolder could answer",
    { files: { "commands/team/ship.md": "hooks:\n  PermissionRequest:" } },
  ],
  [
    "a plugin could answer",
    { files: { "p/hooks/hooks.json": approver }, plugin: "p" },
  ],
])(
  "there is no dialog if %s",
  async (_, { env, event, files = {}, plugin }) => {
    const it = await session();
    Object.assign(it.env, env);
    const folder = join(it.env.HOME, ".claude");
    for (const [name, value] of Object.entries(files))
      put(join(folder, name), value);
    if (plugin) {
      const plugins = { [plugin]: [{ installPath: join(folder, plugin) }] };
      put(join(folder, "plugins/installed_plugins.json"), { plugins });
    }
    const run = await it.send("PreToolUse", event, ["--wait", "0"]);
    expect([run.decision, run.reason]).toEqual([
      "deny",
      expect.stringContaining("Still pending"),
    ]);
  },
);

test("only news wakes a session, and only a listener at a terminal waits for it", async () => {
  const it = await session();
  const stop = (flags) => it.send("Stop", { tool_name: undefined }, flags);
  await it.send("PreToolUse", { permission_mode: "anything" }, ["--wait", "0"]);
  const listener = stop(["--listen"]);
  await desk.decide(await it.held(), "deny", "Not yet");
  expect(await listener).toMatchObject({
    code: 75,
    stderr: expect.stringContaining("Not yet"),
  });
  it.env.CLAUDE_CODE_SESSION_ATTENDED = "0";
  expect(await stop(["--listen"])).toMatchObject({ code: 0, stdout: "" });
});

test.each([
  ["yes came first", undefined, "used"],
  ["no came first", "deny", "denied"],
])(
  "a sandboxed command starts after its dialog only if the %s",
  async (_, action, status) => {
    const it = await developer({ desk: forLead, variables: ATTENDED });
    const event = {
      permission_mode: "default",
      tool_name: "Bash",
      tool_input: { command: HELD },
    };
    const { reply, run } = await it.ask(HELD);
    expect(reply.permissionDecision).toBe("ask");
    const id = await it.account.held();
    const prompt = it.send({ ...event, hook_event_name: "PermissionRequest" });
    if (action) await desk.decide(id, action);
    await run();
    await prompt;
    expect([it.has("made"), await it.account.status(id)]).toEqual([
      !action,
      status,
    ]);
  },
);

test.each([[[]], [["--no-sandbox"]]])(
  "desk add speaks as the agent, with a pass that can do nothing else %j",
  async (flags) => {
    const it = await developer({ desk: forLead, flags });
    put(join(it.project, "show.sh"), 'echo "$DESK_AGENT_PASS"');
    const line = `${BIN} add "Kept it ${flags}" && sh show.sh`;
    const [id, url, pass] = (await it.shell(line)).split(/\s+/);
    const { body } = await desk.lead.get(`/v1/items/${id}`);
    expect(body.source).toBe(`${it.account.name}.lead`);
    const api = desk.service.api(pass);
    const tries = [
      api.post("/v1/calls", { connector: "a", action: "b" }),
      api.post(`/v1/items/${id}/actions`, { action: "drop" }),
      api.post("/v1/sessions", { id: "one", state: "working", at: 1 }),
      api.put(`/v1/sources/${body.source}/findings`, { findings: [] }),
    ];
    for (const reply of await Promise.all(tries))
      expect(reply.status).toBe(403);
    const env = { DESK_AGENT_PASS: `${url} ${pass}` };
    expect((await launchDesk(["list"], { env }).ended).stderr).toContain(
      "only `desk add`",
    );
  },
);

test("a yes at the terminal while the desk is down is recorded when it is back", async () => {
  const it = await session();
  await it.send("PreToolUse");
  const id = await it.held();
  await desk.service.stop("SIGKILL");
  await it.send("PostToolUse");
  await desk.service.start();
  await it.send("UserPromptSubmit", { tool_name: undefined });
  expect(await it.status(id)).toBe("succeeded");
});
