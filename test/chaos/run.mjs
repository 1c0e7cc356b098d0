import { once } from "node:events";
import { askOverHttp, withdrawLeftovers } from "./agent.mjs";
import { readAudit } from "./audit.mjs";
import { Call } from "./call.mjs";
import { violationsOf } from "./checks.mjs";
import { judgeGrants, playGrants } from "./grants.mjs";
import { injectFaults, wreakHavoc } from "./havoc.mjs";
import { historyViolations } from "./history.mjs";
import { judgeLimits, spendLimits } from "./limits.mjs";
import { People } from "./people.mjs";
import { hearCards, settle } from "./settle.mjs";
import { setStage } from "./stage.mjs";
import { tally } from "./summary.mjs";
import { judgeTrials } from "./trial.mjs";

/** So many calls stay under way once there have been enough, which leaves the machine to the last blows. */
const STAYERS = 30;

async function playCall(run) {
  const call = new Call(run, run.calls.size + 1);
  run.calls.set(call.name, call);
  const decided = new People(run, call).decide();
  const asked = call.plan.isQueued
    ? run.runtime.ask(call)
    : askOverHttp(run, call, decided);
  await Promise.all([asked, decided]);
  await withdrawLeftovers(run, call);
  hearCards(run);
}

/** Calls keep coming until there have been enough of them, and the last blow has fallen. */
async function storm(run) {
  const { holds, kills, seed } = run.options;
  const faults = injectFaults(run.fakes, seed);
  run.isStormy = true;
  let areBlowsOver = false;
  const strike = async () => {
    await wreakHavoc(run);
    areBlowsOver = true;
  };
  const goesOn = () => run.calls.size < holds || !areBlowsOver;
  const play = async (_, number) => {
    while (number < STAYERS ? goesOn() : run.calls.size < holds)
      await playCall(run);
  };
  // Kills fall between the holds, so these must not all open together.
  const waves = kills > 0 ? 4 : 1;
  const atOnce = Math.min(Math.ceil(holds / waves), run.options.atOnce);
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
  const violations = await judgeTrials(run);
  await settle(run);
  const [audit, verified] = await Promise.all([
    readAudit(run),
    run.service.desk(["ledger", "verify"]),
  ]);
  violations.push(
    ...audit.violations,
    ...run.receiver.violations,
    ...historyViolations(run.gaps, audit.rewinds),
    ...judgeGrants(run, audit),
    ...(await judgeLimits(run)),
  );
  for (const call of run.calls.values()) {
    for (const hold of call.holds.values())
      hold.audit = audit.events.get(hold.id) ?? [];
    violations.push(...violationsOf(call));
  }
  const ledger = (verified.stdout + verified.stderr)
    .trim()
    .split("\n")
    .slice(-3)
    .join(" ");
  if (verified.code !== 0)
    violations.push({ kind: "ledger differs", detail: ledger });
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
