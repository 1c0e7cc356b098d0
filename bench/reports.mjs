import { ok, strictEqual } from "node:assert";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, openSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { Redis } from "ioredis";
import { DAY } from "../dist/src/time/duration.js";
import { startRedis } from "../test/support/redis.mjs";
import { DESK, makeService } from "../test/support/service.mjs";
import { fillHistory } from "./rig/history.mjs";
import { figure, inTurn, report, timed } from "./rig/measure.mjs";

const HOLDS = 50_000;
const A_DAY = 500;
const PEER = fileURLToPath(new URL("peers/bare-read.mjs", import.meta.url));
const POLICY = readFileSync(
  new URL("../policies/support.yaml", import.meta.url),
  "utf8",
);
/** It lets the smaller refunds run and blocks the larger, so a replay has two kinds of change to print. */
const CHANGED = `
policy: { default_mode: allow_all }
policies:
  - { match: stripe.create_refund, action: block, conditions: [{ arg: amount, gt: 50000 }] }
  - { match: stripe.create_refund, action: always_run }
  - { match: gmail.send_email, action: require_approval }
`;

async function deskWith(holds) {
  const server = await startRedis();
  const env = { REDIS_URL: server.url };
  const service = await makeService({ policy: POLICY, env });
  service.write("changed.yaml", CHANGED);
  const redis = new Redis(server.url);
  const days = holds / A_DAY;
  const { start } = await fillHistory(redis, { holds, days });
  redis.disconnect();
  const close = () => Promise.all([service.close(), server.close()]);
  return { service, url: server.url, start, days, close };
}

/** Milliseconds from a process's start to its end, with what it prints going to a file. */
function timeOf({ service }, args, { printsNothing = false } = {}) {
  const path = join(service.dir, "printed");
  return async () => {
    const file = openSync(path, "w");
    const options = {
      cwd: service.dir,
      env: service.env,
      stdio: ["ignore", file, "inherit"],
    };
    const ms = await timed(async () => {
      const [code] = await once(spawn(process.execPath, args, options), "exit");
      strictEqual(code, 0);
    });
    closeSync(file);
    ok(printsNothing === (statSync(path).size === 0));
    return ms;
  };
}

async function reportWhole(desk) {
  const command = (words, options) =>
    timeOf(desk, [DESK, ...words.split(" ")], options);
  const { bare, ...commands } = await inTurn({
    bare: timeOf(desk, [PEER, desk.url]),
    audit: command("audit"),
    "audit --json": command("audit --json"),
    "audit --csv": command("audit --csv"),
    "audit that matches nothing": command("audit --agent nobody", {
      printsNothing: true,
    }),
    stats: command("stats"),
    replay: command(`policy replay changed.yaml --since ${desk.days + 2}d`),
  });
  for (const [name, ms] of Object.entries(commands)) {
    report(`${name} over a bare read and parse`, ms / bare, {
      from: `${figure(ms)} and ${figure(bare)} ms`,
    });
  }
}

function auditOfDay(desk, number) {
  const day = new Date(desk.start + number * DAY).toISOString().slice(0, 10);
  return timeOf(desk, [DESK, "audit", "--since", day, "--until", day]);
}

async function reportDays(long, short, where) {
  const { little, ...days } = await inTurn({
    little: auditOfDay(short, short.days / 2),
    "an early": auditOfDay(long, 2),
    "a middle": auditOfDay(long, long.days / 2),
    "the last": auditOfDay(long, long.days - 1),
  });
  for (const [name, ms] of Object.entries(days)) {
    report(
      `${name} day of ${long.days} over one of ${short.days}, ${where}`,
      ms / little,
      {
        from: `${figure(ms)} and ${figure(little)} ms`,
      },
    );
  }
}

export async function run() {
  const desks = [];
  try {
    desks.push(await deskWith(HOLDS));
    desks.push(await deskWith(10 * A_DAY));
    await reportWhole(desks[0]);
    await reportDays(...desks, "in Redis");
    for (const { service } of desks) {
      const { stdout, stderr } = await service.desk([
        "ledger",
        "archive",
        "--before",
        "1h",
        "--json",
      ]);
      ok(stdout && JSON.parse(stdout).holds > 0, stdout + stderr);
    }
    await reportDays(...desks, "archived");
  } finally {
    for (const desk of desks) await desk.close();
  }
}
