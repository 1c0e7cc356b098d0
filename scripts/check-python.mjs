// Lints and type-checks the Python package, and leaves no cache beside its source.
import { spawnSync } from "node:child_process";
import { devNull } from "node:os";
import { findProgram } from "./programs.mjs";

const CHECKS = [
  ["ruff", "check", "--no-cache"],
  ["ruff", "format", "--check", "--no-cache"],
  ["mypy", "--cache-dir", devNull],
];

for (const [name, ...args] of CHECKS) {
  const { status } = spawnSync(findProgram(name), [...args, "."], {
    cwd: "adapters/agent/python",
    stdio: "inherit",
  });
  if (status !== 0) process.exitCode = 1;
}
