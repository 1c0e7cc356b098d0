// Copies a project's hook to the folders in which the agent would not find it.
import {
  existsSync,
  lstatSync,
  mkdirSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { dirname, join, resolve, sep } from "node:path";
import type {
  CodingAgent,
  Installation,
  Installer,
  Place,
} from "../../../adapters/agent/hooks/coding-agent.ts";
import {
  textOf,
  withSettings,
} from "../../../adapters/agent/hooks/hooks-file.ts";
import { messageOf, Refusal } from "../../../src/refusal.ts";
import { git, isTracked, keepFromGit, wouldBeCommitted } from "./git.ts";
import { installationsAt, installationsIn } from "./installed.ts";
import { type Project, projectAt, topsOf } from "./project.ts";
import { realPath, textToEdit, writeSettings } from "./settings-file.ts";

function tokenWouldLeak(file: string, how: string): Refusal {
  return new Refusal(
    "conflict",
    `An HTTP hook would put its token in ${realPath(file)}, which git ${how}, or install without --http.`,
  );
}

export function refuseTokenIfTracked(file: string): void {
  if (isTracked(file))
    throw tokenWouldLeak(file, "tracks. Untrack it with `git rm --cached`");
}

/** Has git ignore the file before the token is in it. */
export function prepareForToken(file: string): void {
  refuseTokenIfTracked(file);
  const isNew = !existsSync(file);
  if (isNew) writeSettings(file, "", true);
  keepFromGit(file);
  if (!wouldBeCommitted(file)) return;
  if (isNew) rmSync(realPath(file));
  throw tokenWouldLeak(file, "would commit. Take its `!` out of .gitignore");
}

function copyTo(installer: Installer, source: Installation, folder: string) {
  const file = join(folder, installer.FILE);
  // A branch can make that path a link to any file of the user's.
  if (!realPath(file).startsWith(realPath(folder) + sep))
    throw new Refusal("conflict", `${file} is a link to another folder.`);
  const copy = installer.withCopy(file, textToEdit(file), source.text);
  const isHttp = "url" in source.gate;
  if (isHttp) prepareForToken(file);
  writeSettings(file, withSettings(copy, installer.SETTINGS), isHttp);
  return keepFromGit(file);
}

/** Returns notes. A folder at fault does not keep the hook from the others. */
export function cover(
  installer: Installer,
  source: Installation,
  places: Place[],
): string[] {
  return places.flatMap((place) => {
    try {
      if (installationsAt(installer, place).length > 0) return [];
      return copyTo(installer, source, place.folder);
    } catch (error) {
      return [`Nothing is gated in ${place.folder}: ${messageOf(error)}`];
    }
  });
}

/** What git's post-checkout hook runs in a new worktree. */
export async function coverWorktree(agent: CodingAgent): Promise<string[]> {
  const installer = await agent.installer();
  const project = projectAt(process.cwd());
  const files = topsOf(project).map((one) => join(one.folder, installer.FILE));
  const [source] = installationsIn(installer, files);
  return source ? cover(installer, source, [project.here]) : [];
}

/** Whether the agent would miss the main checkout's hook in a worktree that is made later. */
export function needsGitHook(installer: Installer, { here }: Project): boolean {
  const { top, main } = here;
  if (!top) return false;
  if (!main) return true;
  const later = join(main, ".git", "new-worktree");
  const read = installer.filesRead({ folder: later, top: later, main });
  return !read.includes(join(main, installer.FILE));
}

const SHEBANG = "#!/bin/sh\n";
const markOf = (agent: CodingAgent) => `# Decision Desk: ${agent.name}`;

/** Git's post-checkout hook, and whether it is this clone's own and one that takes a line of shell. */
function postCheckout({ here: { folder } }: Project) {
  const locate = (...args: string[]) =>
    resolve(folder, git(folder, "rev-parse", ...args).output);
  const file = join(locate("--git-common-dir"), "hooks", "post-checkout");
  const stats = lstatSync(file, { throwIfNoEntry: false });
  const text = stats ? textOf(file) : SHEBANG;
  const isEditable =
    locate("--git-path", "hooks") === dirname(file) &&
    /^#!.*\b(ba|da|z)?sh\b.*\n/.test(text) &&
    !text.includes("\uFFFD") &&
    (!stats || (stats.isFile() && (stats.mode & 0o100) !== 0));
  return { file, text, isEditable };
}

export function hasGitHook(agent: CodingAgent, project: Project): boolean {
  const { text, isEditable } = postCheckout(project);
  return isEditable && text.includes(markOf(agent));
}

export function removeGitHook(agent: CodingAgent, project: Project): void {
  if (!project.here.top) return;
  const { file, text } = postCheckout(project);
  const lines = text.split("\n");
  const rest = lines.filter((line) => !line.endsWith(markOf(agent))).join("\n");
  if (rest === text) return;
  if (rest === SHEBANG) rmSync(file);
  else writeFileSync(file, rest);
}

/** Returns notes. */
export function addGitHook(
  agent: CodingAgent,
  project: Project,
  command: string,
): string[] {
  removeGitHook(agent, project);
  const { file, text, isEditable } = postCheckout(project);
  if (!isEditable) {
    return [
      `Git's post-checkout hook is another tool's, so a new worktree is not gated until you install again in it. With --user, every worktree is.`,
    ];
  }
  // The previous commit is all zeros in a new worktree. The line goes first, as the script may exit early.
  const line = `case "$1" in *[!0]*) ;; *) ${command} --cover-worktree </dev/null || true ;; esac ${markOf(agent)}`;
  const [shebang, ...rest] = text.split("\n");
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, [shebang, line, ...rest].join("\n"), { mode: 0o755 });
  return [];
}
