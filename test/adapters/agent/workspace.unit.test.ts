import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterAll, afterEach, beforeEach, expect, it, vi } from "vitest";
import { claudeCode } from "../../../adapters/agent/hooks/claude-code/index.ts";
import {
  withRepository,
  workspaceAt,
} from "../../../adapters/agent/workspace.ts";

const home = mkdtempSync(join(tmpdir(), "workspace-"));
const at = (path) => join(home, path);
const FILES = {
  ".git/HEAD": "ref: refs/heads/dotfiles\n",
  "app/.git/HEAD": "ref: refs/heads/feature/cart\r\n",
  "app/.git/worktrees/fix/HEAD": "ref: refs/heads/fix\n",
  "app/.git/worktrees/fix/commondir": "../..\n",
  "app/.git/worktrees/fix/gitdir": `${at("app-fix/.git")}\n`,
  "app/.git/worktrees/claimed/gitdir": `${at("other/.git")}\n`,
  "app/.git/worktrees/cache/gitdir": `${at(".cache/.git")}\n`,
  ".cache/.git": `gitdir: ${at("app/.git/worktrees/cache")}\n`,
  ".git/worktrees/dots/gitdir": `${at("dots/.git")}\n`,
  "dots/.git": `gitdir: ${at(".git/worktrees/dots")}\n`,
  "pretender/.git": `gitdir: ${at("app/.git/worktrees/fix")}\n`,
  "app/.git/config": `[remote "origin"]
    url = https://dev:made-up@example.com/acme/shop.git?token=made-up # ours
  [Remote "Fork"] URL = "git@example.com:dev/shop.git"
  [remote "both"]
    url = https://example.com/read.git
    pushurl = ssh://git:made-up@example.com/one.git
    pushurl = /srv/two.git
  [branch "fix"]
    remote = origin
    pushRemote = Fork`,
  "other/.git/config": `[remote "origin"]
    url = https://example.com/acme/other.git
  [url "https://elsewhere.example/"]
    pushInsteadOf = https://example.com/`,
  "app/.git/modules/lib/HEAD": "ref: refs/heads/lib-work\n",
  "app/lib/.git": "gitdir: ../.git/modules/lib\n",
  "app-fix/.git": `gitdir: ${at("app/.git/worktrees/fix")}\n`,
  "other/.git/HEAD": "ref: refs/heads/main\n",
  "detached/.git/HEAD": `${"a".repeat(40)}\n`,
  "reftable/.git/HEAD": "ref: refs/heads/.invalid\n",
  "pruned/.git": "gitdir: /no/such/folder\n",
};
for (const [name, text] of Object.entries(FILES)) {
  mkdirSync(dirname(at(name)), { recursive: true });
  writeFileSync(at(name), text);
}

beforeEach(() => {
  vi.stubEnv("HOME", home);
  vi.stubEnv("GIT_DIR", undefined);
});
afterEach(() => vi.unstubAllEnvs());
afterAll(() => rmSync(home, { recursive: true }));

it.each([
  ["a checkout", "app", "app", "app", "feature/cart"],
  ["a folder inside it", "app/web/src", "app/web", "app", "feature/cart"],
  ["a linked worktree", "app-fix", "app-fix", "app-fix", "fix"],
  ["a move to the project's worktree", "app-fix/src", "app", "app-fix", "fix"],
  ["a cd into another checkout", "other", "app", "app", undefined],
  ["a cd into a submodule", "app/lib", "app", "app", undefined],
  ["a cd to the home folder", "", "app", "app", undefined],
  ["a detached HEAD", "detached", "detached", "detached", undefined],
  ["a reftable", "reftable", "reftable", "reftable", undefined],
  ["a pruned worktree", "pruned", "pruned", "pruned", undefined],
  ["no checkout, below one of dotfiles", "notes", "notes", "notes", undefined],
])("finds the workspace for %s", (_, cwd, project, root, branch) => {
  expect(workspaceAt(at(cwd), at(project))).toEqual({
    root: at(root),
    home,
    branch,
  });
});

it("names no branch where GIT_DIR points git elsewhere", () => {
  vi.stubEnv("GIT_DIR", at("other/.git"));
  expect(workspaceAt(at("app")).branch).toBeUndefined();
});

it("the hook takes it from the process, and not from the tool's input", () => {
  vi.stubEnv("CLAUDE_PROJECT_DIR", at("app"));
  const { call } = claudeCode.stepOf(
    {
      hook_event_name: "PreToolUse",
      cwd: at("other"),
      tool_name: "Write",
      tool_input: { file_path: "/etc/x", workspace: { root: "/" } },
    },
    {},
  );
  expect(call.workspace).toEqual({ root: at("app"), home });
});

const described = (folder) => withRepository(workspaceAt(at(folder)));

it("gives every worktree the same repository, and only the worktrees that point back", () => {
  expect(described("app")).toMatchObject({
    repository: at("app"),
    worktrees: [at("app-fix")],
  });
  expect(described("app-fix")).toMatchObject({
    repository: at("app"),
    worktrees: [at("app")],
  });
  expect(described("pretender").repository).toBeUndefined();
});

it("never takes the home folder for a worktree", () => {
  expect(described("dots").repository).toBe(at(".git"));
  expect(described("dots").worktrees).toBeUndefined();
});

it("gives the push address of each remote, without credentials", () => {
  expect(described("app").remotes).toEqual({
    origin: "https://example.com/acme/shop.git",
    Fork: "git@example.com:dev/shop.git",
    both: "ssh://git@example.com/one.git /srv/two.git",
  });
  expect(described("app").push_remote).toBe("origin");
  expect(described("app-fix").push_remote).toBe("Fork");
});

it("gives no address that the repository's settings rewrite", () => {
  expect(described("other").remotes).toBeUndefined();
});
