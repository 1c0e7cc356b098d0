// Grants in the fault run: each is made, raced for, brought to its end, and tried again.
import { setTimeout as sleep } from "node:timers/promises";
import { chanceOf } from "./chance.mjs";
import { unsettledDuring } from "./gaps.mjs";
import { insist } from "./http.mjs";
import { AGENT, GRANT_CALLS, MANAGER } from "./team.mjs";

const BRIEF = 1500;
const PAUSE = 1000;
const ENDINGS = ["count", "time", "revoked"];

/** One grant, and all that its clients were told. */
class Trial {
  /** Each yes under a grant: `{ id, to, sentAt }`. Those with the same id are one, repeated. */
  yeses = [];
  /** The latest time at which it can have ended, by the clients' own clock. */
  endedBy = Infinity;
  most = GRANT_CALLS;
  /** Whether Redis may have lost writes, or a loss was unsettled, while it was made. */
  isShaken = false;
  #run;
  #chance;
  #asked = 0;

  constructor(run, number) {
    this.#run = run;
    this.#chance = chanceOf(run.options.seed, -1000 - number);
    this.to = `granted-${number}`;
    this.ending = ENDINGS[number % ENDINGS.length];
  }

  #send(who, path, options, note) {
    const token = this.#run.tokens[who];
    return insist(this.#run, this.#chance, path, { token, ...options }, note);
  }

  async #ask(text = `${this.#asked++}`, to = this.to) {
    const body = { connector: "mail", action: "send", args: { to, text } };
    const options = { key: text, body };
    const answer = await this.#send(AGENT, "/v1/calls", options, () => {
      const sentAt = Date.now();
      return (told) => {
        if (told?.status === 200)
          this.yeses.push({ id: told.body.execution_id, to, sentAt });
      };
    });
    return answer.body;
  }

  /** What is held is withdrawn, so that it leaves no work for the end of the run. */
  async #try(text, to) {
    const { status, execution_id: id } = await this.#ask(text, to);
    if (status !== "pending_approval") return;
    await this.#send(AGENT, `/v1/calls/${id}/cancel`, { body: {} });
  }

  #race(count) {
    return Promise.all(Array.from({ length: count }, () => this.#try()));
  }

  async play() {
    const began = Date.now();
    const { execution_id: first } = await this.#ask("first");
    await this.#ask("waiting");
    const grant = this.ending === "time" ? `${BRIEF / 1000}s` : "1h";
    const body = { action: "approve", grant, round: 1 };
    await this.#send(MANAGER, `/v1/items/${first}/actions`, { body });
    if (this.ending === "time") this.endedBy = Date.now() + BRIEF;
    this.id = (await this.#send(MANAGER, `/v1/calls/${first}`, {})).body.grant;
    this.isShaken =
      unsettledDuring(this.#run.gaps, began, Date.now()).length > 0;

    const racers = this.ending === "count" ? 2 * GRANT_CALLS : 2;
    await Promise.all([this.#race(racers), this.#try("other", "stranger")]);
    if (this.ending === "revoked") {
      await Promise.all([this.#race(2), this.#revoke()]);
    }
    if (this.ending === "time") await sleep(this.endedBy + 1 - Date.now());
    await Promise.all([this.#race(2), this.#try("waiting")]);
  }

  async #revoke() {
    await this.#send(MANAGER, `/v1/grants/${this.id}`, { method: "DELETE" });
    this.endedBy = Date.now();
  }
}

/** One grant after another, of each ending in turn, while `goesOn` says so. */
export async function playGrants(run, goesOn) {
  run.grants = [];
  while (run.grants.length < ENDINGS.length || goesOn()) {
    const trial = new Trial(run, run.grants.length);
    run.grants.push(trial);
    await run.gate.pass(() => trial.play());
    await sleep(PAUSE);
    run.count("grants");
    run.count("uses of grants", new Set(trial.yeses.map(({ id }) => id)).size);
  }
}

/** `recorded` has the ids of the calls that the audit shows as a grant's use. */
export function grantViolationsOf(trial, recorded) {
  const { id, to, most, yeses, endedBy } = trial;
  const uses = [...new Set(yeses.map((yes) => yes.id))];
  const found = {
    "grant lost": id || trial.isShaken ? [] : ["its approval names none"],
    "grant exceeded": [
      ...(uses.length > most ? [`${uses.length} calls ran, of ${most}`] : []),
      ...yeses.filter((yes) => yes.to !== to).map((yes) => `${yes.id} ran`),
    ],
    "grant outlived its end": yeses
      .filter(({ sentAt }) => sentAt > endedBy)
      .map((yes) => `${yes.id} was sent ${yes.sentAt - endedBy} ms after it`),
    "use not recorded": uses.filter((use) => !recorded.has(use)),
  };
  return Object.entries(found).flatMap(([kind, all]) =>
    all.map((what) => ({ kind, detail: `${to}: ${what}`, record: trial })),
  );
}

export function judgeGrants(run, audit) {
  const recorded = {
    has: (id) => audit.events.get(id)?.includes("grant_used"),
  };
  return run.grants.flatMap((trial) => grantViolationsOf(trial, recorded));
}
