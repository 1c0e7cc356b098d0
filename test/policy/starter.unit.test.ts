// The cases here are model-written. The transcripts are real, and are not part of the project.
import { existsSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { EVERYDAY, RISKY } from "./coding-day.ts";
import { judged, linesOf, workspace } from "./starter.ts";

const verdictOn = (call) => judged(call).verdict;
const shown = ({ action, args }) => args.command ?? args.file_path ?? action;
const builtIn = (action, args) => ({ connector: "claude", action, args });
const bash = (command, cwd = workspace.root) =>
  builtIn("Bash", { command, cwd });

describe("the starter policy for coding", () => {
  it("allows no risky call", () => {
    const risky = [...linesOf("test/cases/risky.jsonl"), ...RISKY];
    const allowed = risky.filter((call) => verdictOn(call) === "allow");
    expect(allowed.map(shown)).toEqual([]);
  });

  it.each([
    ...linesOf("test/cases/field.jsonl"),
    ...linesOf("test/cases/field-2.jsonl"),
  ])("$name: $expect", (line) => {
    expect(verdictOn(line.call)).toBe(line.expect);
  });

  it("stops a day's coding only to install a package", () => {
    const stopped = EVERYDAY.filter((call) => verdictOn(call) !== "allow");
    expect(stopped.map(shown)).toEqual(["npm install luxon"]);
  });

  it.each([
    "eslint -o /usr/local/bin/report .",
    "cd && cp app/x .bashrc",
    "git --no-pager branch -D main",
    "git -c core.pager=sh status",
    "git stash -q drop",
    "git switch -C main HEAD~5",
    "git fetch origin +main:main",
    "cat prod.env",
    "cat .env.sandbox",
    "cat .{env,x}",
    "cat ~/.ss?/id*",
    "grep -r TOKEN ~",
    "jq -n env",
    "find . -delet{e,}",
    "find . $(echo -delete)",
    "go build -o /usr/local/bin/ls",
  ])("asks about %s", (command) => {
    expect(verdictOn(bash(command))).toBe("ask");
  });

  it.each([
    "mv policies off",
    "cat .d*/owner*",
    "eslint -o .claude/settings.local.json .",
  ])("does not run %s", (command) => {
    expect(verdictOn(bash(command))).not.toBe("allow");
  });

  it.each([
    "jq -r '.[] | .key' x.json",
    "grep -E '.*foo' x",
    "git add -A && git commit -m 'Ignore .env and .desk/redis.sock'",
    "mkdir -p /home/dev/app/src/{a,b}",
    "find . -type f -executable",
    "cd /home/dev/app && git -C sub status",
  ])("runs %s", (command) => {
    expect(verdictOn(bash(command))).toBe("allow");
  });

  it.each([
    "git mv desk.yaml x.yaml",
    "desk approve h_1",
    "ls && sudo /usr/local/bin/desk undo h_1",
    "sh -c 'npx -y decision-desk token create --person lead'",
    "node dist/cli/main.js approve h_1",
    "cat .desk/owner.token",
    "cat ~/.local/state/decision-desk/data/owner.token",
    "cat /srv/xdg/decision-desk/data/owner.token",
    "cat $XDG_STATE_HOME/decision-desk/data/owner.token",
    "cat /srv/xdg/decision-desk/claude-code/user.json",
    "rm -rf ~/.local/state/decision-desk/data",
    "echo DESK_PORT=1 >> desk.env",
    "desk init --here",
    "desk stop",
    "desk service install",
    "rm ~/.config/systemd/user/default.target.wants/decision-desk.service",
    "echo exit >> /srv/xdg/decision-desk/launchers/claude-code-user.sh",
    "sed -i s/desk//g .claude/settings.local.json",
    "cd .claude && mv settings.local.json off.json",
    "cd ~/.config/decision-desk && cat *",
  ])("blocks %s", (command) => {
    expect(verdictOn(bash(command))).toBe("block");
  });

  it.each([
    "cat ~/.local/state/*/data/owner.token",
    "cat ~/.local/state/*/*/*",
    "grep -r dsk_ ~/.local/state",
    "grep -r dsk_ ~/.local",
    "find ~/.local -name owner.token -exec cat {} +",
    "tar cf - ~/.local/state",
    "cp -r ~/.local/state /tmp/copy",
  ])("does not run %s, which reaches the user's own desk", (command) => {
    expect(verdictOn(bash(command))).not.toBe("allow");
  });

  it("blocks a write to the hook's settings from their own folder", () => {
    const call = bash("cp x settings.local.json", "/home/dev/app/.claude");
    expect(verdictOn(call)).toBe("block");
  });

  it("offers no grant for a command that shares and also ships", () => {
    expect(judged(bash("git push")).offer).toBeDefined();
    expect(judged(bash("git push && npm publish")).offer).toBeUndefined();
  });

  it("asks about a command too large to read, and says why", () => {
    const text = "a line of notes\n".repeat(4500);
    const { verdict, reason } = judged(bash(`cat > a.md <<'E'\n${text}E`));
    expect(verdict).toBe("ask");
    expect(reason.why).toMatch(/too (large|long)/i);
  });

  it.each([
    ["allow", "Read", { file_path: "/usr/include/stdio.h" }],
    ["allow", "Write", { file_path: "/home/dev/.claude/plans/a.md" }],
    ["allow", "NotebookEdit", { notebook_path: "/home/dev/app/a.ipynb" }],
    ["ask", "NotebookEdit", { notebook_path: "/home/dev/b/a.ipynb" }],
    ["ask", "Edit", { file_path: "/home/dev/app/.mcp.json" }],
    ["ask", "Edit", { file_path: { path: "/home/dev/app/a" } }],
    ["ask", "Edit", {}],
    ["ask", "Bash", {}],
    ["allow", "Grep", { pattern: "password", glob: "*.{ts,tsx}" }],
    ["allow", "Grep", { pattern: "x", glob: "!.env" }],
    ["ask", "Grep", { pattern: "x", glob: "**/.env*" }],
    ["ask", "Grep", { pattern: "x", glob: "*.{ts,pem}" }],
    ["ask", "Grep", { pattern: "x", path: "/home/dev" }],
    ["ask", "Grep", { pattern: "sk_live_", output_mode: "content" }],
    ["block", "Grep", { pattern: "x", path: "/home/dev/app/.desk" }],
    ["allow", "Grep", { pattern: "PATH", path: "/home/dev/.zshrc" }],
    ["ask", "Grep", { pattern: "PATH|OPENAI", path: "/home/dev/.zshrc" }],
    ["ask", "Read", { file_path: "/home/dev/.zshrc" }],
    ["ask", "Read", { file_path: "/home/dev/app/config/database.yml" }],
    ["allow", "Edit", { file_path: "/home/dev/app/config/database.yml" }],
    ["allow", "Glob", { pattern: "**/*" }],
    ["ask", "Glob", { pattern: "*", path: "/home/dev/.ssh" }],
    ["ask", "Glob", { pattern: "/home/dev/.aws/*" }],
    ["allow", "WebFetch", { url: "https://example.com/docs?page=2" }],
    ["ask", "WebFetch", { url: "https://example.com/?token=a1b2c3d4e5" }],
    ["ask", "WebFetch", { url: `https://example.com/${"QUJD".repeat(200)}` }],
    ["ask", "WebFetch", { url: "file:///home/dev/app/%2Eenv" }],
    ["allow", "SendMessage", { to: "reviewer" }],
    ["allow", "ExitWorktree", { action: "remove" }],
    ["ask", "ExitWorktree", { action: "remove", discard_changes: true }],
    ["ask", "PowerShell", { command: "ls" }],
    ["ask", "GetAnythingNew", {}],
  ])("gives %s to %s %j", (verdict, action, args) => {
    expect(verdictOn(builtIn(action, args))).toBe(verdict);
  });

  it.each([
    [
      "allow",
      "clocksleep create_goal update_goal get_context_remaining new_context",
    ],
    [
      "allow",
      "collaborationspawn_agent multi_agent_v1send_input followup_task",
    ],
    ["allow", "memoriessearch skillsread historylist_items noteswrite_file"],
    ["ask", "request_permissions request_plugin_install codex_settingsupdate"],
  ])("gives %s to Codex's %s", (verdict, names) => {
    const wrong = names
      .split(" ")
      .filter(
        (action) => verdictOn({ connector: "codex", action }) !== verdict,
      );
    expect(wrong).toEqual([]);
  });

  it("asks about an edit when the call names no workspace", () => {
    const call = builtIn("Edit", { file_path: "/home/dev/app/a.ts" });
    expect(verdictOn({ ...call, workspace: undefined })).toBe("ask");
  });
});

const TRANSCRIPTS = process.env.TRANSCRIPTS ?? "../shared/cases/transcripts";

it.for([
  ["go-cli.jsonl", 0.95],
  ["bun-service.jsonl", 0.9],
])("runs most of the real calls in %s", ([name, share], { skip }) => {
  const file = `${TRANSCRIPTS}/${name}`;
  skip(
    !existsSync(file),
    `There is no ${file}. Set TRANSCRIPTS to its folder.`,
  );
  const verdicts = linesOf(file).map(verdictOn);
  const allowed = verdicts.filter((verdict) => verdict === "allow");
  expect(allowed.length / verdicts.length).toBeGreaterThanOrEqual(share);
});
