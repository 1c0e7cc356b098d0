// Makes a checkout ready to run: node scripts/setup.mjs [--service | --package | --bench | --frameworks] [PROGRAM...]
// Each step is skipped when its result is already there.
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { ensurePrograms } from "./programs.mjs";

const install = (folder) =>
  `npm ci --global=false --prefix ${folder} --include=dev --ignore-scripts`;

const changedAt = (path) =>
  statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

function run(purpose, command) {
  console.error(`${purpose}: ${command}`);
  const { status } = spawnSync(command, { shell: true, stdio: [0, 2, 2] });
  if (status === 0) return;
  console.error(`That failed. Mend the cause above, then run: ${command}`);
  process.exit(1);
}

const followsLock = (folder) =>
  changedAt(join(folder, "node_modules/.package-lock.json")) >=
  changedAt(join(folder, "package-lock.json"));

function buildIsCurrent() {
  const builtAt = changedAt("dist/cli/main.js");
  const { include } = JSON.parse(readFileSync("tsconfig.json", "utf8"));
  return [...include, "policies/catalogue"]
    .filter(existsSync)
    .flatMap((folder) =>
      readdirSync(folder, { recursive: true }).map((f) => join(folder, f)),
    )
    .every((path) => changedAt(path) <= builtAt);
}

async function hasOutsideRedis() {
  const { loadEnvFiles } = await import("../dist/cli/settings.js");
  try {
    loadEnvFiles({ isInClone: true });
    return Boolean(process.env.REDIS_URL?.trim());
  } catch {
    // `desk start` says what is wrong with the file.
    return true;
  }
}

const { values, positionals: programs } = parseArgs({
  options: {
    service: { type: "boolean" },
    package: { type: "boolean" },
    bench: { type: "boolean" },
    frameworks: { type: "boolean" },
  },
  allowPositionals: true,
});

// With --package, npm itself is installing or packing. It has fetched the dependencies,
// except for a global install from a git URL, where it leaves out the build's tools.
const isInstalled =
  existsSync("node_modules/typescript") && (values.package || followsLock("."));
if (!isInstalled) run("Installing dependencies", install("."));
if (values.bench && !followsLock("bench")) {
  run("Installing the benchmarks' peers", install("bench"));
}
if (values.frameworks && !followsLock("test/frameworks")) {
  run("Installing the frameworks' SDKs", install("test/frameworks"));
}
if (values.package || !buildIsCurrent())
  run("Building", "npm run --silent build");
if (values.service && !(await hasOutsideRedis())) programs.push("redis");
await ensurePrograms(programs);
