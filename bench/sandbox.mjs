// What the sandbox and an unchanged checkpoint add to a command, from the start of its hook to its end.
import { strictEqual } from "node:assert";
import { execFileSync, spawnSync } from "node:child_process";
import {
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { figure, inTurn, report, timed } from "./rig/measure.mjs";
import { startDesk } from "./rig/service.mjs";

const inProject = (path) =>
  fileURLToPath(new URL(`../${path}`, import.meta.url));
const BIN = inProject("dist/cli/desk.cjs");

function repositoryOf(files, project, env) {
  for (let at = 0; at < files; at++) {
    const folder = join(project, `src/${at % 250}`);
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, `${at}.ts`), `export const n = ${at};\n`);
  }
  writeFileSync(join(project, "check.sh"), ":\n");
  const git = (...args) => execFileSync("git", args, { cwd: project, env });
  git("init", "--quiet");
  git("add", "--all");
  git(
    "-c",
    "user.name=Dev",
    "-c",
    "user.email=dev@shop.test",
    "-c",
    "gc.auto=0",
    "commit",
    "-qm",
    "Begin",
  );
}

/** The two processes that Claude Code starts for a command: its hook, and its shell. */
function commandRunner({ hook, shell, cwd, env }, command) {
  const event = {
    hook_event_name: "PreToolUse",
    session_id: "bench",
    tool_use_id: "one",
    cwd,
    tool_name: "Bash",
    tool_input: { command },
  };
  const line = `true && eval '${command}' < /dev/null && pwd -P >| /dev/null`;
  function run([program, ...args], input) {
    const { status, stdout, stderr } = spawnSync(program, args, {
      cwd,
      env,
      input,
    });
    strictEqual(`${status}${stdout}${stderr}`, "0");
  }
  return () =>
    timed(() => {
      run(hook, JSON.stringify(event));
      run([...shell, line]);
    });
}

async function measure(files, desk, goal) {
  const top = mkdtempSync(join(tmpdir(), "desk-bench-"));
  const [cwd, HOME] = ["project", "home"].map((name) =>
    mkdirSync(join(top, name), { recursive: true }),
  );
  for (const name of [".ssh", ".aws", ".config/gh", ".kube", ".npm", ".cache"])
    mkdirSync(join(HOME, name), { recursive: true });
  const env = {
    HOME,
    PATH: "/usr/bin:/bin",
    SHELL: "/bin/bash",
    DESK_URL: desk.url,
    CLAUDE_PROJECT_DIR: cwd,
  };
  repositoryOf(files, cwd, env);
  // Git reads a file again if it changed in the same second as the index.
  await sleep(2000);
  const install = "hook claude-code --install --token-stdin --json".split(" ");
  const installed = execFileSync(process.execPath, [BIN, ...install], {
    cwd,
    env,
    input: desk.agent,
  });
  const { settings, credentials } = JSON.parse(installed);
  const { hooks, env: added } = JSON.parse(readFileSync(settings));
  const hook = hooks.PreToolUse[0].hooks[0].command;
  const prefix = added.CLAUDE_CODE_SHELL_PREFIX;

  // The same hook, as it is with neither a sandbox nor checkpoints.
  const { sandbox: _, ...plain } = JSON.parse(readFileSync(credentials));
  const plainFile = join(top, "plain.json");
  writeFileSync(plainFile, JSON.stringify(plain));
  const without = {
    hook: ["/bin/sh", "-c", hook.replace(credentials, plainFile)],
    shell: ["/bin/bash", "-c"],
    cwd,
    env,
  };
  const confined = { hook: [prefix, hook], shell: [prefix], cwd, env };
  const ms = await inTurn(
    {
      bare: () =>
        timed(() => spawnSync(process.execPath, ["-e", "0"], { env })),
      without: commandRunner(without, "sh check.sh"),
      both: commandRunner(confined, "sh check.sh"),
      read: commandRunner(confined, "test -e check.sh"),
    },
    61,
  ).finally(() => rmSync(top, { recursive: true }));
  const compare = (what, time, atMost) =>
    report(`${what}, over node -e 0`, (time - ms.without) / ms.bare, {
      atMost,
      from: `${figure(time - ms.without)} and ${figure(ms.bare)} ms`,
    });
  compare(
    `the sandbox and an unchanged checkpoint of ${files} files`,
    ms.both,
    goal,
  );
  if (goal) compare("the sandbox alone, on a command that only reads", ms.read);
}

export async function run() {
  const policy = readFileSync(inProject("policies/claude-code.yaml"), "utf8");
  const desk = await startDesk({ policy });
  try {
    await measure(5000, desk, 1);
    await measure(50_000, desk);
  } finally {
    await desk.close();
  }
}
