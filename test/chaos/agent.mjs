import { AGENT } from "./team.mjs";

const WAIT_SECONDS = 4;

export function expiryOf({ plan: { lifetime } }) {
  return lifetime && new Date(Date.now() + lifetime).toISOString();
}

function ask(run, call, key, fields, wait = 0) {
  const body = { ...call.plan.request, ...fields };
  const note = () => {
    const sentAt = Date.now();
    return ({ status, body: { execution_id: hold } }) => {
      if (status === 200)
        call.releases.push({ hold, key, sentAt, at: Date.now() });
    };
  };
  const options = { token: run.tokens[AGENT], key, body };
  return call.send("ask", `/v1/calls?wait=${wait}`, options, note);
}

/** As an agent that has forgotten that the call ran. */
export async function askAgain(run, call) {
  if (call.plan.isQueued) return;
  const fields = { execution_id: call.releases[0].hold };
  await ask(run, call, `again-${Date.now()}`, fields);
}

/** Each change of policy rewrites every open hold, so a long run must not pile them up. */
export async function withdrawLeftovers(run, call) {
  if (!call.plan.isTidy || call.plan.lifetime) return;
  const told = call.told.filter(({ source }) => source !== "card");
  const latest = new Map(told.map(({ hold, status }) => [hold, status]));
  for (const [hold, status] of latest) {
    if (status !== "pending_approval") continue;
    call.moves.push({
      hold,
      action: "cancel",
      surface: "http",
      at: Date.now(),
    });
    const options = { token: run.tokens[AGENT], body: {} };
    await call.send("move", `/v1/calls/${hold}/cancel`, options);
  }
}

/** Not done in the first request, which would be refused if its `expires_at` passed during an outage. */
export async function shortenHold(run, call) {
  const { lifetime, isQueued, racers } = call.plan;
  if (!lifetime || isQueued) return;
  const fields = { execution_id: call.hold, expires_at: expiryOf(call) };
  await ask(run, call, racers[0].key, fields);
}

/** One of the copies of an agent that race to make the same call. */
async function race(run, call, { key, namesHold }, people) {
  let answer = await ask(run, call, key);
  const named = namesHold ? { execution_id: answer.body.execution_id } : {};
  while (answer.status === 202 && call.plan.waits && !people.areDone)
    answer = await ask(run, call, key, named, WAIT_SECONDS);
  await people.done;
  // Whatever it was told: a denial may have been undone, and a release must not come again.
  await ask(run, call, key, named);
}

export async function askOverHttp(run, call, done) {
  const people = { areDone: false };
  people.done = done
    .catch(() => {})
    .then(() => {
      people.areDone = true;
    });
  const { racers, outcome } = call.plan;
  await Promise.all(racers.map((racer) => race(run, call, racer, people)));
  const [release] = call.releases;
  if (!release || !outcome) return;
  const options = { token: run.tokens[AGENT], body: outcome };
  await call.send("outcome", `/v1/calls/${release.hold}/outcome`, options);
}
