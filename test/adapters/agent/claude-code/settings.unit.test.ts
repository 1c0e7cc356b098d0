import { expect, test } from "vitest";
import { installer } from "../../../../adapters/agent/hooks/claude-code/settings.ts";

const { withHook, withoutHook } = installer;
const COMMAND = "desk hook claude-code";
const add = (text, waitMs = 540_000) =>
  withHook("settings.json", text, COMMAND, waitMs);
const LINT = { type: "command", command: "npm run lint" };
const THEIRS = {
  permissions: { allow: ["Bash(ls *)"] },
  hooks: {
    PreToolUse: [{ matcher: "Edit", hooks: [LINT] }],
    Stop: [{ hooks: [LINT] }],
  },
};

test("the host waits longer than the hook, and blocks if the hook fails", () => {
  const { hooks } = JSON.parse(add("", 8 * 3600_000));
  expect(Object.keys(hooks)).toEqual([
    "PreToolUse",
    "PermissionRequest",
    "PostToolUse",
    "PostToolUseFailure",
    "SessionStart",
    "PermissionDenied",
    "UserPromptSubmit",
    "Notification",
    "Stop",
    "StopFailure",
    "SessionEnd",
  ]);
  expect(hooks.PreToolUse).toMatchObject([
    {
      matcher: "*",
      hooks: [
        {
          command: `${COMMAND} || exit 2`,
          timeout: 28_860,
          onFailure: "block",
        },
      ],
    },
  ]);
});

test("installing twice leaves one hook, and removing it leaves what was there", () => {
  const original = JSON.stringify(THEIRS, null, 2);
  const twice = add(add(original, 1000));
  expect(twice).toBe(add(original));
  expect(JSON.parse(twice).hooks.PreToolUse).toHaveLength(2);
  expect(withoutHook("settings.json", twice)).toBe(original);
});

test("a hook that shares a group with ours stays", () => {
  const group = { hooks: [LINT, { type: "command", command: COMMAND }] };
  const text = JSON.stringify({ hooks: { PreToolUse: [group] } });
  expect(JSON.parse(add(text)).hooks.PreToolUse[0]).toEqual({ hooks: [LINT] });
});

test("tabs and Windows line ends are kept", () => {
  const text = add(JSON.stringify(THEIRS, null, "\t").replaceAll("\n", "\r\n"));
  expect(text).not.toMatch(/[^\r]\n|\n /);
});

test.each([
  ['{\n  "model": "x",\n}', /settings.json:3 is not valid JSON/],
  ["// mine\n{}", /settings.json:1 is not valid JSON/],
  ["[]", /must hold a JSON object/],
  ['{"hooks": []}', /"hooks" must be an object/],
  ['{"hooks": {"PreToolUse": {}}}', /"hooks.PreToolUse" must be a list/],
  ['{"hooks": {}, "hooks": {}}', /twice/],
])("%j is refused with its fault", (text, fault) => {
  expect(() => add(text)).toThrow(fault);
});
