// The installer, on a PATH that holds only stand-ins for the package managers.
import { spawnSync } from "node:child_process";
import {
  cpSync,
  existsSync,
  mkdirSync,
  readFileSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ROOT, scratch } from "../adapters/agent/bin.ts";

const STAND_INS = {
  sudo: 'echo "sudo $*" >> log; [ "$1" = -n ] && shift; "$@"',
  "apt-get": 'echo "apt-get $*" >> log; [ "$1" = update ] || : > "bin/$4"',
};

function setUp({
  input = "",
  uid = 1000,
  isTerminal = true,
  env = {},
  more = {},
}) {
  const cwd = scratch();
  const bin = join(cwd, "bin");
  mkdirSync(bin);
  for (const [name, script] of Object.entries({ ...STAND_INS, ...more })) {
    writeFileSync(join(bin, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  }
  cpSync(join(ROOT, "scripts/programs.mjs"), join(cwd, "scripts/programs.mjs"));
  const script = `
    process.getuid = () => ${uid};
    process.stdin.isTTY = process.stderr.isTTY = ${isTerminal};
    const { ensurePrograms } = await import("./scripts/programs.mjs");
    await ensurePrograms(["redis", "python"]);`;
  const { status, stderr } = spawnSync(
    process.execPath,
    ["--input-type=module", "-e", script],
    { cwd, input, env: { PATH: bin, ...env }, encoding: "utf8" },
  );
  const log = join(cwd, "log");
  return {
    status,
    stderr,
    ran: existsSync(log) ? readFileSync(log, "utf8") : "",
  };
}

test.each(["y\n", " Yes\r\n", "\n"])(
  "a terminal is told what will be installed and asked once (%j)",
  (input) => {
    const { status, stderr } = setUp({ input });
    const [plan, ...later] = stderr.split("Install now?");
    expect(plan).toMatch(/sudo apt-get install .*redis-server.*python3/s);
    expect([status, later.length]).toEqual([0, 1]);
  },
);

test.each(["n\n", "what?\n", ""])(
  "after %j nothing runs, not even sudo",
  (input) => {
    expect(setUp({ input })).toEqual({
      status: 1,
      ran: "",
      stderr: expect.stringContaining("Run this, then try again"),
    });
  },
);

test.each([{ env: { CI: "true" } }, { uid: 0 }, { isTerminal: false }])(
  "with %j it needs no answer and no password",
  (where) => {
    const { status, stderr, ran } = setUp(where);
    expect(status).toBe(0);
    expect(stderr).not.toContain("Install now?");
    expect(ran).not.toContain("sudo apt-get");
  },
);

const REDIS_6 = {
  "redis-server": "echo Redis server v=6.0.16",
  "apt-cache": '[ -f log ] && echo "  Candidate: 5:6.0.16-1ubuntu1"',
};

test("Redis 6 neither counts nor is installed, and the version that is needed is named", () => {
  const { status, stderr, ran } = setUp({ uid: 0, more: REDIS_6 });
  expect(status).toBe(1);
  expect(stderr).toContain("redis-server 7.0 or later is missing");
  expect(ran).not.toContain("redis-server");
});

test("where apt has only Redis 6, a later one comes from conda-forge", () => {
  const micromamba = 'echo "$*" >> log; : > bin/valkey-server';
  const { status, ran } = setUp({ uid: 0, more: { ...REDIS_6, micromamba } });
  expect(status).toBe(0);
  expect(ran).toContain("conda-forge redis-server>=7");
});
