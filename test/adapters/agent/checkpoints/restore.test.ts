import fs from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { picture, project } from "./project.ts";

test("odd names, permissions and symlinks come back exactly", async () => {
  const names = [
    "-rf",
    "a\nb",
    "a\tb",
    " ",
    '"q"',
    "*",
    ":(top)x",
    "back\\slash",
    "日本語/é",
    "git~1",
    "constructor",
  ];
  const p = project(Object.fromEntries(names.map((name) => [name, name])));
  if (process.platform === "linux")
    fs.writeFileSync(
      Buffer.concat([Buffer.from(p.at("x")), Buffer.of(0xff)]),
      "not UTF-8",
    );
  fs.chmodSync(p.at("-rf"), 0o600);
  fs.chmodSync(p.at("*"), 0o755);
  fs.symlinkSync("/nowhere", p.at("link"));
  const before = picture(p.root);
  const id = await p.checkpoint();
  p.remove("");
  fs.mkdirSync(p.root);
  const { undo } = p.restore(id);
  expect(picture(p.root)).toEqual(before);
  p.restore(undo);
  expect(picture(p.root)).toEqual({});
});

test("files made since are kept, and only the chosen paths are restored", async () => {
  const p = project({ "src/a": "old", "src2/b": "old" });
  const id = await p.checkpoint();
  p.write({ "src/a": "new", "src2/b": "new", "src/c": "", d: "" });
  expect(p.restore(id, ["src"])).toMatchObject({
    restored: ["src/a"],
    kept: ["src/c"],
    removed: [],
  });
  expect([p.read("src/a"), p.read("src2/b")]).toEqual(["old", "new"]);
});

test("a file that is ignored by now is saved before it is overwritten", async () => {
  const p = project({ "a.db": "old" });
  const id = await p.checkpoint();
  p.write({ "a.db": "newer", ".gitignore": "*.db\n" });
  const { undo } = p.restore(id);
  expect(p.read("a.db")).toBe("old");
  p.restore(undo);
  expect(p.read("a.db")).toBe("newer");
  expect(await p.saved()).toEqual([".gitignore"]);
});

test("what cannot be saved is never overwritten", async () => {
  const p = project({ a: "", b: "", "c/d": "", e: "", ".gitignore": "*.db" });
  const id = await p.checkpoint();
  for (const name of ["b", "c", "e"]) p.remove(name);
  for (const name of ["a", "c"]) p.writeLarge(name);
  p.write({ "b/tickets.db": "precious" });
  expect(p.restore(id)).toMatchObject({
    restored: ["e"],
    skipped: ["a", "b", "c/d"],
  });
  expect(p.read("b/tickets.db")).toBe("precious");
  expect(fs.statSync(p.at("a")).size).toBeGreaterThan(0);
});

test("nothing is written through a symlink or a hard link", async () => {
  const p = project({
    "src/a": "ours",
    b: "ours",
    c: "ours",
    "../outside/a": "theirs",
  });
  const id = await p.checkpoint();
  for (const name of ["src", "b", "c"]) p.remove(name);
  fs.symlinkSync("../outside", p.at("src"));
  fs.symlinkSync("../outside/a", p.at("b"));
  fs.linkSync(p.at("../outside/a"), p.at("c"));
  p.restore(id);
  expect(["src/a", "b", "c"].map(p.read)).toEqual(["ours", "ours", "ours"]);
  expect(picture(p.at("../outside"))).toEqual({ a: "644 theirs" });
});

const path = fc
  .array(fc.constantFrom("a", "b", "c\n é"), { minLength: 1, maxLength: 3 })
  .map((parts) => parts.join("/"));
const edit = fc.record({
  kind: fc.constantFrom(
    "write",
    "write",
    "write",
    "link",
    "folder",
    "delete",
    "ignore",
  ),
  path,
  text: fc.constantFrom("1", "2", "3\r\n"),
  mode: fc.constantFrom(0o644, 0o755, 0o600),
});

function apply(p, { kind, path, text, mode }) {
  if (kind === "ignore") return p.write({ ".gitignore": path.at(-1) });
  for (const { index } of path.matchAll(/\//g)) {
    const folder = p.at(path.slice(0, index));
    const stats = fs.lstatSync(folder, { throwIfNoEntry: false });
    if (stats?.isDirectory()) continue;
    if (stats) fs.unlinkSync(folder);
    fs.mkdirSync(folder);
  }
  const isFile = fs.lstatSync(p.at(path), { throwIfNoEntry: false })?.isFile();
  if (kind !== "write" || !isFile) p.remove(path);
  if (kind === "link") fs.symlinkSync(p.home, p.at(path));
  if (kind === "folder") fs.mkdirSync(p.at(path));
  if (kind !== "write") return;
  p.write({ [path]: text });
  fs.chmodSync(p.at(path), mode);
}

test("after any edits, a restore brings back what was saved, and its undo brings back everything", async () => {
  const p = project();
  const edits = fc.array(edit, { minLength: 3, maxLength: 8 });
  const property = fc.asyncProperty(edits, edits, async (first, second) => {
    p.remove("");
    fs.mkdirSync(p.root);
    for (const one of first) apply(p, one);
    const id = await p.checkpoint();
    const saved = (await p.saved()).map((name) =>
      Buffer.from(name).toString("latin1"),
    );
    const original = picture(p.root);
    for (const one of second) apply(p, one);
    const edited = picture(p.root);

    const { undo, skipped } = p.restore(id);
    const restored = picture(p.root);
    if (![...first, ...second].some(({ kind }) => kind === "ignore")) {
      expect(skipped).toEqual([]);
      const files = Object.keys(original).filter(
        (name) => original[name] !== "folder",
      );
      expect(saved.toSorted()).toEqual(files.toSorted());
    }
    for (const name of saved.filter((one) => !skipped.includes(one)))
      expect(restored[name]).toBe(original[name]);
    const redo = undo && p.restore(undo).undo;
    expect(picture(p.root)).toEqual(edited);
    if (redo) p.restore(redo);
    expect(picture(p.root)).toEqual(restored);
    expect(fs.readdirSync(p.home)).toEqual([".local"]);
  });
  await fc.assert(property, { seed: 1, numRuns: 15 });
});
