// Finds a project's worktrees, and the hooks that are installed in them.

import { existsSync } from "node:fs";
import { join } from "node:path";
import type {
  Installation,
  Installer,
  Place,
} from "../../../adapters/agent/hooks/coding-agent.ts";
import { workspaceAt } from "../../../adapters/agent/workspace.ts";
import { realPath } from "../../../src/input/paths.ts";
import { textOrEmpty } from "../../../src/input/text-file.ts";
import { git } from "./git.ts";

/** A git repository with all its worktrees, or a single folder outside git. */
export interface Project {
  /** The same from every worktree: the main checkout, or the bare repository. */
  id: string;
  /** The folder that gets the hook's settings file: the main checkout, or else the first worktree. */
  root: string;
  /** The root folder of each worktree, the main checkout first. */
  worktrees: Place[];
  /** The folder that the project was found from. */
  here: Place;
}

const isCheckout = (folder: string) => existsSync(join(folder, ".git"));

export function projectAt(folder: string): Project {
  const { root: top, home } = workspaceAt(folder);
  if (top === home || !isCheckout(top))
    return {
      id: folder,
      root: folder,
      worktrees: [{ folder }],
      here: { folder },
    };
  const { output } = git(top, "worktree", "list", "--porcelain");
  const listed: string[] = output.match(/(?<=^worktree ).+/gm) ?? [];
  const id = listed[0] ?? top;
  const main = isCheckout(id) ? id : undefined;
  const tops = [...new Set([...listed.filter(isCheckout), top])];
  const worktrees = tops.map((one) => ({ folder: one, top: one, main }));
  return { id, root: tops[0] ?? top, worktrees, here: { folder, top, main } };
}

/** The hooks in these files. A file that several links lead to counts once. */
export function installationsIn(
  installer: Installer,
  files: string[],
): Installation[] {
  const userFile = realPath(installer.userFile());
  const realPaths = files.map(realPath);
  return files.flatMap((file, at) => {
    if (realPaths.indexOf(realPath(file)) < at) return [];
    const text = textOrEmpty(file);
    const isUsers = realPath(file) === userFile;
    const handlers = installer.handlersIn(text);
    return handlers.map((handler) => ({ file, text, isUsers, handler }));
  });
}

/** The hooks that the agent runs when it is started at `place`. */
export function installationsAt(installer: Installer, place: Place) {
  const files = [...installer.filesRead(place), installer.userFile()];
  return installationsIn(installer, files);
}

/** The folders, at any depth of any worktree, whose own settings file has the hook. */
export function placesWithHook(installer: Installer, project: Project) {
  const { projectFile } = installer;
  const search = [
    "ls-files",
    "-z",
    "--cached",
    "--others",
    "--exclude=node_modules",
  ];
  function subfoldersOf(worktree: Place): Place[] {
    if (!worktree.top) return [];
    return git(worktree.top, ...search, `:(glob)*/**/${projectFile}`)
      .output.split("\0")
      .filter((path) => path.endsWith(`/${projectFile}`))
      .map((path) => path.slice(0, -projectFile.length - 1))
      .map((path) => ({ ...worktree, folder: join(worktree.folder, path) }));
  }
  const hasHook = ({ folder }: Place) =>
    installationsIn(installer, [join(folder, projectFile)]).some(
      (hook) => !hook.isUsers,
    );
  return project.worktrees
    .flatMap((worktree) => [worktree, ...subfoldersOf(worktree)])
    .filter(hasHook);
}
