// Reads from git what a held push would send. This runs outside the sandbox, so it uses only git's
// plumbing, which starts no program that a repository's settings name.
import type { Push, Workspace } from "../../src/calls/call.ts";
import { MAX_LISTED } from "../../src/calls/call.ts";
import type { PlannedPush } from "../../src/calls/plan.ts";
import { shorten } from "../../src/text/shorten.ts";
import { SECOND } from "../../src/time/duration.ts";
import { attempt, MEGABYTE } from "./checkpoints/files.ts";
import { gitProgram } from "./checkpoints/git.ts";

const MAX_DESCRIBED = 5;
const MAX_TEXT = 1000;
const EVERY_REF = ["HEAD", "--branches", "--tags"];
/** With one of these, a `git push` that names no branch may send others than the current one. */
const SENDS_OTHERS =
  /^(?:push\.default matching|remote\..+\.(?:push|mirror)\b)/m;

/** What an approval is tied to: a command that prints the commits to be pushed, and what it printed for the card. */
export interface Pin {
  words: string[];
  commits: string;
  /** The line itself commits before it pushes, so this can hold only as the line starts. */
  isForStart: boolean;
}

/** The words that start git in a folder, with none of the agent's variables. */
function gitIn(folder: string, { root, home }: Workspace): string[] {
  return [
    ...["/usr/bin/env", "-i", `HOME=${home ?? ""}`],
    // A partial clone would fetch a missing object, through whatever program its settings name.
    ...["GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL="],
    // These could show another history than the one that is sent.
    ...["GIT_NO_REPLACE_OBJECTS=1", "GIT_GRAFT_FILE=/nonexistent"],
    attempt(() => gitProgram(root)) ?? "git",
    ...["--no-pager", "-C", folder],
    ...["-c", "core.fsmonitor=false", "-c", "core.hooksPath=/dev/null"],
  ];
}

/** Undefined if the program fails. */
function outputOf([program = "", ...args]: string[]): string | undefined {
  const { spawnSync } = process.getBuiltinModule("node:child_process");
  const limits = { timeout: 5 * SECOND, maxBuffer: 16 * MEGABYTE };
  const options = { ...limits, input: "", encoding: "utf8" } as const;
  const result = attempt(() => spawnSync(program, args, options));
  return result?.status === 0 ? result.stdout.replace(/\n+$/, "") : undefined;
}

type Git = (...args: string[]) => string | undefined;

function filesChanged(git: Git, base: string | undefined, commit: string) {
  const from = base ?? git("hash-object", "-t", "tree", "--stdin") ?? "";
  const plain = ["--no-ext-diff", "--no-textconv", "--no-renames"];
  const listing = git(
    "diff-tree",
    "-r",
    "-z",
    "--numstat",
    ...plain,
    from,
    commit,
  );
  if (listing === undefined) return undefined;
  const files = [...listing.matchAll(/(\S+)\t(\S+)\t([^\0]*)\0/g)]
    .map(([, added, removed, path = ""]) => ({
      path: shorten(path, MAX_TEXT),
      added: Number(added) || 0,
      removed: Number(removed) || 0,
    }))
    .sort((a, b) => b.added + b.removed - (a.added + a.removed));
  return {
    files: files.length,
    added: files.reduce((sum, one) => sum + one.added, 0),
    removed: files.reduce((sum, one) => sum + one.removed, 0),
    largest: files.slice(0, MAX_LISTED),
  };
}

/** Compares with the remote as it was last fetched. For a new branch, whatever it has on any branch is not new. */
function commitsSent(git: Git, commit: string, remote = "", branch = "") {
  const theirs = git(
    "show-ref",
    "--verify",
    "-s",
    `refs/remotes/${remote}/${branch}`,
  );
  const range = [commit, "--not", theirs ?? `--remotes=${remote}/*`];
  const count = git("rev-list", "--count", ...range, "--");
  if (count === undefined) return {};
  const format = [`--max-count=${MAX_LISTED}`, "--format=>%s"];
  const subjects = (git("rev-list", ...format, ...range, "--") ?? "")
    .split("\n")
    .filter((line) => line.startsWith(">"))
    .map((line) => shorten(line.slice(1), MAX_TEXT));
  const base = theirs
    ? git("merge-base", theirs, commit)
    : /^-(\w+)/m.exec(git("rev-list", "--boundary", ...range, "--") ?? "")?.[1];
  const behind =
    theirs && git("rev-list", "--count", theirs, "--not", commit, "--");
  return {
    count: Number(count),
    subjects,
    behind: Number(behind) || undefined,
    stat: count === "0" ? undefined : filesChanged(git, base, commit),
  };
}

function readPush(
  planned: PlannedPush,
  workspace: Workspace,
  isDescribed: boolean,
) {
  const { cwd, branch, after, isDefault } = planned;
  const start = gitIn(cwd ?? workspace.root, workspace);
  const git: Git = (...args) => outputOf([...start, ...args]);
  const settings = isDefault && git("config", "--get-regexp", "^(push|remote)");
  const isOne = cwd && !SENDS_OTHERS.test(settings || "");
  const source = isOne ? planned.source : undefined;
  // A branch that the line has yet to make will start from HEAD.
  const revisions = source ? [...(after ? ["HEAD"] : []), source] : EVERY_REF;
  const words = [...start, "rev-parse", "--revs-only", ...revisions];
  const commits = outputOf(words) ?? "";
  const commit = source && commits.split("\n").at(-1);
  const remote = planned.remote ?? workspace.push_remote ?? "origin";
  const { hash } = process.getBuiltinModule("node:crypto");
  const push: Push = {
    pin: hash("sha256", commits).slice(0, 32),
    branch: branch && shorten(branch, MAX_TEXT),
    after,
    commit: commit || undefined,
    ...(commit && isDescribed && commitsSent(git, commit, remote, branch)),
  };
  return { push, pin: { words, commits, isForStart: after !== undefined } };
}

export function readPushes(planned: PlannedPush[], workspace: Workspace) {
  const all = planned.map((one, at) =>
    readPush(one, workspace, at < MAX_DESCRIBED),
  );
  return {
    pushes: all.map(({ push }) => push),
    pins: all.map(({ pin }) => pin),
  };
}

/** Whether git would send a tag, or follow its settings to another branch than the one that is named. */
function isDiverted(planned: PlannedPush, workspace: Workspace): boolean {
  const { cwd, source, branch, isDefault } = planned;
  if (!cwd || !source) return false;
  const git: Git = (...args) => outputOf([...gitIn(cwd, workspace), ...args]);
  if (git("show-ref", "--verify", `refs/tags/${source}`)) return true;
  const settings = git("config", "--get-regexp", "^(push|remote)\\.") ?? "";
  if (isDefault && SENDS_OTHERS.test(settings)) return true;
  // Git maps a branch that is named by itself, as it does the current one.
  if (!isDefault && source !== branch) return false;
  if (/^remote\..+\.push /m.test(settings)) return true;
  if (!/^push\.default (?:upstream|tracking)$/m.test(settings)) return false;
  const upstream = git("config", `branch.${branch}.merge`);
  return upstream !== undefined && upstream !== `refs/heads/${branch}`;
}

export function divertedPushes(planned: PlannedPush[], workspace: Workspace) {
  const names = planned.flatMap((one) =>
    one.branch && isDiverted(one, workspace) ? one.branch : [],
  );
  return names.length > 0 ? names : undefined;
}

export const isUnchanged = ({ words, commits }: Pin) =>
  (outputOf(words) ?? "") === commits;
