import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { BIN } from "../bin.ts";
import { picture, project } from "./project.ts";

function desk(cwd, ...args) {
  return spawnSync(process.execPath, [BIN, ...args], {
    cwd,
    encoding: "utf8",
  });
}

test("the list is newest first, says what changed, and leaves out commands that changed nothing", async () => {
  const p = project({ "notes.md": "", "src/a": "", "src/b": "", "src/c": "" });
  expect(desk(p.root, "checkpoints").stdout).toMatch(/no checkpoints/);
  const first = await p.checkpoint("sh tidy.sh");
  p.remove("notes.md");
  p.write({ "src/a": "1", "src/b": "1", "src/c": "1" });
  await p.checkpoint("npm test");
  const last = await p.checkpoint("touch\n\u001b[2J");
  p.write({ "x\u001b[2J": "" });
  const lines = desk(p.at("src"), "checkpoints").stdout.split("\n");
  expect(
    lines.map((line) => line.replace(/\d+s ago/, "").split(/ {2,}/)),
  ).toEqual([
    [last, "touch\\n\\u001B[2J", "added x\\u001B[2J"],
    [first, "sh tidy.sh", "deleted notes.md, changed 3 files"],
    ["1 more that changed nothing or are older (--all shows them)"],
    [""],
  ]);
  const all = JSON.parse(desk(p.root, "checkpoints", "--all", "--json").stdout);
  expect(all.checkpoints.map(({ changes }) => changes.deleted)).toEqual([
    [],
    [],
    ["notes.md"],
  ]);
});

test("restore takes paths from the current folder, and prints the command that undoes it", async () => {
  const p = project({ "src/é.md": "draft", b: "" });
  const id = await p.checkpoint();
  p.remove("src/é.md");
  p.remove("b");
  const before = picture(p.root);
  const { stdout, status } = desk(p.at("src"), "restore", id, "é.md");
  expect([status, p.read("src/é.md")]).toEqual([0, "draft"]);
  expect(stdout).toContain("Restored src/é.md.");
  expect(desk(p.root, "restore", id, "src").stdout).toMatch(/^Nothing needed/);
  desk(p.root, .../undo this: desk (.+)/.exec(stdout)[1].split(" "));
  expect(picture(p.root)).toEqual(before);
});

test("restore says what is wrong with an id, a path or what is in the way", async () => {
  const p = project({ a: "" });
  const id = await p.checkpoint();
  p.writeLarge("a");
  const failure = (status, text) => ({
    status,
    stderr: expect.stringContaining(text),
  });
  expect(desk(p.root, "restore", "../state.json")).toMatchObject(
    failure(1, "There is no checkpoint"),
  );
  expect(desk(p.root, "restore", id, "b")).toMatchObject(
    failure(1, "does not hold b"),
  );
  expect(desk(p.root, "restore", id, "..")).toMatchObject(
    failure(2, "not in the workspace"),
  );
  expect(desk(p.root, "restore", id)).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("Did not restore a"),
  });
});
