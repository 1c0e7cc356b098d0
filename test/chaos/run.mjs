import { once } from "node:events";
import { askOverHttp } from "./agent.mjs";
import { Call } from "./call.mjs";
import { judgeGrants, playGrants } from "./grants.mjs";
import { dropSockets, injectFaults, killAtRandom } from "./havoc.mjs";
import { judgeLimits, spendLimits } from "./limits.mjs";
import { People } from "./people.mjs";
import { hearCards, settle } from "./settle.mjs";
import { setStage } from "./stage.mjs";
import { tally } from "./summary.mjs";

const MOST_AT_ONCE = 150;

async function playCall(run) {
  const call = new Call(run, run.calls.size + 1);
  run.calls.set(call.name, call);
  const decided = new People(run, call).decide();
  const asked = call.plan.isQueued
    ? run.runtime.ask(call)
    : askOverHttp(run, call, decided);
  await Promise.all([asked, decided]);
  hearCards(run);
}

/** Calls keep coming until there have been enough of them, and the last blow has fallen. */
async function storm(run) {
  const { holds, kills, seed } = run.options;
  const faults = injectFaults(run.fakes, seed);
  run.isStormy = true;
  let areBlowsOver = false;
  const strike = async () => {
    await Promise.all([killAtRandom(run), dropSockets(run)]);
    areBlowsOver = true;
  };
  const goesOn = () => run.calls.size < holds || !areBlowsOver;
  const play = async () => {
    while (goesOn()) await playCall(run);
  };
  // Kills fall between the holds, so these must not all open together.
  const waves = kills > 0 ? 4 : 1;
  const atOnce = Math.min(Math.ceil(holds / waves), MOST_AT_ONCE);
  await Promise.all([
    strike(),
    playGrants(run, goesOn),
    spendLimits(run, goesOn),
    ...Array.from({ length: atOnce }, play),
  ]);
  run.isStormy = false;
  for (const fault of faults) {
    fault.clear();
    run.count(fault.kind, fault.hits);
  }
}

async function judge(run) {
  await run.until(run.cluster.isUp, "every process to run again");
  const violations = await settle(run);
  violations.push(...(await judgeGrants(run)), ...(await judgeLimits(run)));
  const { code, stdout, stderr } = await run.service.desk(["ledger", "verify"]);
  const ledger = (stdout + stderr).trim().split("\n").at(-1);
  if (code !== 0) violations.push({ kind: "ledger differs", detail: ledger });
  for (const { role, crashes } of run.cluster.members) {
    for (const output of crashes)
      violations.push({ kind: "crash", detail: `${role}: ${output}` });
  }
  tally(run);
  return { counts: run.counts, ledger, violations };
}

/** Plays a run from `newRun`. Gives `{ counts, ledger, violations }`, or throws if it could not finish. */
export async function play(run) {
  const { minutes } = run.options;
  const late = new Error(`The run did not finish in ${minutes} minutes.`);
  const timer = setTimeout(run.abort, minutes * 60_000, late);
  const aborted = once(run.signal, "abort");
  const closers = [];
  try {
    await setStage(run, closers);
    const result = await Promise.race([
      storm(run).then(() => judge(run)),
      aborted,
    ]);
    run.signal.throwIfAborted();
    return result;
  } finally {
    clearTimeout(timer);
    run.abort();
    for (const close of closers.toReversed()) await close();
  }
}
