// Redis's memory over ten years with `keep: 90d`: the real operations, under a clock that is moved.
import { mkdtempSync, readdirSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pino } from "pino";
import { callJob, callRequest } from "../dist/src/calls/request.js";
import { runInput } from "../dist/src/findings/report.js";
import { CallLog } from "../dist/src/ledger/call-log.js";
import { Ledger } from "../dist/src/ledger/ledger.js";
import { connect } from "../dist/src/ledger/redis/connection.js";
import { KeyStore } from "../dist/src/ledger/seal/key-store.js";
import { scopes } from "../dist/src/ledger/views/views.js";
import { archiveWhenDue } from "../dist/src/operations/archive/archive.js";
import { actOnItem } from "../dist/src/operations/desk/act.js";
import { reportRun } from "../dist/src/operations/findings/report.js";
import { reportOutcome } from "../dist/src/operations/holds/close.js";
import { refreshOpenHolds } from "../dist/src/operations/holds/refresh.js";
import { requestCall, takeJob } from "../dist/src/operations/holds/request.js";
import { createToken } from "../dist/src/operations/oversight/tokens.js";
import { parsePolicy } from "../dist/src/policy/file/load.js";
import { parseTeam } from "../dist/src/team/team-file.js";
import { hashOfSecret } from "../dist/src/team/tokens.js";
import { DAY } from "../dist/src/time/duration.js";
import { startRedis } from "../test/support/redis.mjs";
import { figure, report, timed } from "./rig/measure.mjs";

const YEARS = Number(process.env.YEARS ?? 10);
const FINDINGS = Number(process.env.FINDINGS ?? 500);
/** In the years between the two that are compared. */
const RUN_EVERY = Number(process.env.RUN_EVERY ?? 10);
const HOLDS_A_DAY = 8;
/** Five times a year, since each run checks every earlier file. Memory is read just after one. */
const ARCHIVE_EVERY = 73;
const TEAM = "people: { lead: {} }\nmanagers: [lead]\nkeep: 90d\n";

async function openDesk(address, dataDir) {
  const redis = await connect(address);
  const log = pino({ level: "silent" });
  const clock = { now: Date.now() };
  const desk = {
    ledger: new Ledger(redis, { archiveDir: join(dataDir, "archive") }),
    keyStore: new KeyStore(dataDir),
    callLog: new CallLog(redis, log),
    config: {
      team: parseTeam(TEAM, "desk.yaml", []).team,
      policy: parsePolicy("policy: { default_mode: risk }", "policy.yaml"),
    },
    platforms: [],
    url: "http://desk.test",
    log,
    now: () => clock.now,
  };
  const actor = async (holder) => ({
    surface: "api",
    token: hashOfSecret(await createToken(desk, holder)),
  });
  const agent = await actor({ kind: "agent", name: "support" });
  const lead = await actor({ kind: "person", name: "lead" });
  return { desk, redis, clock, agent, lead };
}

/** No two are the same call. In turn they run, are denied, come by the queue, and expire. */
async function hold({ desk, agent, lead }, n) {
  const args = { to: `customer-${n}@other.test`, subject: `Your order ${n}` };
  const call = { connector: "gmail", action: "send", args };
  const ask = () => requestCall(desk, agent, callRequest.parse(call), `k${n}`);
  const decide = (id, action) => actOnItem(desk, lead, id, { action });
  if (n % 4 === 2) {
    const job = { ...call, agent: "runtime", execution_id: `run-${n}` };
    return decide((await takeJob(desk, callJob.parse(job))).id, "approve");
  }
  const { execution_id: id } = await ask();
  if (n % 4 === 1) await decide(id, "deny");
  if (n % 4 !== 0) return;
  await decide(id, "approve");
  await ask();
  await reportOutcome(desk, agent, id, { ok: true });
}

/** Every detail changes daily, and each day one finding leaves for a new one. */
function runOf(day) {
  const findings = Array.from({ length: FINDINGS }, (_, n) => ({
    key: `invoice-${day + n}`,
    title: `Invoice ${day + n} is overdue`,
    detail: `It has been open for ${FINDINGS - n} days, and ${(day * 7919 + n) % 90_000} is owed.`,
  }));
  return runInput.parse({ findings });
}

async function liveThrough(made, day) {
  const { desk, agent, clock } = made;
  const isCompared = day <= 365 || day > (YEARS - 1) * 365;
  if (isCompared || day % RUN_EVERY === 0)
    await reportRun(desk, agent, "billing", runOf(day));
  await Promise.all(
    Array.from({ length: HOLDS_A_DAY }, (_, n) =>
      hold(made, day * HOLDS_A_DAY + n),
    ),
  );
  clock.now += DAY;
  await refreshOpenHolds(desk);
  if (day % ARCHIVE_EVERY === 0) await archiveWhenDue(desk);
}

async function usedMb(redis) {
  return Number(/used_memory:(\d+)/.exec(await redis.info("memory"))[1]) / 1e6;
}

export async function run() {
  const server = await startRedis();
  const dataDir = mkdtempSync(join(tmpdir(), "desk-years-"));
  const made = await openDesk(server.url, dataDir);
  try {
    const yearly = [];
    for (let day = 1; day <= YEARS * 365; day++) {
      await liveThrough(made, day);
      if (day % 365 === 0) yearly.push(await usedMb(made.redis));
    }
    const ratio = yearly.at(-1) / yearly[0];
    report(`Redis's memory after ${YEARS} years over that after one`, ratio, {
      atMost: 1.2,
      from: `${figure(yearly.at(-1))} and ${figure(yearly[0])} MB`,
    });

    const { folder } = made.desk.ledger.archive;
    const files = readdirSync(folder).map((name) => join(folder, name));
    const bytes = files.reduce((sum, path) => sum + statSync(path).size, 0);
    report("MB in the archive", bytes / 1e6, {
      from: `${figure(files.length)} files, ${figure(YEARS * 365 * HOLDS_A_DAY)} holds`,
    });
    const fresh = new Ledger(made.redis, { archiveDir: folder });
    report(
      "ms for a process's first look in the archive",
      await timed(() => fresh.get(scopes, "never held")),
    );
  } finally {
    made.redis.disconnect();
    await server.close();
    rmSync(dataDir, { recursive: true, force: true });
  }
}
