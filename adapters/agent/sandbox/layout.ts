// Decides what a command may write, what it may only read, and what it cannot see.

import type { Level, SandboxRules } from "../../../src/calls/plan.ts";
import { userFolder } from "../../../src/config/user-folder.ts";
import { entryAt, isWithin, realPath } from "../../../src/input/paths.ts";
import { Refusal } from "../../../src/refusal.ts";
import { foldersUp } from "../workspace.ts";
import {
  credentialFiles,
  credentialVariables,
  filteredCopy,
  listeningSockets,
  sshSettings,
} from "./credentials.ts";
import {
  entriesIn,
  expand,
  findProgram,
  foldersOnPath,
  sandboxFolder,
} from "./paths.ts";
import type { Repository } from "./repository.ts";

const fs = process.getBuiltinModule("node:fs");
const { basename, dirname, join } = process.getBuiltinModule("node:path");

/** A rule holds for all that is below its path, up to the next rule. */
export type Access = "write" | "read" | "hide" | { copy: string };

export interface Layout {
  /** By real path. */
  access: Map<string, Access>;
  /** Guarded paths that no mount can protect, since they do not exist. */
  absent: string[];
  /** Guarded paths that are links, with their targets. A mount protects only the target. */
  links: [path: string, target: string][];
  removedVariables: string[];
  hidesCredentials: boolean;
  session?: string;
}

/** Where a command runs. All paths are real. */
export interface Site {
  home: string;
  root: string;
  /** The folder that the agent was started in. */
  project: string;
  repository?: Repository;
  /** The folders that a grant lets the agent work in, as if each were the workspace. */
  granted?: { root: string; repository?: Repository }[];
  /** The agent's id for its session. */
  session?: string;
  /** The desk's own program. */
  packageFolder: string;
  /** The folders of the agent's own notes that the command changes. */
  notes: string[];
  /** The user has told the agent to change nothing. */
  isReadOnly?: boolean;
}

export function accessAt({ access }: Pick<Layout, "access">, path: string) {
  for (let end = path.length; end > 0; end = path.lastIndexOf("/", end - 1)) {
    const found = access.get(path.slice(0, end));
    if (found) return found;
  }
  return access.get("/") ?? "read";
}

const exists = (path: string) => fs.existsSync(path);

function setAll(layout: Layout, paths: string[], access: Access): void {
  for (const path of paths.filter(exists))
    layout.access.set(realPath(path), access);
}

/** Makes the paths read-only, if the command could otherwise write them. */
function guard(layout: Layout, paths: string[]): void {
  const isWritable = (path: string) => accessAt(layout, path) === "write";
  const realFolders = new Map<string, string>();
  for (const given of new Set(paths)) {
    const entry = entryAt(given);
    const folder = dirname(given);
    const real = realFolders.get(folder) ?? realPath(folder);
    realFolders.set(folder, real);
    const path = real === folder ? given : join(real, basename(given));
    const target = entry?.isSymbolicLink() ? realPath(path) : path;
    if (target !== path && isWritable(path))
      layout.links.push([path, fs.readlinkSync(path)]);
    if (!isWritable(target)) continue;
    if (entry && exists(target)) layout.access.set(target, "read");
    else layout.absent.push(target);
  }
}

const workspacesOf = ({ root, repository, granted = [] }: Site) => [
  ...new Set([
    root,
    ...(repository?.worktrees ?? []),
    ...granted.map((one) => one.root),
  ]),
];

const repositoriesOf = (site: Site) =>
  [site, ...(site.granted ?? [])].flatMap((one) => one.repository ?? []);

function createCaches({ caches }: SandboxRules, home: string): string[] {
  return Object.entries(caches).flatMap(([program, rules]) => {
    const paths = expand(rules, home);
    if (paths.every(exists) || !findProgram(program, foldersOnPath()))
      return paths;
    try {
      for (const path of paths) fs.mkdirSync(path, { recursive: true });
    } catch {
      // The tool could not have created it either.
    }
    return paths;
  });
}

/** Whether the path leads through a link that a command could have made, to open whatever it points to. */
function isPlanted(layout: Layout, path: string): boolean {
  return foldersUp(path).some(
    (one) =>
      entryAt(one)?.isSymbolicLink() &&
      accessAt(layout, realPath(dirname(one))) === "write",
  );
}

/** Shorter paths come first, since one that is opened can hold a link in a longer one. */
function open(layout: Layout, paths: string[], access: Access): void {
  for (const path of paths.filter(exists).sort((a, b) => a.length - b.length))
    if (!isPlanted(layout, path)) layout.access.set(realPath(path), access);
}

function allowWork(layout: Layout, site: Site, rules: SandboxRules): void {
  const { home, root, notes } = site;
  const project = [
    ...workspacesOf(site),
    ...repositoriesOf(site).map(({ gitFolder }) => gitFolder),
  ];
  setAll(layout, project, "write");
  open(layout, expand(rules.temp, home), "write");
  const others = [
    ...createCaches(rules, home),
    ...expand(rules.writable, home, [root]),
    ...notes,
  ];
  // The home folder, and folders of programs, can be in temp too.
  const isWork = (path: string) =>
    layout.access.has(path) ||
    [...project, ...others].some((one) => isWithin(path, one));
  const programs = foldersOnPath().filter(exists).map(realPath);
  guard(
    layout,
    [home, ...programs].filter((path) => !isWork(path)),
  );
  open(layout, others, "write");
  if (site.isReadOnly) setAll(layout, project, "read");
}

function guardWhatRunsLater(
  layout: Layout,
  level: Level,
  site: Site,
  rules: SandboxRules,
): void {
  const { home, root, project } = site;
  const folders = level === "closed" ? [...workspacesOf(site), project] : [];
  const opened = expand(rules.opened, home, [root]);
  const guarded = expand(rules.guarded, home, folders);
  const dotfiles = isWithin(home, root)
    ? entriesIn(home).filter(({ name }) => name.startsWith("."))
    : [];
  const settings = dotfiles
    .map(({ name }) => join(home, name))
    .filter((path) => !layout.access.has(path));
  const isOpened = (path: string) => opened.includes(path);
  guard(
    layout,
    [...guarded, ...settings].filter((path) => !isOpened(path)),
  );
  for (const repository of repositoriesOf(site)) {
    const { gitFolder } = repository;
    guard(layout, [join(gitFolder, "hooks")]);
    if (level !== "credentials") guard(layout, [join(gitFolder, "config")]);
    if (level === "closed") guard(layout, repository.guarded);
  }
}

function readablePaths(layout: Layout, site: Site, { readable }: SandboxRules) {
  return expand(readable, site.home, [site.root])
    .filter((path) => !isPlanted(layout, path))
    .map(realPath);
}

/** The user's credentials, apart from the project's own and those that the policy lets a command read. */
export function credentialPaths(
  layout: Layout,
  site: Site,
  rules: SandboxRules,
): string[] {
  const { home } = site;
  const projects = workspacesOf(site).filter((one) => !isWithin(home, one));
  const isProjects = (path: string) =>
    projects.some((one) => isWithin(path, one));
  const readable = readablePaths(layout, site, rules);
  const found = [...credentialFiles(home, rules), ...listeningSockets(rules)];
  const paths = [
    ...found.filter((path) => !isProjects(path)),
    ...expand(rules.hidden, home),
  ]
    .filter(exists)
    .map(realPath)
    .filter((path) => !readable.some((one) => isWithin(path, one)));
  const byPolicy = expand(rules.alsoHidden, home, workspacesOf(site));
  return [...paths, ...byPolicy.filter(exists).map(realPath)];
}

function hideCredentials(layout: Layout, site: Site, rules: SandboxRules) {
  const { home } = site;
  const settings = expand(rules.filtered, home).filter(exists).map(realPath);
  for (const path of credentialPaths(layout, site, rules)) {
    const copy = settings.includes(path) && filteredCopy(path);
    if (copy !== undefined) layout.access.set(path, copy ? { copy } : "hide");
  }
  const isInHidden = (path: string) =>
    !layout.access.has(path) && accessAt(layout, path) === "hide";
  setAll(layout, readablePaths(layout, site, rules).filter(isInHidden), "read");
  layout.removedVariables.push(...credentialVariables(rules));
}

function closeDesk(
  layout: Layout,
  level: Level,
  site: Site,
  rules: SandboxRules,
): void {
  const { home, project, packageFolder } = site;
  // In a clone of the desk's own repository, the sources are work, and only what runs is closed.
  const isClone = workspacesOf(site).includes(packageFolder);
  const program = (isClone ? ["dist", "node_modules"] : [""]).map((name) =>
    join(packageFolder, name),
  );
  // A delegated `git worktree remove` could not delete a folder that has mounts in it.
  const folders = level === "credentials" ? [site.root] : workspacesOf(site);
  guard(layout, [
    ...expand(rules.gate, home, [...folders, project]),
    ...[...rules.desk.readOnly, ...program, process.execPath].filter(exists),
  ]);
  const own = [userFolder("config"), userFolder("state"), ...rules.desk.hidden];
  for (const hidden of own.filter(exists).map(realPath)) {
    for (const path of layout.access.keys())
      if (isWithin(path, hidden)) layout.access.delete(path);
    layout.access.set(hidden, "hide");
  }
  setAll(layout, [sandboxFolder("shared")], "read");
  layout.removedVariables.push(...rules.desk.variables);
}

export function layoutOf(
  level: Level,
  site: Site,
  rules: SandboxRules,
): Layout {
  if (site.root === "/") {
    const message =
      "The sandbox cannot take / as its workspace. Start the agent in a project's folder.";
    throw new Refusal("invalid", message);
  }
  const access = new Map([["/", level === "open" ? "write" : "read"] as const]);
  const layout: Layout = {
    access,
    absent: [],
    links: [],
    removedVariables: [],
    hidesCredentials: level === "closed" || level === "checkout",
    session: site.session,
  };
  if (level !== "open") {
    allowWork(layout, site, rules);
    guardWhatRunsLater(layout, level, site, rules);
  }
  if (layout.hidesCredentials) hideCredentials(layout, site, rules);
  // Tools keep refreshed tokens and known hosts beside their credentials.
  if (level === "credentials") {
    const folders = credentialPaths(layout, site, rules).filter(
      (path) => isWithin(path, site.home) && entryAt(path)?.isDirectory(),
    );
    setAll(layout, folders, "write");
  }
  if (!layout.hidesCredentials && process.platform === "linux") {
    for (const [path, copy] of process.getuid?.() ? sshSettings() : [])
      setAll(layout, [path], { copy });
  }
  closeDesk(layout, level, site, rules);
  return layout;
}
