// A workspace and a fresh home folder, for one test.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished, vi } from "vitest";
import { filesIn } from "../../../../adapters/agent/checkpoints/changes.ts";
import {
  coverage,
  recordCheckpoint,
  saveWorkspace,
} from "../../../../adapters/agent/checkpoints/checkpoint.ts";
import { nameOf, shown } from "../../../../adapters/agent/checkpoints/files.ts";
import { restore } from "../../../../adapters/agent/checkpoints/restore.ts";
import {
  checkpointsIn,
  storeOf,
} from "../../../../adapters/agent/checkpoints/store.ts";

export const BUILT = join(
  process.cwd(),
  "dist/adapters/agent/checkpoints/checkpoint.js",
);

/** Every file, symlink and folder, with its permissions and bytes. */
export function picture(root, folder = "") {
  const at = (name) => Buffer.from(`${nameOf(root)}/${name}`, "latin1");
  const entries = fs.readdirSync(at(folder), "latin1").flatMap((child) => {
    const name = folder + child;
    const stats = fs.lstatSync(at(name));
    if (stats.isSymbolicLink())
      return [[name, `-> ${fs.readlinkSync(at(name), "latin1")}`]];
    if (stats.isDirectory())
      return [[name, "folder"], ...Object.entries(picture(root, `${name}/`))];
    const mode = (stats.mode & 0o777).toString(8);
    return [[name, `${mode} ${fs.readFileSync(at(name), "latin1")}`]];
  });
  return Object.fromEntries(entries);
}

export function project(files = {}) {
  const base = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "checkpoints-")));
  const [root, home] = [join(base, "prøject [1]"), join(base, "home")];
  for (const folder of [root, home]) fs.mkdirSync(folder);
  vi.stubEnv("HOME", home);
  vi.stubEnv("XDG_STATE_HOME", "");
  vi.stubEnv("XDG_CONFIG_HOME", "");
  onTestFinished(() => {
    vi.unstubAllEnvs();
    vi.useRealTimers();
    fs.rmSync(base, { recursive: true, force: true });
  });
  const store = storeOf(root);
  const at = (name) => join(root, name);
  function write(more) {
    for (const [name, text] of Object.entries(more)) {
      fs.mkdirSync(dirname(at(name)), { recursive: true });
      fs.writeFileSync(at(name), text);
    }
  }
  write(files);
  const identity = ["-c", "user.name=A", "-c", "user.email=a@example.com"];
  return {
    base,
    root,
    home,
    store,
    at,
    write,
    read: (name) => fs.readFileSync(at(name), "utf8"),
    remove: (name) => fs.rmSync(at(name), { recursive: true, force: true }),
    /** A file that takes no room on the disk. */
    writeLarge(name, megabytes = 26) {
      write({ [name]: "" });
      fs.truncateSync(at(name), megabytes * 1024 * 1024);
    },
    git: (...args) =>
      execFileSync("git", [...identity, ...args], { cwd: root, stdio: "pipe" }),
    checkpoint: async (command = "true") =>
      await recordCheckpoint(await saveWorkspace(root), command),
    saved: async () =>
      [...filesIn(store, await saveWorkspace(root)).keys()].map(shown),
    restore(id, paths = [""]) {
      const checkpoint = checkpointsIn(store).find((one) => one.id === id);
      return restore(store, checkpoint, paths.map(nameOf), "desk restore");
    },
    /** Those of the paths that a new snapshot covers. */
    async covered(paths, reach = "all", isGlob = false) {
      const losses = paths.map((path) => ({
        path: path ? `${root}/${path}` : root,
        reach,
        isGlob,
      }));
      const isBuildOutput = (path) => /\/(dist|node_modules)$/.test(path);
      const answers = coverage(
        root,
        await saveWorkspace(root),
        losses,
        isBuildOutput,
      );
      return paths.filter((_path, index) => answers[index]);
    },
  };
}

/** Sets the clock ahead, so that files no longer count as just written. */
export function later(ms) {
  const now = Date.now() + ms;
  vi.useFakeTimers({ toFake: ["Date"], now, shouldAdvanceTime: true });
}
