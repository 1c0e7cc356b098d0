import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import {
  divertedPushes,
  isUnchanged,
  readPushes,
} from "../../../adapters/agent/pushes.ts";
import { planOf } from "../../../src/effects/plan.ts";
import { scratch } from "./bin.ts";

it("reads what each kind of push would send", () => {
  const root = scratch();
  const env = { PATH: process.env.PATH, HOME: root, EMAIL: "dev@shop.test" };
  const git = (line) =>
    execFileSync("git", ["-c", "user.name=Dev", ...line.split(" ")], {
      cwd: root,
      env,
    });
  function commit(name) {
    writeFileSync(join(root, name), "line\n");
    git(`add ${name}`);
    git(`commit -qm ${name}`);
  }
  const workspace = { root, home: root, branch: "fix" };
  const read = (command) =>
    readPushes(planOf(command, { workspace }).pushes, workspace);
  const sent = (command) => read(command).pushes[0];
  git("init -qb main");
  commit("first");
  git("branch fix");
  commit("theirs");
  git("update-ref refs/remotes/origin/main main");
  git("checkout -q fix");
  commit("ours");

  expect(sent("git push")).toMatchObject({
    subjects: ["ours"],
    behind: undefined,
    stat: { files: 1 },
  });
  expect(sent("git push -f origin HEAD:main")).toMatchObject({
    count: 1,
    behind: 1,
    stat: { largest: [{ path: "ours" }] },
  });
  expect(sent("git push empty fix")).toMatchObject({
    count: 2,
    stat: { files: 2 },
  });
  expect(sent("git push origin main")).toMatchObject({ count: 0 });
  expect(sent("git checkout main && git push").count).toBe(0);
  expect(sent("git checkout -b new && git push").subjects).toEqual(["ours"]);
  expect(sent("git checkout - && git push").commit).toBeUndefined();
  expect(sent("git push origin missing").commit).toBeUndefined();

  const [all, one] = ["git push --all", "git push"].map(
    (line) => read(line).pins[0],
  );
  git("branch -f main fix");
  expect([all, one].map(isUnchanged)).toEqual([false, true]);

  const diverted = (command) =>
    divertedPushes(planOf(command, { workspace }).pushes, workspace);
  git("tag rc");
  git("config branch.fix.merge refs/heads/main");
  expect(diverted("git push origin rc fix")).toEqual(["rc"]);
  expect(diverted("git push")).toBeUndefined();
  git("config push.default upstream");
  expect(diverted("git push")).toEqual(["fix"]);
  expect(diverted("git push origin fix")).toEqual(["fix"]);
  expect(diverted("git push origin HEAD")).toBeUndefined();

  git("config push.default matching");
  expect(diverted("git push")).toEqual(["fix"]);
  expect(sent("git push").commit).toBeUndefined();
});
