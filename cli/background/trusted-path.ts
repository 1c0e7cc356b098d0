import { existsSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, isAbsolute, join, sep } from "node:path";
import { workspaceAt } from "../../adapters/agent/workspace.ts";

const SYSTEM_FOLDERS = [
  "/opt/homebrew/bin",
  "/usr/local/bin",
  "/usr/bin",
  "/bin",
];

export const realIfThere = (path: string) =>
  existsSync(path) ? realpathSync(path) : path;

function isWithin(path: string, folder: string): boolean {
  return join(realIfThere(path), sep).startsWith(
    join(realIfThere(folder), sep),
  );
}

/** The PATH of the person who installs, without the folders that a project can write. */
export function trustedPath(): string {
  const { root } = workspaceAt(process.cwd());
  const isProject = !isWithin(homedir(), root);
  const folders = (process.env.PATH ?? "")
    .split(delimiter)
    .filter((folder) => isAbsolute(folder))
    .filter((folder) => !folder.split(sep).includes("node_modules"))
    .filter((folder) => !(isProject && isWithin(folder, root)));
  return [...new Set([...folders, ...SYSTEM_FOLDERS])].join(delimiter);
}
