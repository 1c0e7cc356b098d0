// The package as a user gets it, in a folder that has nothing of the checkout.
import { execFile } from "node:child_process";
import {
  cpSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { delimiter, dirname, join, relative } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { expect, test } from "vitest";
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

/** Packing builds afresh, and other tests are running the checkout's own dist/. */
function copyOfSource() {
  const source = scratch();
  cpSync(ROOT, source, {
    recursive: true,
    filter: (path) => !NOT_SOURCE.test(relative(ROOT, path)),
  });
  return source;
}

async function tarball() {
  const source = copyOfSource();
  symlinkSync(join(ROOT, "node_modules"), join(source, "node_modules"));
  await run(source, "npm", "pack", "--silent");
  return join(
    source,
    readdirSync(source).find((name) => name.endsWith(".tgz")),
  );
}

async function gitUrl() {
  const source = copyOfSource();
  const config = [
    "user.name=test",
    "user.email=test@example.com",
    "commit.gpgsign=false",
  ];
  await run(source, "git", "init", "--quiet");
  await run(source, "git", "add", "--all");
  await run(
    source,
    "git",
    ...config.flatMap((line) => ["-c", line]),
    "commit",
    "-qm",
    "Source",
  );
  return `git+${pathToFileURL(source)}`;
}

test("installed globally from a git URL, the command runs", {
  timeout: 600_000,
}, async () => {
  const prefix = scratch();
  const flags = ["--global", "--prefix", prefix, "--install-links", ...QUIETLY];
  await run(prefix, "npm", "install", ...flags, await gitUrl());
  const { version } = JSON.parse(
    readFileSync(join(ROOT, "package.json"), "utf8"),
  );
  expect(await run(prefix, join(prefix, "bin/desk"), "--version")).toBe(
    version,
  );
});

test.each([
  ["npm pack", tarball],
  ["a git URL", gitUrl],
])(
  "installed from %s, it holds a call and releases it on approval",
  { timeout: 600_000 },
  async (_, from) => {
    const cwd = scratch();
    writeFileSync(join(cwd, "package.json"), '{ "type": "module" }');
    await run(cwd, "npm", "install", ...QUIETLY, await from());
    writeFileSync(join(cwd, "agent.ts"), AGENT);
    await run(
      cwd,
      join(ROOT, "node_modules/.bin/tsc"),
      "--strict",
      "--module",
      "nodenext",
      "agent.ts",
    );

    const PATH = [process.env.PATH, dirname(findProgram("redis"))].join(
      delimiter,
    );
    const DESK_PORT = String(await freePort());
    const desk = (args, input = undefined) =>
      launch(join(cwd, "node_modules/.bin/desk"), args, {
        cwd,
        env: { PATH, DESK_PORT },
        input,
      });
    const service = desk(["start"]);
    await printed(service.child, /Decision Desk is running/);
    const token = await desk(["token", "create", "--agent", "support"]).ended;
    const client = { DESK_PORT, DESK_TOKEN: token.stdout.trim() };

    // The library alone, with none of the package's dependencies beside it.
    const bare = scratch();
    mkdirSync(join(bare, "node_modules"));
    cpSync(
      join(cwd, "node_modules/decision-desk"),
      join(bare, "node_modules/decision-desk"),
      { recursive: true },
    );
    renameSync(join(cwd, "agent.js"), join(bare, "agent.mjs"));
    const agent = launch(process.execPath, ["agent.mjs"], {
      cwd: bare,
      env: client,
    });
    await expect.poll(() => agent.output.stdout).toContain("\n");
    const approval = await desk(["approve", agent.output.stdout.trim()]).ended;
    expect(approval.code, approval.stderr).toBe(0);
    expect((await agent.ended).stdout).toContain("refunded 740");

    const call = {
      connector: "claude",
      action: "Bash",
      args: { command: "git push" },
    };
    const policy = "node_modules/decision-desk/policies/claude-code.yaml";
    const check = await desk(
      ["policy", "check", policy, "--json"],
      JSON.stringify(call),
    ).ended;
    expect(JSON.parse(check.stdout).verdict).toBe("ask");
    service.child.kill();
    await service.ended;
  },
);
