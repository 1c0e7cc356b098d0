import fs from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import {
  checkpointProblem,
  recordCheckpoint,
  saveWorkspace,
} from "../../../../adapters/agent/checkpoints/checkpoint.ts";
import { prune } from "../../../../adapters/agent/checkpoints/prune.ts";
import {
  checkpointsIn,
  storesFolder,
} from "../../../../adapters/agent/checkpoints/store.ts";
import { DAY, MINUTE } from "../../../../src/time/duration.ts";
import { later, picture, project } from "./project.ts";

test("a save holds tracked and unignored files, by all three kinds of ignore file", async () => {
  const p = project({
    ".gitignore": "*.log\n",
    "../home/.config/git/ignore": "*.swp\n",
    "tracked.log": "",
    "other.log": "",
    "a.swp": "",
    "a.bak": "",
    private: "",
  });
  p.git("init");
  p.git("add", "--force", "tracked.log");
  p.write({ ".git/info/exclude": "private\n" });
  expect(await p.saved()).toEqual([".gitignore", "a.bak", "tracked.log"]);
  p.write({
    "../home/.gitconfig": "[core]\nexcludesFile = ~/mine\n",
    "../home/mine": "*.bak\n",
  });
  expect(await p.saved()).toEqual([".gitignore", "a.swp", "tracked.log"]);
  expect(fs.statSync(p.store.folder).mode & 0o777).toBe(0o700);
});

test.each([
  ["a split index", [], ["update-index", "--split-index"]],
  ["a sparse index", [], ["sparse-checkout", "set", "--sparse-index", "in"]],
  ["SHA-256", ["--object-format=sha256"], ["status"]],
])(
  "a tracked, ignored file is saved in a repository with %s",
  async (_name, init, change) => {
    const p = project({ ".gitignore": "*.log\n", "in/a.log": "", "out/b": "" });
    p.git("init", ...init);
    p.git("add", "--force", ".");
    p.git("commit", "-m", "First");
    p.git(...change);
    expect(await p.saved()).toContain("in/a.log");
  },
);

test("a linked worktree has a store of its own, and its repository's excludes", async () => {
  const p = project({ a: "" });
  p.git("init");
  p.git("commit", "--allow-empty", "-m", "First");
  p.git("worktree", "add", "../second");
  p.write({ ".git/info/exclude": "private\n", "../second/private": "" });
  const second = await saveWorkspace(join(p.base, "second"));
  expect(second.store.folder).not.toBe(p.store.folder);
  expect(second.tree).toBe("4b825dc642cb6eb9a060e54bf8d69288fbee4904");
});

test("the repository is not written, its filters and monitor do not run, and deleting it loses nothing", async () => {
  const p = project({
    ".gitattributes":
      "* text eol=crlf ident filter=mark\n*.u working-tree-encoding=UTF-16\n",
    "a.txt": "one\r\ntwo\n$Id: kept $",
    "b.u": "odd",
  });
  p.git("init");
  p.git("add", "a.txt");
  const mark = join(p.base, "ran");
  const script = `#!/bin/sh\necho > ${mark}\n`;
  fs.writeFileSync(p.at("git"), script, { mode: 0o755 });
  for (const key of [
    "filter.mark.clean",
    "filter.mark.smudge",
    "core.fsmonitor",
  ])
    p.git("config", key, "./git");
  vi.stubEnv("PATH", `${p.root}:${process.env.PATH}`);
  vi.stubEnv("GIT_CONFIG_GLOBAL", p.at(".git/config"));
  vi.stubEnv("GIT_OBJECT_DIRECTORY", p.at(".git/objects"));
  const before = picture(p.root);
  const id = await p.checkpoint();
  expect(picture(p.root)).toEqual(before);
  for (const name of [".git", "a.txt", "b.u"]) p.remove(name);
  p.restore(id);
  expect(before).toMatchObject(picture(p.root));
  expect(p.read("b.u")).toBe("odd");
  expect(fs.existsSync(mark)).toBe(false);
});

test("an edit is seen though it keeps the size and the time", async () => {
  const p = project();
  const trees = [];
  for (const text of ["a", "b", "c", "d"]) {
    p.write({ file: text });
    fs.utimesSync(p.at("file"), 1000, 1000);
    trees.push((await saveWorkspace(p.root)).tree);
  }
  expect(new Set(trees).size).toBe(4);
});

test("an unchanged workspace reuses the last save, even with files that cannot be saved", async () => {
  const p = project({ a: "", ".GIT/odd": "", "nested/b": "" });
  p.writeLarge("large");
  p.git("init", "nested");
  later(MINUTE);
  expect(await p.saved()).toEqual(["a"]);
  expect((await saveWorkspace(p.root)).index).toBe(
    (await saveWorkspace(p.root)).index,
  );
  p.write({ large: "small now" });
  expect(await p.saved()).toEqual(["a", "large"]);
});

test("a tracked, ignored file is saved again when it comes back", async () => {
  const p = project({ ".gitignore": "*.log\n", "a.log": "" });
  p.git("init");
  p.git("add", "--force", ".");
  p.remove("a.log");
  later(MINUTE);
  expect(await p.saved()).toEqual([".gitignore"]);
  p.write({ "a.log": "back" });
  expect(await p.saved()).toContain("a.log");
});

test("a damaged or missing index is built again", async () => {
  const p = project({ a: "" });
  later(MINUTE);
  fs.writeFileSync((await saveWorkspace(p.root)).index, "damaged");
  expect(await p.saved()).toEqual(["a"]);
  fs.rmSync((await saveWorkspace(p.root)).index);
  expect(await p.saved()).toEqual(["a"]);
});

test("a checkpoint recorded after a wait holds what was written meanwhile", async () => {
  const p = project({ a: "old" });
  const snapshot = await saveWorkspace(p.root);
  p.write({ a: "newer" });
  later(MINUTE);
  const id = await recordCheckpoint(snapshot, "rm a");
  p.remove("a");
  p.restore(id);
  expect(p.read("a")).toBe("newer");
});

test("the home folder, the root of the disk and a folder that holds the stores are refused", async () => {
  const p = project();
  expect(await checkpointProblem(p.root)).toBeUndefined();
  for (const root of [p.home, p.base, "/"])
    expect(await checkpointProblem(root)).toMatch(/not a project/);
  expect(await checkpointProblem(p.at("absent"))).toMatch(/not a folder/);
  vi.stubEnv("XDG_STATE_HOME", p.at("state"));
  expect(await checkpointProblem(p.root)).toMatch(/XDG_STATE_HOME/);
});

test("a huge folder is named, is not measured again, and can be ignored", async () => {
  const p = project({ a: "" });
  for (let n = 0; n < 26; n++) p.writeLarge(`data/set/${n}`, 20);
  expect(await checkpointProblem(p.root)).toMatch(
    /500 MB.*part is data\. Add it/,
  );
  p.remove("data/set/0");
  p.remove("data/set/1");
  expect(await checkpointProblem(p.root)).toMatch(/500 MB/);
  p.write({ ".gitignore": "data\n" });
  expect(await p.saved()).toEqual([".gitignore", "a"]);
});

const objectsIn = ({ folder }) =>
  Object.keys(picture(join(folder, "objects"))).filter(
    (name) => name.length > 38,
  );

test("after a week a checkpoint goes with its objects, and a newer one stays whole", async () => {
  const p = project({ a: "old", key: "secret" });
  fs.chmodSync(p.at("key"), 0o600);
  await p.checkpoint();
  p.write({ a: "second" });
  later(5 * DAY);
  const id = await p.checkpoint();
  p.remove("a");
  p.remove("key");
  later(3 * DAY);
  const count = objectsIn(p.store).length;
  await saveWorkspace(p.root);
  expect(checkpointsIn(p.store).map((one) => one.id)).toEqual([id]);
  expect(objectsIn(p.store).length).toBeLessThan(count);
  p.restore(id);
  expect(picture(p.root)).toEqual({ a: "644 second", key: "600 secret" });
});

test("a store over its size loses its oldest checkpoints first", async () => {
  const p = project();
  const ids = [];
  for (const n of [1, 2, 3, 4, 5, 6]) {
    p.write({ a: crypto.getRandomValues(new Uint8Array(60_000 + n)) });
    ids.push(await p.checkpoint());
  }
  later(10 * MINUTE);
  await saveWorkspace(p.root);
  expect(prune(p.store, 220_000)).toBeLessThan(220_000);
  const left = checkpointsIn(p.store).map(({ id }) => id);
  expect(left.length).toBeGreaterThan(0);
  expect(left).toEqual(ids.toReversed().slice(0, left.length));
});

test("the store of a deleted workspace goes once its checkpoints have expired", async () => {
  const p = project({ a: "", "../other/b": "" });
  await p.checkpoint();
  p.remove("");
  later(2 * DAY);
  await saveWorkspace(join(p.base, "other"));
  expect(fs.readdirSync(storesFolder())).toHaveLength(2);
  later(7 * DAY);
  await saveWorkspace(join(p.base, "other"));
  expect(fs.existsSync(p.store.folder)).toBe(false);
  expect(fs.readdirSync(storesFolder())).toHaveLength(1);
});
