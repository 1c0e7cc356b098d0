import { untilIdle } from "./rig/idle.mjs";
import {
  figure,
  inParallel,
  inTurn,
  median,
  report,
  timed,
} from "./rig/measure.mjs";
import { approve, hold, newCall, startDesk } from "./rig/service.mjs";
import { openWire } from "./rig/wire.mjs";

const DECIDED = 200;

/** Opens `count` long polls, then decides some one by one. */
async function withWaiting(desk, count, connections) {
  const waiters = [];
  await inParallel(count, 64, async () => {
    const wire = await openWire(desk.url);
    const call = newCall();
    const id = await hold(desk, wire, call);
    const answer = wire.post("/v1/calls?wait=60", desk.agent, call, 200);
    waiters.push({ wire, id, answer });
  });
  await untilIdle(desk.redis);
  connections[count] = (await desk.redis.client("LIST"))
    .trim()
    .split("\n").length;

  const person = await openWire(desk.url);
  const times = [];
  for (const { id, answer } of waiters.slice(0, DECIDED)) {
    times.push(
      await timed(() => Promise.all([approve(desk, person, id), answer])),
    );
  }
  for (const { wire } of [{ wire: person }, ...waiters]) wire.close();
  await untilIdle(desk.redis);
  return median(times);
}

export async function run() {
  const desk = await startDesk();
  const connections = {};
  try {
    const { few, many } = await inTurn({
      few: () => withWaiting(desk, 500, connections),
      many: () => withWaiting(desk, 5000, connections),
    });
    report("decision to answer, 5,000 waiting over 500", many / few, {
      atMost: 2,
      from: `${figure(many)} and ${figure(few)} ms`,
    });
    report(
      "Redis connections, 5,000 waiting over 500",
      connections[5000] / connections[500],
      {
        atMost: 1,
        from: `${connections[5000]} and ${connections[500]}`,
      },
    );
  } finally {
    await desk.close();
  }
}
