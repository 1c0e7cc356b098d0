import { expect, test } from "vitest";
import { toolStep } from "../../../../adapters/agent/hooks/claude-code/tool-call.ts";
import { bash, toolEvent } from "./events.ts";

const callOf = (event) => toolStep(event).call;

test.each([
  ["Read", "claude", "Read"],
  ["mcp__github__create_issue", "github", "create_issue"],
  ["mcp__plugin_kit_db__run__query", "plugin_kit_db", "run__query"],
  ["mcp__docs.site__search", "docs_site", "search"],
  ["mcp__Claude__Read", "mcp__Claude", "Read"],
])("%s is the connector %s and the action %s", (tool, connector, action) => {
  expect(callOf(toolEvent(tool, {}))).toMatchObject({ connector, action });
});

test("a shell call gains its folder and loses only what changes on a repeat", () => {
  const more = {
    description: "Push",
    timeout: 9000,
    dangerouslyDisableSandbox: true,
  };
  expect(callOf(bash("git push", more))).toEqual({
    connector: "claude",
    action: "Bash",
    args: {
      command: "git push",
      cwd: "/home/dev/shop",
      dangerouslyDisableSandbox: true,
    },
    approval_context: "Push",
    session: "session-1",
    again: true,
  });
});

test.each(["Bash", "PowerShell", "Monitor"])(
  "the model cannot claim a folder for %s",
  (tool) => {
    const { args } = callOf(toolEvent(tool, { command: "ls", cwd: "/tmp" }));
    expect(args).toEqual({ command: "ls", cwd: "/home/dev/shop" });
  },
);

test("another tool's description and timeout are real arguments", () => {
  const input = { description: "A bug", timeout: 5 };
  expect(callOf(toolEvent("mcp__jira__create", input)).args).toEqual(input);
});
