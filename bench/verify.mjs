// The seal's size, and the peak memory of `verify` and `rebuild` on a ledger and on one four times as long.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { Redis } from "ioredis";
import { startRedis } from "../test/support/redis.mjs";
import { makeService } from "../test/support/service.mjs";
import { fillHistory } from "./rig/history.mjs";
import { figure, report } from "./rig/measure.mjs";

const HOLDS = Number(process.env.HOLDS ?? 50_000);
const TIMES = 4;

const TELL_PEAK =
  'process.on("exit", () => console.error("peak", process.resourceUsage().maxRSS));';

async function measure(service, command) {
  const start = performance.now();
  const { code, stdout, stderr } = await service.desk(["ledger", command], {
    env: { NODE_OPTIONS: "--require ./peak.cjs" },
  });
  if (code !== 0) throw new Error(`${command}: ${stdout}${stderr}`);
  return {
    mb: (Number(/peak (\d+)/.exec(stderr)[1]) * 1024) / 1e6,
    seconds: (performance.now() - start) / 1000,
  };
}

async function measureAt(holds) {
  const server = await startRedis();
  const redis = new Redis(server.url);
  const service = await makeService({ env: { REDIS_URL: server.url } });
  try {
    writeFileSync(join(service.dir, "peak.cjs"), TELL_PEAK);
    const { events } = await fillHistory(redis, { holds });
    await measure(service, "head");
    const bytes = await redis.memory("USAGE", "desk:seals", "SAMPLES", 0);
    const verify = await measure(service, "verify");
    await redis.del(await redis.keys("desk:view:*"));
    const rebuild = await measure(service, "rebuild");
    return { verify, rebuild, bytesAnEvent: bytes / events };
  } finally {
    redis.disconnect();
    await service.close();
    await server.close();
  }
}

export async function run() {
  const short = await measureAt(HOLDS);
  const long = await measureAt(HOLDS * TIMES);
  const names = { verify: "verify", rebuild: "rebuild of every view" };
  for (const [command, name] of Object.entries(names)) {
    const [a, b] = [short[command], long[command]];
    report(`${name}: peak memory at ${TIMES} times the holds`, b.mb / a.mb, {
      atMost: 1.2,
      from: `${figure(a.mb)} MB in ${figure(a.seconds)} s at ${figure(HOLDS)} holds, ${figure(b.mb)} MB in ${figure(b.seconds)} s`,
    });
  }
  report("bytes of seal an event, sealed in bulk", long.bytesAnEvent);
}
