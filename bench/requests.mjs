import { spawn } from "node:child_process";
import { fileURLToPath } from "node:url";
import { end, printed } from "../test/support/redis.mjs";
import { figure, inTurn, report } from "./rig/measure.mjs";
import { ALLOWED, newCall, startDesk } from "./rig/service.mjs";
import { openWires, rateOf } from "./rig/wire.mjs";

const PEER = fileURLToPath(new URL("peers/fastify.mjs", import.meta.url));

export async function run() {
  const desk = await startDesk({ args: ["--only", "api"] });
  const child = spawn(process.execPath, [PEER, desk.server.url]);
  const rate = (url, path, makeCall, status) => async () => {
    const wires = await openWires(url, 64);
    const result = await rateOf(wires, 2000, (wire) =>
      wire.post(path, desk.agent, makeCall(), status),
    );
    for (const wire of wires) wire.close();
    return result;
  };
  const compare = async (name, atLeast, measures) => {
    const { ours, peer } = await inTurn(measures);
    const from = `${figure(ours)} and ${figure(peer)} a second`;
    report(name, ours / peer, { atLeast, from });
  };
  try {
    const [peer] = await printed(child, /http:\S+/);
    await compare("allowed calls over an empty Fastify route", 0.5, {
      ours: rate(desk.url, "/v1/calls", () => ALLOWED, 200),
      peer: rate(peer, "/empty", () => ALLOWED, 200),
    });
    await compare("new holds over a route with one Lua append", 0.4, {
      ours: rate(desk.url, "/v1/calls", newCall, 202),
      peer: rate(peer, "/append", newCall, 200),
    });
  } finally {
    await end(child, "SIGTERM");
    await desk.close();
  }
}
