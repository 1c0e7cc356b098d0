// Copies a project's hook to the folders in which the agent would not find it.

import { lstatSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, resolve, sep } from "node:path";
import type {
  CodingAgent,
  Installation,
  Installer,
  Place,
} from "../../../adapters/agent/hooks/coding-agent.ts";
import { settingAt } from "../../../adapters/agent/hooks/hooks-file.ts";
import { withSettings } from "../../../adapters/agent/hooks/json-edits.ts";
import { SANDBOX_MARKER } from "../../../adapters/agent/sandbox/confine.ts";
import { repositoryAt } from "../../../adapters/agent/sandbox/repository.ts";
import { realPath } from "../../../src/input/paths.ts";
import { textOrEmpty } from "../../../src/input/text-file.ts";
import { messageOf, Refusal } from "../../../src/refusal.ts";
import { hookCommand } from "./credentials.ts";
import { excludeFromGit, git } from "./git.ts";
import {
  installationsAt,
  installationsIn,
  type Project,
  projectAt,
} from "./project.ts";
import type { Scope } from "./scope.ts";
import { prepareForToken, textToEdit, writeSettings } from "./settings-file.ts";

const SHEBANG = "#!/bin/sh\n";
const markerOf = (agent: CodingAgent) => `# Decision Desk: ${agent.name}`;

function copyTo(installer: Installer, source: Installation, folder: string) {
  const file = join(folder, installer.projectFile);
  // A branch could have turned this path into a link to any of the user's files.
  if (!realPath(file).startsWith(realPath(folder) + sep))
    throw new Refusal("conflict", `${file} is a link to another folder.`);
  const copy = installer.withCopy(file, textToEdit(file), source.text);
  const isHttp = "url" in source.handler;
  if (isHttp) prepareForToken(file);
  const { requiredSettings, runnerSetting } = installer;
  const key = runnerSetting?.key;
  const runner = key && settingAt(source.text, key);
  const settings = {
    ...requiredSettings,
    ...(key && runner ? { [key]: runner } : {}),
  };
  writeSettings(file, withSettings(copy, settings), isHttp);
  return excludeFromGit(file);
}

/** Copies the hook to the places that have none. A failure becomes a note, and does not stop the other copies. */
function copyWhereMissing(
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

/**
 * Copies a new hook to each worktree and subfolder that needs it, and has git do so for future worktrees.
 * Returns notes for the user.
 */
export function copyAcrossProject(scope: Scope, hook: Installation): string[] {
  const { installer, project, places } = scope;
  if (!project) return [];
  return [
    ...excludeFromGit(hook.file),
    ...copyWhereMissing(installer, hook, [
      ...project.worktrees,
      ...places,
      project.here,
    ]),
    ...(needsGitHook(installer, project) ? addGitHook(scope, project) : []),
  ];
}

/** `--cover-worktree`, which git's post-checkout hook runs in a new worktree, and the sandbox after a command that added one. */
export async function coverWorktree(agent: CodingAgent): Promise<string[]> {
  const installer = await agent.installer();
  const project = projectAt(process.cwd());
  const files = project.worktrees.map((one) =>
    join(one.folder, installer.projectFile),
  );
  const [source] = installationsIn(installer, files);
  // Git also lists a folder that a sandboxed command has only claimed to be a worktree.
  const real = repositoryAt(realPath(project.root))?.worktrees ?? [];
  const places = project.worktrees.filter(({ folder }) =>
    real.includes(realPath(folder)),
  );
  return source
    ? copyWhereMissing(installer, source, [project.here, ...places])
    : [];
}

/** Whether the agent would miss the main checkout's hook in a worktree that is created later. */
export function needsGitHook(installer: Installer, { here }: Project): boolean {
  const { top, main } = here;
  if (!top) return false;
  if (!main) return true;
  // This folder does not exist. It stands in for that worktree.
  const later = join(main, ".git", "new-worktree");
  const read = installer.filesRead({ folder: later, top: later, main });
  return !read.includes(join(main, installer.projectFile));
}

/** Reads git's post-checkout hook. It is editable if git really runs it, and it is an executable shell script. */
function postCheckout({ here: { folder } }: Project) {
  const locate = (...args: string[]) =>
    resolve(folder, git(folder, "rev-parse", ...args).output);
  const file = join(locate("--git-common-dir"), "hooks", "post-checkout");
  const stats = lstatSync(file, { throwIfNoEntry: false });
  const text = stats ? textOrEmpty(file) : SHEBANG;
  const isEditable =
    locate("--git-path", "hooks") === dirname(file) &&
    /^#!.*\b(ba|da|z)?sh\b.*\n/.test(text) &&
    // Text that is not UTF-8 would be corrupted by writing it back.
    !text.includes("\uFFFD") &&
    (!stats || (stats.isFile() && (stats.mode & 0o100) !== 0));
  return { file, text, isEditable };
}

export function hasGitHook(agent: CodingAgent, project: Project): boolean {
  const { text, isEditable } = postCheckout(project);
  return isEditable && text.includes(markerOf(agent));
}

export function removeGitHook(agent: CodingAgent, project: Project): void {
  if (!project.here.top) return;
  const { file, text } = postCheckout(project);
  const lines = text.split("\n");
  const rest = lines
    .filter((line) => !line.endsWith(markerOf(agent)))
    .join("\n");
  if (rest === text) return;
  if (rest === SHEBANG) rmSync(file);
  else writeFileSync(file, rest);
}

function addGitHook({ agent, credentials }: Scope, project: Project): string[] {
  removeGitHook(agent, project);
  const { file, text, isEditable } = postCheckout(project);
  if (!isEditable) {
    return [
      `Git's post-checkout hook belongs to another tool, so a new worktree is not gated until you install again in it. With --user, every worktree is.`,
    ];
  }
  const command = hookCommand(agent, credentials, ["--cover-worktree"]);
  // The previous commit, $1, is all zeros in a new worktree. The line goes first, as the script may exit early.
  // The launcher cannot be read in the sandbox, whose runner covers the worktree afterwards.
  const line = `case "$1" in *[!0]*) ;; *) [ "$${SANDBOX_MARKER}" ] || ${command} </dev/null || true ;; esac ${markerOf(agent)}`;
  const [shebang, ...rest] = text.split("\n");
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, [shebang, line, ...rest].join("\n"), { mode: 0o755 });
  return [];
}
