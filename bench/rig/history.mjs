// Fills an empty Redis with a past: finished holds, spread evenly over many days. The product's own
// functions make the events and the views, but nothing is guarded, and the stream's ids fit the times.
import { readFileSync } from "node:fs";
import { maskNames } from "../../dist/src/calls/masking.js";
import { scopeOf } from "../../dist/src/calls/scope.js";
import { openingOf } from "../../dist/src/gate/open.js";
import { judge } from "../../dist/src/gate/verdict/judge.js";
import { FORMAT } from "../../dist/src/ledger/events.js";
import { STREAM_KEY } from "../../dist/src/ledger/views/table.js";
import { VIEWS } from "../../dist/src/ledger/views/views.js";
import { parsePolicy } from "../../dist/src/policy/file/load.js";
import { shortHash } from "../../dist/src/text/hash.js";
import { DAY, MINUTE, SECOND } from "../../dist/src/time/duration.js";

const POLICY = new URL("../../policies/support.yaml", import.meta.url);
const PEOPLE = ["lead", "ana", "ben"];
const AT_ONCE = 500;

function callOf(n) {
  const who = {
    agent: n % 4 ? "support" : "billing",
    requester: PEOPLE[n % 2],
  };
  if (n % 3 === 0) {
    const args = { customer: `cus_${n}`, amount: 500 + ((n * 7919) % 70_000) };
    return { ...who, connector: "stripe", action: "create_refund", args };
  }
  const args = {
    to: `customer-${n}@other.test`,
    subject: `Your order ${n}`,
    body: "It left the depot today, and should be with you by Friday.",
  };
  return { ...who, connector: "gmail", action: "send_email", args };
}

/** Of twenty holds, one expires, two are denied, and the rest run, one of them in vain. */
function changesOf(n, { openedAt, expiresAt, ruling }) {
  if (n % 20 === 7) return [{ type: "hold.expired", at: expiresAt }];
  const at = openedAt + (5 + ((n * 31) % 900)) * SECOND;
  const person = PEOPLE[n % PEOPLE.length];
  const vote = { person, surface: "web", at };
  const cast = { vote, rule: ruling.reason.rule, policy: ruling.policy, at };
  if (n % 10 === 4) {
    vote.reason = "Wrong customer";
    return [{ type: "hold.denied", ...cast }];
  }
  const validUntil = at + 15 * MINUTE;
  return [
    { type: "hold.voted", ...cast },
    { type: "hold.approved", by: [person], validUntil, pausesSeen: 0, at },
    { type: "hold.used", pausesSeen: 0, at: at + SECOND },
    { type: "hold.reported", ok: n % 20 !== 9, at: at + 2 * SECOND },
  ];
}

function lifeOf(n, policy, at) {
  const call = callOf(n);
  const hold = `c_${shortHash(String(n)).slice(0, 15)}`;
  const opened = openingOf({
    request: { call, maskedNames: maskNames(call), scope: scopeOf(call) },
    policy,
    verdict: judge(call, { policy }),
    twins: [],
    rejectedCalls: [],
    newId: hold,
    now: at,
  });
  const birth = { type: "hold.opened", ...opened };
  const changes = changesOf(n, birth.opening);
  return [{ ...birth, at }, ...changes].map((event) => ({ ...event, hold }));
}

/** A finished hold is in no index, so its records are all that there is to write. */
function putRecords(pipeline, life) {
  for (const view of VIEWS) {
    const events = life.filter((event) => view.idOf(event) !== undefined);
    if (events.length === 0) continue;
    const record = events.reduce(view.evolve, undefined);
    pipeline.hset(view.key, view.idOf(events[0]), JSON.stringify(record));
  }
}

/** The holds open in the `days` that end a day before `now`. Gives when the first did, and how many events there are. */
export async function fillHistory(
  redis,
  { holds, days = holds / 500, now = Date.now() },
) {
  const policy = parsePolicy(readFileSync(POLICY, "utf8"), "policy.yaml");
  const start = now - (days + 1) * DAY;
  const timeOf = (n) => Math.floor(start + (n * days * DAY) / holds);
  let waiting = [];
  for (let first = 0; first < holds; first += AT_ONCE) {
    const pipeline = redis.pipeline();
    const next = Math.min(first + AT_ONCE, holds);
    for (let n = first; n < next; n++) {
      const life = lifeOf(n, policy, timeOf(n));
      putRecords(pipeline, life);
      waiting.push(...life);
    }
    const isDue = ({ at }) => next === holds || at < timeOf(next);
    for (const event of waiting.filter(isDue).sort((a, b) => a.at - b.at)) {
      const fields = ["v", FORMAT, "event", JSON.stringify(event)];
      pipeline.xadd(STREAM_KEY, `${event.at}-*`, ...fields);
    }
    waiting = waiting.filter((event) => !isDue(event));
    for (const [error] of await pipeline.exec()) if (error) throw error;
  }
  return { start, events: await redis.xlen(STREAM_KEY) };
}
