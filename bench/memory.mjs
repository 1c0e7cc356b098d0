import { execFileSync } from "node:child_process";
import { startDiscord, startSlack } from "../test/fakes/index.mjs";
import { until } from "../test/fakes/until.mjs";
import { untilIdle } from "./rig/idle.mjs";
import { figure, inParallel, median, report } from "./rig/measure.mjs";
import { ALLOWED, approve, hold, newCall, startDesk } from "./rig/service.mjs";
import { openWires } from "./rig/wire.mjs";

const ROUNDS = 150;
const WIDTH = 32;
const ALLOWED_A_ROUND = 2000;

function residentMb({ pid }) {
  const kib = Number(execFileSync("ps", ["-o", "rss=", "-p", pid]));
  return (kib * 1024) / 1e6;
}

/** All that Redis holds, less the capped log of allowed calls. */
async function storedBytes(redis) {
  let bytes = 0;
  for await (const keys of redis.scanStream({ count: 1000 })) {
    for (const key of keys.filter((one) => one !== "desk:calls")) {
      bytes += await redis.memory("USAGE", key, "SAMPLES", 0);
    }
  }
  return bytes;
}

function teamFor([slack, discord]) {
  const ids = (kind, name) =>
    `{ slack: ${slack[kind][name]}, discord: "${discord[kind][name]}" }`;
  return `people: { lead: ${ids("users", "lead")} }
managers: [lead]
channels: { default: ${ids("channels", "approvals")} }
`;
}

/** Waits until each platform has been sent that many cards with these words. */
async function cardsSay(fakes, words, count) {
  for (const { requests } of fakes) {
    const sent = () =>
      requests.filter(({ body }) => JSON.stringify(body ?? "").includes(words));
    await until(() => sent().length >= count, `cards that say "${words}"`);
    requests.length = 0;
  }
}

/** Holds that are posted on both platforms, approved, used and reported on, among allowed calls. */
async function round(desk, fakes, wires) {
  const post = (wire, path, body) => wire.post(path, desk.agent, body, 200);
  const held = await Promise.all(
    wires.map(async (wire, n) => {
      // Like calls would gather in one card.
      const call = newCall().replace("send_email", `send_email_${n}`);
      return { wire, call, id: await hold(desk, wire, call) };
    }),
  );
  await cardsSay(fakes, "Approval needed", held.length);
  await Promise.all(
    held.map(async ({ wire, call, id }) => {
      await approve(desk, wire, id);
      await post(wire, "/v1/calls", call);
      await post(wire, `/v1/calls/${id}/outcome`, '{"ok":true}');
      await inParallel(ALLOWED_A_ROUND / WIDTH, 1, () =>
        post(wire, "/v1/calls", ALLOWED),
      );
    }),
  );
  await cardsSay(fakes, "Approved and done", held.length);
}

export async function run() {
  const fakes = [await startSlack(), await startDiscord()];
  const env = Object.assign({}, ...fakes.map((fake) => fake.env));
  const desk = await startDesk({ team: teamFor(fakes), env });
  try {
    await Promise.all(fakes.map((fake) => fake.ready()));
    const wires = await openWires(desk.url, WIDTH);
    const atRest = residentMb(desk.service.child);
    const before = await storedBytes(desk.redis);
    const samples = [];
    for (let n = 0; n < ROUNDS; n++) {
      await round(desk, fakes, wires);
      samples.push(residentMb(desk.service.child));
    }
    await untilIdle(desk.redis);
    for (const wire of wires) wire.close();

    const holds = ROUNDS * WIDTH;
    const third = (n) =>
      median(samples.slice((n * ROUNDS) / 3, ((n + 1) * ROUNDS) / 3));
    report("MB at rest, both platforms on", atRest, { atMost: 250 });
    report("MB at most, over the soak", Math.max(...samples), {
      atMost: 250,
      from: `${figure(holds)} holds, ${figure(ROUNDS * ALLOWED_A_ROUND)} allowed calls`,
    });
    report("its last third over its second", third(2) / third(1), {
      atMost: 1.05,
      from: `${[0, 1, 2].map((n) => figure(third(n))).join(", ")} MB`,
    });
    const bytes = ((await storedBytes(desk.redis)) - before) / holds;
    report("bytes in Redis for a finished hold with two cards", bytes, {
      atMost: 4000,
    });
  } finally {
    await desk.close();
    for (const fake of fakes) await fake.close();
  }
}
