import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { expect, it } from "vitest";
import { whyGitIsUnsafe } from "../../adapters/agent/sandbox/git-safety.ts";
import { scratch } from "../adapters/agent/bin.ts";
import { write } from "./scene.ts";

it("a git that fails is not taken for a folder with no repository", () => {
  const cwd = scratch();
  const env = { PATH: process.env.PATH, HOME: cwd };
  const confinements = { closed: ["/usr/bin/env"] };
  const check = () => whyGitIsUnsafe({ args: [], cwd, env, confinements });
  expect(check()).toBeUndefined();

  execFileSync("git", ["init", "--quiet"], { cwd, env });
  expect(check()).toBeUndefined();
  write(join(cwd, ".git/config"), "[broken");
  expect(check).toThrow("git rev-parse fails");
});
