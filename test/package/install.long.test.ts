// The package as a user gets it, in a folder that has nothing of the checkout.
import { execFile } from "node:child_process";
import {
  cpSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join, relative } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { beforeAll, expect, test } from "vitest";
import { findProgram } from "../../scripts/programs.mjs";
import { launch, ROOT, scratch } from "../adapters/agent/bin.ts";
import { freePort, printed } from "../support/redis.mjs";

const NOT_SOURCE =
  /^(node_modules|dist|test|\.git|\.desk|\.programs|\.env|desk\.yaml|.*\.tgz)$/;

const QUIETLY = ["--prefer-offline", "--no-audit", "--no-fund"];

const AGENT = `import { CallRefused, DeskClient } from "decision-desk";

const refund = new DeskClient().guard(
  { connector: "stripe", action: "create_refund", onPending: (held) => console.log(held.execution_id) },
  async (args: { amount: number }) => args.amount,
);
try {
  const amount: number = await refund({ amount: 740 });
  console.log("refunded", amount);
} catch (error) {
  if (error instanceof CallRefused) console.log(error.status, error.reason);
  // @ts-expect-error The wrapper keeps the tool's argument types.
  else await refund({ amount: "all" });
}
`;

// npm tells its scripts about the checkout, which would send an inner npm back there.
const env = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^npm_(package_|lifecycle_|config_local_prefix)/.test(name),
  ),
);

async function run(cwd, program, ...args) {
  return (await promisify(execFile)(program, args, { cwd, env })).stdout.trim();
}

/** Installing builds afresh, and other tests are running the checkout's own dist/. */
async function gitUrlOfCopy(source) {
  cpSync(ROOT, source, {
    recursive: true,
    filter: (path) => !NOT_SOURCE.test(relative(ROOT, path)),
  });
  const config = [
    "user.name=test",
    "user.email=test@example.com",
    "commit.gpgsign=false",
  ].flatMap((line) => ["-c", line]);
  await run(source, "git", "init", "--quiet");
  await run(source, "git", "add", "--all");
  await run(source, "git", ...config, "commit", "-qm", "Source");
  return `git+${pathToFileURL(source)}`;
}

let prefix;
let installed;

// npm packs a git URL as `npm pack` does and installs that tarball, so one install covers both.
beforeAll(async () => {
  prefix = mkdtempSync(join(tmpdir(), "desk-package-"));
  installed = join(prefix, "lib/node_modules/decision-desk");
  const flags = ["--global", "--prefix", prefix, "--install-links", ...QUIETLY];
  await run(
    prefix,
    "npm",
    "install",
    ...flags,
    await gitUrlOfCopy(join(prefix, "source")),
  );
  return () => rmSync(prefix, { recursive: true });
}, 600_000);

test("the installed command knows its version", async () => {
  const { version } = JSON.parse(
    readFileSync(join(ROOT, "package.json"), "utf8"),
  );
  expect(await run(prefix, join(prefix, "bin/desk"), "--version")).toBe(
    version,
  );
});

test("the installed command judges by a policy that ships with it", async () => {
  const call = {
    connector: "claude",
    action: "Bash",
    args: { command: "git push" },
  };
  const policy = join(installed, "policies/claude-code.yaml");
  const check = await launch(
    join(prefix, "bin/desk"),
    ["policy", "check", policy, "--json"],
    { cwd: scratch(), input: JSON.stringify(call) },
  ).ended;
  expect(JSON.parse(check.stdout).verdict).toBe("ask");
});

test("a typed program with the library alone holds a call, and runs it on approval", async () => {
  const cwd = scratch();
  cpSync(installed, join(cwd, "node_modules/decision-desk"), {
    recursive: true,
    filter: (path) => relative(installed, path) !== "node_modules",
  });
  writeFileSync(join(cwd, "package.json"), '{ "type": "module" }');
  writeFileSync(join(cwd, "agent.ts"), AGENT);
  const tsc = join(ROOT, "node_modules/.bin/tsc");
  await run(cwd, tsc, "--strict", "--module", "nodenext", "agent.ts");

  const PATH = [process.env.PATH, dirname(findProgram("redis"))].join(
    delimiter,
  );
  const DESK_PORT = String(await freePort());
  const desk = (args) =>
    launch(join(prefix, "bin/desk"), args, { cwd, env: { PATH, DESK_PORT } });
  const service = desk(["start"]);
  await printed(service.child, /Decision Desk is running/);
  const token = await desk(["token", "create", "--agent", "support"]).ended;

  const agent = launch(process.execPath, ["agent.js"], {
    cwd,
    env: { DESK_PORT, DESK_TOKEN: token.stdout.trim() },
  });
  await expect.poll(() => agent.output.stdout).toContain("\n");
  const approval = await desk(["approve", agent.output.stdout.trim()]).ended;
  expect(approval.code, approval.stderr).toBe(0);
  expect((await agent.ended).stdout).toContain("refunded 740");
  service.child.kill();
  await service.ended;
});
