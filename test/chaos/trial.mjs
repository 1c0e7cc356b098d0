// A trial gets calls approved, bars them in some way, and then asks for them.
import { chanceOf } from "./chance.mjs";
import { insist } from "./http.mjs";
import { KEEPER, MANAGER } from "./team.mjs";

/** Calls to a connector of their own, and all that their clients were told. */
export class Trial {
  /** Each leave to run: `{ call, sentAt, at }`. */
  yeses = [];
  /** Each span in which a call must not run: `{ kind, call, from, until? }`. */
  bars = [];
  /** What else went wrong: `{ kind, what }`. */
  faults = [];
  #run;
  #chance;
  #holds = new Map();
  #asked = 0;

  constructor(run) {
    const number = run.trials.push(this);
    this.#run = run;
    this.#chance = chanceOf(run.options.seed, -500_000 - number);
    this.connector = `vault${number}x`;
  }

  send(token, path, options = {}, note = undefined) {
    return insist(this.#run, this.#chance, path, { token, ...options }, note);
  }

  manage(path, body, note) {
    return this.send(this.#run.tokens[MANAGER], path, { body }, note);
  }

  /** A call is named by its action and perhaps a word more, as in "open first". */
  requestOf(call) {
    const [action, which = ""] = call.split(" ");
    const args = { which, to: this.connector };
    return { connector: this.connector, action, args };
  }

  /** Each time under a new key, so that a yes is never the repeat of an earlier one. */
  async ask(call, fields) {
    const key = `${this.#asked++}`;
    const body = { ...this.requestOf(call), ...fields };
    const token = this.#run.tokens[KEEPER];
    const answer = await this.send(token, "/v1/calls", { key, body }, () => {
      const sentAt = Date.now();
      return (told) => {
        if (told?.status !== 200) return;
        this.yeses.push({ call, sentAt, at: Date.now() });
      };
    });
    if (answer.status === 202) this.#holds.set(call, answer.body.execution_id);
    return answer;
  }

  idOf(call) {
    return this.#holds.get(call);
  }

  /** For round 1, so that a copy of the request that comes late is no new yes. */
  decide(call, token, fields, note) {
    const path = `/v1/items/${this.idOf(call)}/actions`;
    return this.send(token, path, { body: { round: 1, ...fields } }, note);
  }

  async approve(call, token = this.#run.tokens[MANAGER], fields = {}) {
    await this.ask(call);
    return this.decide(call, token, { action: "approve", ...fields });
  }

  /** For a call whose release or denial was acknowledged. */
  async expect(call, status) {
    const { body } = await this.manage(`/v1/calls/${this.idOf(call)}`);
    if (body.status === status) return;
    const what = `"${call}" was ${status}, and is now ${body.status}`;
    this.faults.push({ kind: "decision lost", what });
  }

  /** From now on. Gives the bar, which lasts until it is given an end. */
  bar(kind, call) {
    const bar = { kind, call, from: Date.now() };
    this.bars.push(bar);
    return bar;
  }

  /** Asks for each call that is still barred, from two agents at once. */
  async tryBars() {
    const barred = this.bars.filter(({ until }) => !until);
    await Promise.all([...barred, ...barred].map(({ call }) => this.ask(call)));
    this.#run.count("barred requests", 2 * barred.length);
  }
}

export function trialViolationsOf(trial) {
  const { connector, bars, yeses, faults } = trial;
  const crossed = bars.flatMap(({ kind, call, from, until = Infinity }) =>
    yeses
      .filter(
        (yes) => yes.call === call && yes.sentAt >= from && yes.at < until,
      )
      .map(({ sentAt }) => ({
        kind,
        what: `"${call}" ran, asked ${sentAt - from} ms after it was barred`,
      })),
  );
  return [...crossed, ...faults].map(({ kind, what }) => ({
    kind,
    detail: `${connector}: ${what}`,
    record: trial,
  }));
}

/** What was barred for good must still be so, after every blow that came since. */
export async function judgeTrials(run) {
  for (const trial of run.trials) await trial.tryBars();
  return run.trials.flatMap(trialViolationsOf);
}
