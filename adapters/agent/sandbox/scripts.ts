// Reads the scripts and tasks that a command would run, so that an approver sees what a yes lets out of the sandbox.

import type { Script } from "../../../src/calls/call.ts";
import type { SandboxRules, ScriptFile } from "../../../src/calls/plan.ts";
import { isObject, objectIn } from "../../../src/input/json.ts";
import { isWithin, realPath } from "../../../src/input/paths.ts";
import { credentialTest } from "./credentials.ts";

const fs = process.getBuiltinModule("node:fs");
const { basename, dirname, join, relative, resolve } =
  process.getBuiltinModule("node:path");

const MAX_SCRIPTS = 8;
const MAX_SHOWN_BYTES = 20_000;
const SCRIPT_FILE = /\.(?:sh|bash|zsh|py|rb|pl|[cm]?[jt]s)$/;
const LIFECYCLE =
  /^(?:pre|post)?(?:install|prepare|pack|publish|publishOnly|version)$/;
const PATH_LIKE = /(?<![\w.-])[\w-]*[./][\w./-]+/g;

/** The tasks that the words name, with those that they name in turn or that the package manager runs around them. */
function packageTasks(text: string, words: string[] = []): string {
  const { scripts } = objectIn(text) ?? {};
  const all = new Map(Object.entries(isObject(scripts) ? scripts : {}));
  const tasks = words.filter((word) => all.has(word));
  const ofInstall = [...all.keys()].filter((name) => LIFECYCLE.test(name));
  const wanted = new Set(tasks.length > 0 ? tasks : ofInstall);
  for (const name of wanted) {
    const named = `${all.get(name)}`.match(/[\w:.-]+/g) ?? [];
    for (const other of [`pre${name}`, `post${name}`, ...named])
      if (all.has(other)) wanted.add(other);
  }
  return [...wanted].map((name) => `${name}: ${all.get(name)}`).join("\n");
}

function statsOfFile(path: string) {
  try {
    return [fs.statSync(path)].find((stats) => stats.isFile());
  } catch {
    return undefined;
  }
}

/** A package manager looks for its file in the folders above too. */
function nearest(path: string, root: string): string {
  const above = join(dirname(path), "..", basename(path));
  const isFinal = statsOfFile(path) || !isWithin(above, root) || above === path;
  return isFinal ? path : nearest(above, root);
}

/** The hook is not in the sandbox, so it must not follow a link to a file that the agent may not read. */
function mayShow(path: string, root: string, rules: SandboxRules): boolean {
  const real = realPath(path);
  const top = [realPath(root), realPath("/tmp")].find((one) =>
    isWithin(real, one),
  );
  if (!top) return false;
  const names = [`.${real.slice(top.length)}`, `./${basename(path)}`];
  // Compiling the test takes a moment, which the usual script and task file need not wait for.
  const isPlain = /\/[\w-]+\.(?:sh|py|[cm]?[jt]s)$|\/package\.json$/.test(real);
  return isPlain || !names.some(credentialTest(rules));
}

/** A script also names files that are only data, such as `./master.key`. */
const isScript = (path: string) =>
  SCRIPT_FILE.test(path) || Boolean((statsOfFile(path)?.mode ?? 0) & 0o100);

/** `contents` has each file that is shown, as it was read. */
export function readScripts(
  files: ScriptFile[],
  root: string,
  cwd: string,
  rules: SandboxRules,
) {
  const scripts: Script[] = [];
  const contents = new Map<string, Buffer>();
  const queue = new Map(
    files.map(({ path, tasks }) => [tasks ? nearest(path, root) : path, tasks]),
  );
  for (const [path, tasks] of queue) {
    const stats = statsOfFile(path);
    if (!stats || scripts.length >= MAX_SCRIPTS) continue;
    const name = isWithin(path, root) ? relative(root, path) : path;
    const isTasks = basename(path) === "package.json";
    const isSmall = stats.size <= MAX_SHOWN_BYTES * (isTasks ? 10 : 1);
    const content =
      isSmall && mayShow(path, root, rules) ? fs.readFileSync(path) : undefined;
    const text = isTasks ? packageTasks(`${content}`, tasks) : `${content}`;
    if (!content || content.includes(0) || text.length > MAX_SHOWN_BYTES) {
      // No program can set a file's ctime back.
      scripts.push({
        name,
        version: `${stats.ino} ${stats.size} ${stats.ctimeMs}`,
      });
      continue;
    }
    if (text) scripts.push({ name, text });
    contents.set(path, content);
    for (const word of [...new Set(text.match(PATH_LIKE))].slice(0, 200)) {
      const near = [resolve(cwd, word), join(dirname(path), word)];
      for (const other of near.filter(
        (one) => isWithin(one, root) && isScript(one),
      ))
        if (!queue.has(other)) queue.set(other, undefined);
    }
  }
  return { scripts, contents };
}
