import { readFileSync } from "node:fs";
import { judge } from "../../src/gate/verdict/judge.ts";
import { shippedPolicy } from "../../src/input/shipped.ts";
import { parsePolicy } from "../../src/policy/file/load.ts";

export const STARTER = shippedPolicy("claude-code.yaml");
export const policy = parsePolicy(readFileSync(STARTER, "utf8"), "starter");

export const workspace = {
  root: "/home/dev/app",
  home: "/home/dev",
  branch: "feature/login",
};

export const judged = (call) =>
  judge({ agent: "claude-code", args: {}, workspace, ...call }, { policy });

export const linesOf = (file) =>
  readFileSync(file, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
