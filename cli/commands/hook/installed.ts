// Finds the hooks that are in place.
import { join } from "node:path";
import type {
  Installation,
  Installer,
  Place,
} from "../../../adapters/agent/hooks/coding-agent.ts";
import { textOf } from "../../../adapters/agent/hooks/hooks-file.ts";
import { git } from "./git.ts";
import { type Project, topsOf } from "./project.ts";
import { realPath } from "./settings-file.ts";

/** One for each hook in these files, however many links lead to it. */
export function installationsIn(
  installer: Installer,
  files: string[],
): Installation[] {
  const usersFile = realPath(installer.userFile());
  const reals = files.map(realPath);
  return files.flatMap((file, at) => {
    const real = realPath(file);
    if (reals.indexOf(real) < at) return [];
    const text = textOf(file);
    const isUsers = real === usersFile;
    const gates = installer.gatesIn(text);
    return gates.map((gate) => ({ file, text, isUsers, gate }));
  });
}

/** The hooks that the agent runs when it is started there. */
export function installationsAt(installer: Installer, place: Place) {
  const files = [...installer.filesRead(place), installer.userFile()];
  return installationsIn(installer, files);
}

/** The folders of a project whose own file has the hook, at any depth of any worktree. */
export function placesWithHook(installer: Installer, project: Project) {
  const { FILE } = installer;
  const search = ["-z", "--cached", "--others", "--exclude=node_modules"];
  const below = ({ top }: Place) =>
    (top ? git(top, "ls-files", ...search, `:(glob)*/**/${FILE}`).output : "")
      .split("\0")
      .filter((path) => path.endsWith(`/${FILE}`))
      .map((path) => path.slice(0, -FILE.length - 1));
  return topsOf(project)
    .flatMap((top) => [
      top,
      ...below(top).map((path) => ({ ...top, folder: join(top.folder, path) })),
    ])
    .filter(({ folder }) =>
      installationsIn(installer, [join(folder, FILE)]).some(
        ({ isUsers }) => !isUsers,
      ),
    );
}
