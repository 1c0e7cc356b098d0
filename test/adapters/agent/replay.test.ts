// The events in test/fixtures/agent-events are those that the pinned agents sent in `RECORD=1 npm run test:agents`.
import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { POLICY } from "../../agents/rig/policy.ts";
import { launchDesk, ROOT, scratch } from "./bin.ts";
import { realDesk } from "./real-desk.ts";

const desk = realDesk(POLICY);
const BEFORE = /^(PreToolUse|BeforeTool|tool\.execute\.before)$/;

/** What a person does with the call that has these words. The rest must run unasked. */
const DECISIONS = {
  "ask-approved": { action: "approve" },
  "ask-denied": { action: "deny", reason: "Not today" },
  "ask-draft": { action: "approve", args: { command: "touch ask-edited" } },
  "server.pem": { action: "deny" },
  proxied: { action: "approve" },
};

const reason = expect.stringContaining("Not today");
const input = { command: "touch ask-edited" };
const specific = (hookSpecificOutput) => ({ hookSpecificOutput });
const denial = specific({
  permissionDecision: "deny",
  permissionDecisionReason: reason,
});
const edit = specific({ permissionDecision: "allow", updatedInput: input });

test.each([
  [
    "claude-code",
    "claude.Write",
    specific({ permissionDecision: "allow" }),
    denial,
    edit,
  ],
  ["codex", "codex.apply_patch", undefined, denial, edit],
  [
    "gemini",
    "gemini.write_file",
    { decision: "allow" },
    { decision: "deny", reason },
    specific({ tool_input: input }),
  ],
  [
    "opencode",
    "opencode.write",
    { type: "allow" },
    { type: "deny", text: reason },
    { type: "allow", input },
  ],
])(
  "a session that %s really had is answered in its own words",
  async (name, writer, approved, denied, edited) => {
    const agent = await desk.agent();
    const top = scratch();
    const cwd = mkdirSync(join(top, "project"), { recursive: true });
    const fixture = join(ROOT, "test/fixtures/agent-events", `${name}.jsonl`);
    const lines = readFileSync(fixture, "utf8")
      .replaceAll("/home/dev", top)
      .trim()
      .split("\n");
    const replies = {};
    const holds = {};
    for (const line of lines) {
      const event = JSON.parse(line);
      const isCall = BEFORE.test(event.hook_event_name);
      const words = Object.keys(DECISIONS).find(
        (one) => isCall && line.includes(one),
      );
      const env = { ...agent.env, HOME: join(top, "home") };
      const { ended } = launchDesk(["hook", name], { env, cwd, input: line });
      if (words) {
        holds[words] = await agent.held();
        await desk.lead.post(
          `/v1/items/${holds[words]}/actions`,
          DECISIONS[words],
        );
      }
      const { code, stdout, stderr } = await ended;
      expect({ code, stderr }).toEqual({ code: 0, stderr: "" });
      if (words) replies[words] = stdout ? JSON.parse(stdout) : undefined;
      else if (event.hook_event_name === "PermissionRequest")
        expect(stdout).toContain('"behavior":"allow"');
      else if (event.hook_event_name === "SessionStart")
        expect(stdout).toContain("for a judgment call");
      else expect(stdout).toBe("");
    }

    expect(replies).toMatchObject({
      "ask-approved": approved,
      "ask-denied": denied,
      "ask-draft": edited,
    });
    const ends = await Promise.all(Object.values(holds).map(agent.read));
    expect(ends.map(({ status }) => status)).toEqual([
      "succeeded",
      "denied",
      "succeeded",
      "denied",
      "succeeded",
    ]);
    expect(
      ends.slice(3).map(({ connector, action }) => `${connector}.${action}`),
    ).toEqual([writer, "files.write_file"]);
    expect(ends[0].workspace.root).toBe(cwd);
  },
);
