import { request } from "node:http";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

const HANG_UP_RATE = 0.02;
const LOST_REPLY_RATE = 0.02;
const PATIENCE = 60_000;

/** Gives `{ status, body }`, or undefined if no whole answer came. `fetch` would cost more than the service does. */
export function send(url, options, hangUpAfter = PATIENCE) {
  const { token, key, body, method: given } = options;
  const headers = {
    authorization: `Bearer ${token}`,
    ...(key && { "idempotency-key": key }),
  };
  return new Promise((resolve) => {
    const method = given ?? (body ? "POST" : "GET");
    const sent = request(url, { method, headers }, (response) => {
      json(response).then(
        (answer) => finish({ status: response.statusCode, body: answer }),
        () => finish(),
      );
    });
    const timer = setTimeout(() => sent.destroy(), hangUpAfter);
    function finish(answer) {
      clearTimeout(timer);
      resolve(answer);
    }
    sent.on("error", () => finish()).end(body && JSON.stringify(body));
  });
}

/**
 * Repeats a request, at either API process, until it has an answer. `note` is called before each try, and
 * what it returns is given that try's answer, also one that the client then treats as lost.
 */
export async function insist(run, chance, path, options, note = () => {}) {
  const isUnlucky = (rate, name) => {
    const strikes = run.isStormy && chance.odds(rate);
    if (strikes) run.count(name);
    return strikes;
  };
  for (let tries = 1; ; tries++) {
    const url = await run.until(
      () => chance.pick(run.cluster.apiUrls()),
      "an API process",
    );
    const patience = isUnlucky(HANG_UP_RATE, "hang-ups")
      ? chance.below(20)
      : PATIENCE;
    const noteAnswer = note();
    const answer = await send(url + path, options, patience);
    noteAnswer?.(answer);
    if (!answer || answer.status === 503)
      await sleep(200 + chance.below(300 * Math.min(tries, 5)));
    else if (!isUnlucky(LOST_REPLY_RATE, "discarded answers")) return answer;
  }
}
