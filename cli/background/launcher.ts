// The script through which a hook or a service runs `desk`. It finds Node.js and the program
// again after an upgrade, so the command that names it never has to change.

import { existsSync, rmSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, dirname, isAbsolute, join, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { workspaceAt } from "../../adapters/agent/workspace.ts";
import { writePrivately } from "../../src/config/private-file.ts";
import { userFolder } from "../../src/config/user-folder.ts";
import { isWithin, realPath } from "../../src/input/paths.ts";
import { shellQuoted } from "../../src/text/shell-quote.ts";

export const PROGRAM = fileURLToPath(new URL("../desk.cjs", import.meta.url));
const GLOBAL_PROGRAM = "../lib/node_modules/decision-desk/dist/cli/desk.cjs";

const OLDEST_NODE = "20.20";
/** Prints the real binary's path, since a version manager's shim would obey a project's settings. */
const PRINT_IF_RECENT = `process.versions.node.localeCompare("${OLDEST_NODE}", "en", { numeric: true }) < 0 ? "" : process.execPath`;

const SYSTEM_FOLDERS = [
  "/opt/homebrew/bin",
  "/usr/local/bin",
  "/usr/bin",
  "/bin",
];

function isReallyIn(path: string, folder: string): boolean {
  return isWithin(realPath(path), realPath(folder));
}

/** The current PATH, without the folders that a project, and so its agent, can write to. */
export function trustedPath(): string {
  const { root } = workspaceAt(process.cwd());
  const isProject = !isReallyIn(homedir(), root);
  const folders = (process.env.PATH ?? "")
    .split(delimiter)
    .filter((folder) => isAbsolute(folder))
    .filter((folder) => !folder.split(sep).includes("node_modules"))
    .filter((folder) => !(isProject && isReallyIn(folder, root)));
  return [...new Set([...folders, ...SYSTEM_FOLDERS])].join(delimiter);
}

export function launcherFile(name: string): string {
  return join(userFolder("config"), "launchers", `${name}.sh`);
}

/** Prefers Homebrew's stable link, because an upgrade may leave the old binary without its libraries. */
function stableNodePath(): string {
  const link = process.execPath.replace(/\/Cellar\/([^/]+)\/[^/]+/, "/opt/$1");
  return existsSync(link) ? link : process.execPath;
}

/** A shell pattern for the same file under any version, as nvm, asdf, fnm and Volta lay them out. */
function underAnyVersion(path: string): string[] {
  const [, before, after] = /^(.*\D)\d+\.\d+\.\d+[^/]*(\/.*)$/.exec(path) ?? [];
  if (!before || !after) return [];
  return [`${shellQuoted(before)}*${shellQuoted(after)}`];
}

function script(variables: Record<string, string>): string {
  const path = trustedPath();
  const inPath = (file: string) =>
    path.split(delimiter).map((folder) => shellQuoted(join(folder, file)));
  const nodes = [...underAnyVersion(process.execPath), ...inPath("node")];
  const programs = [
    ...underAnyVersion(join(dirname(process.execPath), GLOBAL_PROGRAM)),
    ...inPath(GLOBAL_PROGRAM),
  ];
  const exports = Object.entries(variables).map(
    ([name, value]) => `export ${name}=${shellQuoted(value)}\n`,
  );
  return `# Written by Decision Desk, which replaces any change.
# The caller's PATH is never searched, since a project can put its own node there.
node=${shellQuoted(stableNodePath())}
desk=${shellQuoted(PROGRAM)}
unset NODE_OPTIONS
${exports.join("")}
fail() {
  echo "Decision Desk: $1" >&2
  exit 2
}

find_node() {
  for candidate in ${nodes.join(" ")}; do
    [ -x "$candidate" ] || continue
    node=$(cd / && /usr/bin/env -i HOME=${shellQuoted(homedir())} PATH=${shellQuoted(path)} \\
      /bin/sh -c 'exec "$@"' sh "$candidate" -p ${shellQuoted(PRINT_IF_RECENT)} </dev/null 2>/dev/null)
    [ -x "$node" ] || continue
    command -p ln -sf "$node" "$0.node" 2>/dev/null
    return
  done
  fail "Node.js has moved, and no version from ${OLDEST_NODE} on was found. Install one, then install the hook or the service again."
}

find_desk() {
  for candidate in ${programs.join(" ")}; do
    [ -f "$candidate" ] || continue
    if [ ! -f "$desk" ] || [ "$candidate" -nt "$desk" ]; then desk=$candidate; fi
  done
  [ -f "$desk" ] || fail "$desk is gone. If it went with an old Node.js, install the package again with npm install --global. If you moved it, install the hook or the service again."
}

[ -x "$node" ] || node=$0.node
[ -x "$node" ] || find_node
[ -f "$desk" ] || find_desk
exec "$node" "$desk" "$@"
`;
}

/** `variables` are set for the program. Only its owner can read the file, so they may be secrets. */
export function writeLauncher(
  file: string,
  variables: Record<string, string> = {},
): void {
  writePrivately(file, script(variables));
  rmSync(`${file}.node`, { force: true });
}

export function removeLauncher(file: string): void {
  rmSync(file, { force: true });
  rmSync(`${file}.node`, { force: true });
}
