import { AGENT } from "./team.mjs";

const WAIT_SECONDS = 4;

/** One of the copies of an agent that race to make the same call. */
async function race(run, call, { key, namesHold }, people) {
  let hold;
  async function ask(wait) {
    const body = {
      ...call.plan.request,
      ...(namesHold && { execution_id: hold }),
    };
    const options = { token: run.tokens[AGENT], key, body };
    const noteAnswer = (answer) => {
      if (answer.status !== 200) return;
      call.releases.push({
        hold: answer.body.execution_id,
        key,
        at: Date.now(),
      });
    };
    const path = `/v1/calls?wait=${wait}`;
    const answer = await call.send("ask", path, options, () => noteAnswer);
    hold ??= answer.body.execution_id;
    return answer.status;
  }

  let status = await ask(0);
  while (status === 202 && call.plan.waits && !people.areDone)
    status = await ask(WAIT_SECONDS);
  await people.done;
  // Whatever it was told: a denial may have been undone, and a release must not come again.
  await ask(0);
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
