import { archive } from "./audit.mjs";
import { CHANGES, change, fill } from "./brakes.mjs";
import { chanceOf } from "./chance.mjs";
import { failOver, restore } from "./history.mjs";

const FAULT_RATE = 0.01;
/** A slow request leaves time for a kill, or for the hold to change, while its card is on the way. */
const FAULTS = ["rate_limit", "server_error", "lost_reply", "delay", "stall"];
/** Now and then one outlasts the lock on a job. */
const FREEZES = [200, 1000, 1000, 3000, 3000, 14_000];

export function injectFaults(fakes, seed) {
  return Object.values(fakes).flatMap((fake) =>
    FAULTS.map((kind, index) =>
      fake.fail("*", kind, {
        rate: FAULT_RATE,
        seed: seed * FAULTS.length + index,
        retryAfter: 0,
        ms: 400,
      }),
    ),
  );
}

/** Takes each of `blows` in turn, spread evenly over the run's holds. */
async function spread(run, chance, blows) {
  for (const [turn, blow] of blows.entries()) {
    const due = ((turn + 0.5) / blows.length) * run.options.holds;
    while (run.held < due) await run.sleep(100);
    await run.sleep(chance.below(500));
    await blow();
  }
}

const times = (count, blow) =>
  Array.from({ length: count }, (_, turn) => () => blow(turn));

/** Each process, and Redis, is drawn once before any is drawn again. Redis is `undefined`. */
function draw(run, chance, count) {
  const drawn = [];
  while (drawn.length < count)
    drawn.push(...chance.shuffled([...run.cluster.members, undefined]));
  return drawn.slice(0, count);
}

/** It does not wait for a restart or a thaw, so outages overlap. */
async function strikeProcesses(run, killed, frozen) {
  const chance = chanceOf(run.options.seed, -1);
  const thaws = [];
  const kill = (member) => {
    run.count(`kills ${member.role}`);
    return member.kill();
  };
  const freeze = (member) => {
    const time = chance.pick(FREEZES);
    if (member.role === "worker")
      run.freezes.push({ from: Date.now(), to: Date.now() + time });
    thaws.push(member.freeze(run.sleep(time)).catch(run.abort));
    run.count(`freezes ${member.role}`);
  };
  const whenUp = (blow) => (member) => () =>
    run.until(async () => {
      if (!run.cluster.mayStrike(member)) return false;
      await blow(member);
      return true;
    }, `${member.role} to run again`);
  const blows = [...killed.map(whenUp(kill)), ...frozen.map(whenUp(freeze))];
  await spread(run, chance, chance.shuffled(blows));
  await Promise.all(thaws);
}

/** One at a time, beside the blows to the processes. */
function strikeRedis(run, kills, freezes) {
  const { seed, failovers, fills, restores } = run.options;
  const chance = chanceOf(seed, -4);
  const { store, gate } = run;
  const blows = [
    ...times(kills, async () => run.count(`kills ${await store.kill(chance)}`)),
    ...times(freezes, async () =>
      run.count(`freezes ${await store.freeze(chance)}`),
    ),
    ...times(failovers, (turn) => failOver(run, turn, chance)),
    ...times(fills, () => fill(run).then(() => run.count("fills redis"))),
    // The trials of grants, limits and brakes count on what they stored, which a restore would take.
    ...times(restores, (turn) => gate.alone(() => restore(run, turn))),
  ];
  return spread(run, chance, chance.shuffled(blows));
}

/** Cuts every connection to Redis, or a platform's socket. */
function cutSockets(run) {
  const cutRedis = () =>
    run.until(
      () => run.store.call("CLIENT", "KILL", "TYPE", "normal").catch(() => 0),
      "a connection to cut",
    );
  const targets = ["redis", ...Object.keys(run.fakes)];
  const blows = times(run.options.cuts, async (turn) => {
    const target = targets[turn % targets.length];
    while (run.isSparingArchive) await run.sleep(100);
    await (run.fakes[target] ? run.fakes[target].dropSockets() : cutRedis());
    run.count(`cuts ${target}`);
  });
  return spread(run, chanceOf(run.options.seed, -2), blows);
}

function makeChanges(run) {
  const chance = chanceOf(run.options.seed, -5);
  const names = Object.keys(CHANGES);
  const changes = times(run.options.changes, async (turn) => {
    const name = names[turn % names.length];
    await run.gate.pass(() => change(run, name, chance));
    run.count(name);
  });
  return spread(run, chance, changes);
}

function makeArchives(run) {
  const chance = chanceOf(run.options.seed, -6);
  const { archivings } = run.options;
  const archives = times(archivings, (turn) => archive(run, turn, chance));
  return spread(run, chance, archives);
}

/** Resolves when the last blow has fallen, and all is thawed. */
export function wreakHavoc(run) {
  const chance = chanceOf(run.options.seed, -7);
  const killed = draw(run, chance, run.options.kills);
  const frozen = draw(run, chance, run.options.freezes);
  const ofRedis = (drawn) => drawn.filter((member) => !member).length;
  return Promise.all([
    strikeProcesses(run, killed.filter(Boolean), frozen.filter(Boolean)),
    strikeRedis(run, ofRedis(killed), ofRedis(frozen)),
    cutSockets(run),
    makeChanges(run),
    makeArchives(run),
  ]);
}
