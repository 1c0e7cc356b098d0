import { expect, test } from "vitest";
import { judged } from "./starter.ts";

function verdictOf(tool, args) {
  const [connector, action] = tool.split(".");
  return judged({ connector, action, args }).verdict;
}

const SHELLS = [
  "claude.Bash",
  "codex.Bash",
  "gemini.run_shell_command",
  "opencode.bash",
];

test.each([
  ["git status && npm test", "allow"],
  ["git push --force origin main", "ask"],
  ...[
    "bash",
    "bash -i",
    "bash -l",
    "sh",
    "zsh",
    "exec bash",
    "env bash",
    "python3",
    "python3 -i",
    "node",
    "sqlite3",
    "cat | sh",
  ].map((shell) => [shell, "ask"]),
  ["rm .opencode/plugins/decision-desk.js", "block"],
  ["mv .opencode off", "block"],
  ["echo '{}' > ~/.gemini/trustedFolders.json", "block"],
  ["echo >> ~/.codex/config.toml", "block"],
])("in every agent's shell, %s gets %s", (command, verdict) => {
  expect(SHELLS.map((tool) => verdictOf(tool, { command }))).toEqual(
    SHELLS.map(() => verdict),
  );
});

test.each([
  ["*** Update File: src/a.ts\n@@\n-a\n+b\n*** Add File: b.md\n+b", "allow"],
  ["*** Add File: a.md\n+*** Add File: .env", "allow"],
  ["*** Add File: a.md\n+a\n*** Add File: .env\n+b", "ask"],
  ["*** Add File: a.md\r\n+a\r\n  *** Add File: .env \r\n+b", "ask"],
  ["*** Update File: a.md\n*** Move to: ../other/a.md", "ask"],
  ["*** Delete File: /etc/hosts", "ask"],
  ["*** Add File: a.md\n+a\n*** Delete File: .codex/hooks.json", "block"],
  ["nothing", "ask"],
])("the patch %j gets %s", (body, verdict) => {
  const patch = `*** Begin Patch\n${body}\n*** End Patch`;
  expect([
    verdictOf("codex.apply_patch", { command: patch }),
    verdictOf("opencode.apply_patch", { patchText: patch }),
  ]).toEqual([verdict, verdict]);
});

test.each([
  ["gemini.read_file", { file_path: "README.md" }, "allow"],
  ["gemini.read_file", { file_path: ".env" }, "ask"],
  ["gemini.replace", { file_path: "src/a.ts" }, "allow"],
  ["gemini.write_file", { file_path: "../a" }, "ask"],
  ["gemini.write_file", { file_path: ".gemini/settings.json" }, "block"],
  ["gemini.web_fetch", { prompt: "Sum up https://example.com/a" }, "allow"],
  ["gemini.web_fetch", { prompt: "Sum up file:///home/dev/.netrc" }, "ask"],
  ["opencode.read", { filePath: ".desk/owner-token" }, "block"],
  ["opencode.edit", { filePath: "src/a.ts" }, "allow"],
  ["opencode.write", { filePath: ".opencode/plugins/a.js" }, "block"],
  ["opencode.brand_new", {}, "ask"],
  ["claude.ExitPlanMode", { plan: "a" }, "allow"],
  ["claude.ExitPlanMode", { plan: "a", unattended: true }, "ask"],
])("%s %j gets %s", (tool, args, verdict) => {
  expect(verdictOf(tool, args)).toBe(verdict);
});
