import fs from "node:fs";
import { createServer } from "node:net";
import { expect, onTestFinished, test } from "vitest";
import { coverage } from "../../../../adapters/agent/checkpoints/checkpoint.ts";
import { project } from "./project.ts";

function usual() {
  const p = project({
    ".gitignore": "*.db\ndist\n.env\n",
    ".env": "",
    "src/a.ts": "",
    "src/[id].ts": "",
    "src/dist/a.js": "",
    "data/tickets.db": "",
    "mixed/notes.md": "",
    "mixed/é.db": "",
  });
  p.git("init");
  return p;
}

test("saved files and build output are covered, and other ignored files and .git are not", async () => {
  const covered = [
    "src",
    "src/",
    "src/.",
    "src/dist/a.js",
    "mixed/notes.md",
    "absent",
    "src/a.ts/x",
  ];
  const others = [
    "",
    ".",
    ".git",
    ".git/HEAD",
    ".env",
    "data",
    "data/tickets.db",
    "mixed",
    "src/..",
    "src/../.env",
  ];
  expect(await usual().covered([...covered, ...others])).toEqual(covered);
});

test("a glob is covered if all that it may match is", async () => {
  const covered = [
    "src/*",
    "s*",
    "*/*.md",
    "*.nothing",
    "src/[id].ts",
    "absent/*",
    "src/**/*.ts",
    "*env",
  ];
  const others = [
    "*",
    ".e*",
    "*/*.db",
    "mixed/?.db",
    "[cd]ata",
    "{src,data}",
    "**/*.db",
  ];
  expect(await usual().covered([...covered, ...others], "all", true)).toEqual(
    covered,
  );
});

test("git's own commands leave ignored files alone, unless they are tracked", async () => {
  const p = usual();
  const paths = ["", "*.db", ":/", "data", "mixed"];
  expect(await p.covered(paths, "unignored")).toEqual(paths);
  p.git("add", "--force", "data/tickets.db");
  p.writeLarge("data/tickets.db");
  expect(await p.covered(paths, "unignored")).toEqual(["mixed"]);
});

test("ignored files are in doubt when the repository's index cannot be read", async () => {
  const p = usual();
  p.write({ ".git/index": "damaged" });
  expect(await p.covered(["src", "data"], "unignored")).toEqual(["src"]);
});

test.each(["all", "unignored"])(
  "nested repositories, large files and sockets are not covered (%s)",
  async (reach) => {
    const p = project({ "fine/a": "", "outer/nested/a": "", "run/a": "" });
    p.git("init", "outer/nested");
    p.writeLarge("big/file");
    const server = createServer();
    await new Promise((done) => server.listen(p.at("run/socket"), done));
    onTestFinished(() => void server.close());
    const paths = ["fine", "outer", "outer/nested/a", "big", "run", ""];
    expect(await p.covered(paths, reach)).toEqual(["fine"]);
  },
);

test.skipIf(process.getuid() === 0)(
  "what cannot be read is not covered",
  async () => {
    const p = project({ a: "", b: "", "closed/c": "" });
    for (const name of ["b", "closed"]) fs.chmodSync(p.at(name), 0);
    const covered = await p.covered(["a", "b", "closed", "closed/c"]);
    fs.chmodSync(p.at("closed"), 0o700);
    expect(covered).toEqual(["a"]);
  },
);

test("a symlink is covered only if what it leads to is", async () => {
  const p = usual();
  p.write({ "../outside/file": "" });
  const links = {
    out: "../outside",
    in: "src",
    env: ".env",
    "src/loop": ".",
    broken: "nowhere",
    dist: "../outside",
  };
  for (const [name, target] of Object.entries(links))
    fs.symlinkSync(target, p.at(name));
  const covered = ["in", "in/a.ts", "src", "broken"];
  const others = ["out", "out/", "out/file", "out/../outside", "env", "dist"];
  expect(await p.covered([...covered, ...others])).toEqual(covered);
  expect(await p.covered(["o*/*"], "all", true)).toEqual([]);
});

test("without a snapshot, only what does not exist is covered", async () => {
  const p = usual();
  const losses = ["absent", "src", "src/dist"].map((name) => ({
    path: p.at(name),
    reach: "all",
  }));
  expect(coverage(p.root, undefined, losses, () => true)).toEqual([
    true,
    false,
    false,
  ]);
});
