import { startLangGraph } from "./peers/langgraph.mjs";
import { untilIdle } from "./rig/idle.mjs";
import { figure, inTurn, report, timed } from "./rig/measure.mjs";
import { cycle, newCall, startDesk } from "./rig/service.mjs";
import { openWires, rateOf } from "./rig/wire.mjs";

const SPELL = 3000;

/** The time that the workers then need to catch up counts against us. */
async function ourRate(desk, width) {
  const wires = await openWires(desk.url, width);
  let done = 0;
  const ms = await timed(async () => {
    await rateOf(wires, SPELL, (wire) => cycle(desk, wire).then(() => done++));
    await untilIdle(desk.redis);
  });
  for (const wire of wires) wire.close();
  return (done * 1000) / ms;
}

export async function run() {
  const peer = await startLangGraph();
  const desk = await startDesk();
  try {
    for (const [width, atLeast] of [
      [1, 1],
      [64, 3],
    ]) {
      const lanes = Array(width).fill(peer);
      const { ours, theirs } = await inTurn({
        ours: () => ourRate(desk, width),
        theirs: () =>
          rateOf(lanes, SPELL, () => peer.cycle(JSON.parse(newCall()))),
      });
      report(
        `hold, approve, release over LangGraph, ${width} at a time`,
        ours / theirs,
        {
          atLeast,
          from: `${figure(ours)} and ${figure(theirs)} a second`,
        },
      );
    }
  } finally {
    await desk.close();
    await peer.close();
  }
}
