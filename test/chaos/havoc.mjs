import { setTimeout as sleep } from "node:timers/promises";
import { chanceOf } from "./chance.mjs";

const FAULT_RATE = 0.01;
/** A slow request leaves time for a kill, or for the hold to change, while its card is on the way. */
const FAULTS = ["rate_limit", "server_error", "lost_reply", "delay", "stall"];
/** Now and then one outlasts the lock on a job. */
const REDIS_OUTAGES = [0, 0, 200, 500, 1000, 2000, 11_000];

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

/** Gives each of `count` blows its turn, spread evenly over the run's holds. */
async function* turns(run, chance, count) {
  for (let turn = 0; turn < count; turn++) {
    const due = ((turn + 0.5) / count) * run.options.holds;
    await run.until(() => run.held >= due, `hold ${Math.ceil(due)}`);
    await sleep(chance.below(500));
    yield turn;
  }
}

/** Every member is killed once before any is killed again. It does not wait for a restart, so outages overlap. */
export async function killAtRandom(run) {
  const chance = chanceOf(run.options.seed, -1);
  const restarts = [];
  let deck = [];
  for await (const _ of turns(run, chance, run.options.kills)) {
    if (deck.length === 0) deck = chance.shuffled(run.cluster.members);
    const member = deck.pop();
    await run.until(() => member.isUp, `${member.role} to start again`);
    const outage = chance.pick(REDIS_OUTAGES);
    restarts.push(member.kill(outage).catch(run.abort));
    run.count(`killed ${member.role}`);
  }
  await Promise.all(restarts);
}

/** Cuts every connection to the run's Redis, or a platform's socket, as often as there are kills. */
export async function dropSockets(run) {
  const chance = chanceOf(run.options.seed, -2);
  const drops = [
    () => run.redis.client("KILL", "TYPE", "normal"),
    () => run.fakes.slack.dropSockets(),
    () => run.fakes.discord.dropSockets(),
    () => run.fakes.telegram.dropSockets(),
  ];
  for await (const turn of turns(run, chance, run.options.kills)) {
    await drops[turn % drops.length]();
    run.count("dropped sockets");
  }
}
