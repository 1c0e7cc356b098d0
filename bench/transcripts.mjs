// The starter policy on real calls: JSON Lines in the folder that TRANSCRIPTS names.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { judge } from "../dist/src/gate/verdict/judge.js";
import { parsePolicy } from "../dist/src/policy/file/load.js";
import { TryReport } from "../dist/src/reports/try.js";
import { figure, inTurn, median, report } from "./rig/measure.mjs";

const FOLDER = process.env.TRANSCRIPTS ?? "../shared/cases/transcripts";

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

function reportWithGrants(name, calls, policy) {
  const trial = new TryReport(policy, { grants: true });
  for (const call of calls) trial.add({ call, session: name });
  const { allowed, grants } = trial.result;
  report(`unasked in ${name} with grants, %`, (100 * allowed) / calls.length, {
    atLeast: 98,
    from: `${allowed} of ${calls.length}, after ${grants.made} grants`,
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
  const file = new URL("../policies/claude-code.yaml", import.meta.url);
  const policy = parsePolicy(readFileSync(file, "utf8"), "claude-code.yaml");
  const files = readdirSync(FOLDER)
    .filter((name) => name.endsWith(".jsonl"))
    .map((name) => [name, callsIn(name)]);
  const all = files.flatMap(([, calls]) => calls);
  for (const [name, calls] of files) reportShare(name, calls, policy, 90);
  reportShare("all", all, policy, 95);
  for (const [name, calls] of files) reportWithGrants(name, calls, policy);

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
