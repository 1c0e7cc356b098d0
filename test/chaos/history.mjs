// Blows that can take Redis's latest writes: failovers and restores.
import { askAgain } from "./agent.mjs";
import { gapsDuring } from "./gaps.mjs";
import { MANAGER } from "./team.mjs";
import { Trial } from "./trial.mjs";

const SECOND_YES = "released on lost history";
const COPIES = ["snapshot", "append-only file"];
/** A process that was frozen or starting may be the only one that knows what is missing. */
const NOTICED_WITHIN = 30_000;

/** The keys of the P0s that say that history went back. */
async function alarmsOn(trial) {
  const { body } = await trial.manage("/v1/desk?severity=P0&limit=1000");
  return body.items
    .map(({ key }) => key)
    .filter((key) => key?.startsWith("rewind:"));
}

/** Asks once more for all that ran in the gap, and does what the P0 asks of a manager, if there is a new one. */
async function recover(run, trial, gap) {
  const ran = [...run.calls.values()].filter(({ releases }) =>
    releases.some(({ sentAt, at }) => gapsDuring([gap], sentAt, at).length > 0),
  );
  await Promise.all(ran.map((call) => askAgain(run, call)));
  await trial.tryBars();
  const alarms = await alarmsOn(trial);
  gap.hasAlarm = alarms.some((key) => !run.alarms.has(key));
  for (const key of alarms) run.alarms.add(key);
  if (gap.hasAlarm) await run.desk(["ledger", "settle"]);
  gap.settledAt = Date.now();
}

function openGap(run, kind) {
  const gap = { kind, from: Date.now(), to: Infinity };
  run.gaps.push(gap);
  return gap;
}

export async function failOver(run, turn, chance) {
  const ways = run.store.failoverWays;
  const way = ways[(turn + run.options.seed) % ways.length];
  const trial = new Trial(run);
  await Promise.all([trial.approve("open used"), trial.ask("open denied")]);
  let answers;
  const atWorst = () => {
    const deny = { action: "deny" };
    answers = Promise.all([
      trial.ask("open used"),
      trial.decide("open denied", run.tokens[MANAGER], deny),
    ]).catch(run.abort);
  };
  const gap = openGap(run, "failover");
  Object.assign(gap, { way }, await run.store.failOver(way, atWorst, chance));
  const [release, denial] = await answers;
  if (release.status === 200) {
    trial.bar("released twice", "open used");
    await trial.expect("open used", "used");
  }
  if (denial.status === 200) await trial.expect("open denied", "denied");
  await recover(run, trial, gap);
  run.count(`failovers ${way}`);
}

/** Beside the run's calls, it loses the use of an approval, of a grant and of a limit, and a denial. */
export async function restore(run, turn) {
  const way = COPIES[turn % COPIES.length];
  const restartsAll = (turn + Math.floor(turn / 2) + run.options.seed) % 2 > 0;
  const trial = new Trial(run);
  const manager = run.tokens[MANAGER];
  await Promise.all([
    ...["open used", "open unused", "open denied"].map((call) =>
      trial.approve(call),
    ),
    trial.approve("lend first", manager, { grant: "1h" }),
  ]);

  const gap = openGap(run, "restore");
  const goBack = await run.store.backUp(way);
  const told = await Promise.all(
    ["open used", "lend second", "spend first"].map((call) => trial.ask(call)),
  );
  run.count("twins released", told.filter((one) => one.status === 200).length);
  await trial.decide("open denied", manager, { action: "undo" });
  await trial.decide("open denied", manager, { action: "deny", round: 2 });
  await goBack(async () => {
    gap.to = Date.now();
    if (restartsAll) await run.cluster.killAll();
  });

  for (const call of ["open used", "open unused", "open denied", "lend third"])
    trial.bar(SECOND_YES, call);
  const untilSettled = ["spend second", "look"].map((call) =>
    trial.bar(SECOND_YES, call),
  );
  await trial.tryBars();
  for (const bar of untilSettled) bar.until = Date.now();
  await recover(run, trial, Object.assign(gap, { way }));
  if (gap.hasAlarm && (await trial.ask("look again")).status !== 200) {
    const what = "an allowed call still waits after the loss was settled";
    trial.faults.push({ kind: "odd answer", what });
  }
  run.count(`restores ${way}`);
}

/** Marks the gaps that the desk declared. `rewinds` are the times at which the audit says that it did. */
export function historyViolations(gaps, rewinds) {
  const violations = [];
  const found = (kind, time, what) => {
    const detail = `${new Date(time).toISOString()}: ${what}`;
    violations.push({ kind, detail, record: { gaps, rewinds } });
  };
  for (const at of rewinds) {
    const cause = gaps.findLast(({ from }) => from <= at);
    if (!cause || at > cause.to + NOTICED_WITHIN)
      found("false alarm", at, "there was no failover or restore");
    else if (cause.isDeclared)
      found("false alarm", at, `one ${cause.kind} was declared again`);
    else cause.isDeclared = true;
  }
  for (const { kind, to, isDeclared, hasAlarm } of gaps) {
    if (kind === "restore" && !isDeclared)
      found("loss unnoticed", to, "the audit does not have the restore");
    if ((kind === "restore" || isDeclared) && !hasAlarm)
      found("loss unnoticed", to, `no P0 stood after the ${kind}`);
  }
  return violations;
}
