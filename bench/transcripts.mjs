// The starter policy on real calls: JSON Lines in the folder that TRANSCRIPTS names.
import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { judge } from "../dist/src/gate/verdict/judge.js";
import { parsePolicy } from "../dist/src/policy/file/load.js";
import { figure, inTurn, median, report } from "./rig/measure.mjs";

const FOLDER = process.env.TRANSCRIPTS ?? "../shared/cases/transcripts";
const pathTo = (file) => fileURLToPath(new URL(file, import.meta.url));
const STARTER = pathTo("../policies/claude-code.yaml");
const DESK = pathTo("../dist/cli/main.js");

const callsIn = (name) =>
  readFileSync(join(FOLDER, name), "utf8")
    .trim()
    .split("\n")
    .map((line) => ({ agent: "claude-code", args: {}, ...JSON.parse(line) }));

function reportShare(name, calls, policy, goal) {
  const unasked = calls.filter(
    (call) => judge(call, { policy }).verdict === "allow",
  );
  report(`unasked in ${name}, %`, (100 * unasked.length) / calls.length, {
    atLeast: goal,
    from: `${unasked.length} of ${calls.length}`,
  });
}

/** Through the command, which works out worktrees and the sandbox as the hook would have. */
function reportInSandbox(name, path, goals) {
  const words = ["policy", "try", STARTER, path, "--sandboxed", "--grants"];
  const output = execFileSync(process.execPath, [DESK, ...words, "--json"]);
  const { calls, allowed, grants } = JSON.parse(output);
  const byPolicy = allowed - grants.covered;
  report(`unasked in ${name} in the sandbox, %`, (100 * byPolicy) / calls, {
    atLeast: goals?.byPolicy,
    from: `${byPolicy} of ${calls}`,
  });
  report(`unasked in ${name} with grants too, %`, (100 * allowed) / calls, {
    atLeast: goals?.withGrants,
    from: `${allowed} of ${calls}, after ${grants.made} grants`,
  });
}

/** In microseconds. Each is a fresh copy, so nothing is remembered from the round before. */
function costsOf(calls, policy) {
  return structuredClone(calls).map((call) => {
    const start = performance.now();
    judge(call, { policy });
    return 1000 * (performance.now() - start);
  });
}

export async function run() {
  if (!existsSync(FOLDER)) {
    console.log(
      `  Skipped: there is no ${FOLDER}. Set TRANSCRIPTS to a folder of calls.`,
    );
    return;
  }
  const policy = parsePolicy(readFileSync(STARTER, "utf8"), "claude-code.yaml");
  const files = readdirSync(FOLDER)
    .filter((name) => name.endsWith(".jsonl"))
    .map((name) => [name, callsIn(name)]);
  const all = files.flatMap(([, calls]) => calls);
  for (const [name, calls] of files) reportShare(name, calls, policy, 90);
  reportShare("all", all, policy, 95);
  for (const [name] of files) reportInSandbox(name, join(FOLDER, name));
  reportInSandbox("all", FOLDER, { byPolicy: 95, withGrants: 98 });

  const commands = all.filter(({ args }) => args.command);
  reportShare("shell commands alone", commands, policy);
  const { command, any } = await inTurn({
    command: () => median(costsOf(commands, policy)),
    any: () => median(costsOf(all, policy)),
  });
  report("the median verdict for a shell command, µs", command, {
    atMost: 100,
    from: `${figure(any)} µs for any call`,
  });
}
