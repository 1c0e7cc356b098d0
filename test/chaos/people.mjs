import { setTimeout as sleep } from "node:timers/promises";
import { shortenHold } from "./agent.mjs";
import { AGENT, APPROVERS, MANAGER } from "./team.mjs";

const LABELS = { approve: "Approve", deny: "Deny", undo: "Undo" };
const TRIES = 3;
const PATIENCE = 3000;

/** Polls until `look` finds something or a person's patience is over. */
async function briefly(look) {
  const end = Date.now() + PATIENCE;
  for (let wait = 30; ; wait *= 2) {
    const found = await look();
    if (found || Date.now() > end) return found;
    await sleep(Math.min(wait, 500));
  }
}

/** The people who decide one call. */
export class People {
  #run;
  #call;
  /** The first card seen on each platform, whose buttons go stale. */
  #firstSeen = {};

  constructor(run, call) {
    this.#run = run;
    this.#call = call;
  }

  async decide() {
    const call = this.#call;
    await (call.plan.isQueued
      ? this.#findJob()
      : this.#run.until(() => call.hold, `a hold for ${call.name}`));
    await shortenHold(this.#run, call);
    await sleep(call.plan.hesitation);
    let hold = {
      id: call.hold,
      status: "pending_approval",
      round: 1,
      votes: [],
    };
    if (call.plan.lifetime || call.isShaken) hold = await this.#read();
    for (const step of call.plan.steps) {
      if (hold.id) hold = await this.#take(step, hold);
    }
  }

  /** A job gets no answer until its end, so its runtime looks it up. If Redis may have lost it, it is added again. */
  async #findJob() {
    const run = this.#run;
    const call = this.#call;
    const options = { token: run.tokens[AGENT] };
    const look = async () => {
      await sleep(200);
      await call.send("find", `/v1/calls/${call.name}`, options);
      return call.hold;
    };
    await run.until(async () => {
      if (await briefly(look)) return true;
      if (call.isShaken) await run.runtime.ask(call);
    }, `a hold for ${call.name}`);
  }

  async #read() {
    const call = this.#call;
    const options = { token: this.#run.tokens[MANAGER] };
    return (await call.send("read", `/v1/calls/${call.hold}`, options)).body;
  }

  /** A press can die with the chat process. Like anyone who sees no change, they press again. */
  async #take(step, before) {
    const shouldChange = step.some((move) => this.#counts(move, before));
    const stateOf = ({ status, round, votes }) => `${status} ${round} ${votes}`;
    const change = async () => {
      const now = await this.#read();
      return (!shouldChange || stateOf(now) !== stateOf(before)) && now;
    };
    const isAnswered =
      step === this.#call.plan.steps.at(-1) &&
      !step.some(({ surface }) => surface in this.#run.cards);
    for (let tries = 0; tries < TRIES; tries++) {
      await Promise.all(step.map((move) => this.#make(move, before)));
      if (isAnswered) break;
      const after = await briefly(change);
      if (after) return after;
    }
    return before;
  }

  #counts({ action, person, isStale }, { status }) {
    if (isStale || !APPROVERS.includes(person)) return false;
    if (action !== "undo") return status === "pending_approval";
    return !this.#call.plan.isQueued && ["approved", "denied"].includes(status);
  }

  async #make(move, hold) {
    const round = move.isStale ? 1 : hold.round;
    const isChat = move.surface in this.#run.cards;
    const card = isChat && (await this.#cardFor(move, round, hold));
    await (card ? this.#press(move, card) : this.#post(move, round));
  }

  /** Undefined if no card offers that button, and then the move goes over HTTP. */
  async #cardFor(move, round, hold) {
    const { surface, action } = move;
    const look = () =>
      this.#run.cards[surface]
        .of(this.#call)
        .find((one) => one.hold === hold.id);
    const fits = (card) =>
      card?.round === round && card.buttons.includes(LABELS[action]) && card;
    const what = `the ${surface} card of ${this.#call.name}`;
    this.#firstSeen[surface] ??= await (this.#call.plan.isAlike
      ? briefly(look)
      : this.#run.until(() => look() ?? this.#call.isShaken, what).then(look));
    if (!this.#firstSeen[surface]) return undefined;
    const isComing = this.#counts(move, hold);
    return (
      fits(this.#firstSeen[surface]) ||
      (isComing && (await briefly(() => fits(look()))))
    );
  }

  #note({ action, person }, surface, round) {
    const { hold, moves } = this.#call;
    const move = { hold, action, person, surface, round, at: Date.now() };
    moves.push(move);
    return move;
  }

  async #press(move, card) {
    const fake = this.#run.fakes[move.surface];
    await this.#run.until(() => fake.connected, `${fake.name} to connect`);
    // The socket may have dropped again, and the fake refuses a press then.
    if (!fake.connected) return;
    const user = fake.users[move.person];
    const note = () => this.#note(move, move.surface, card.round);
    if (move.action !== "deny") note();
    const seen = await fake.click(card.message, LABELS[move.action], user);
    if (move.action !== "deny") return;
    const form = await briefly(() => seen.form);
    if (!form || !fake.connected) return;
    note();
    await form.submit("Wrong customer");
  }

  #post(move, round) {
    const { action, person } = move;
    const { hold } = this.#call;
    const { tokens } = this.#run;
    const [path, options] =
      action === "cancel"
        ? [`/v1/calls/${hold}/cancel`, { token: tokens[AGENT], body: {} }]
        : [
            `/v1/items/${hold}/actions`,
            // Someone who is not in the team file has no token.
            { token: tokens[person] ?? tokens.dev, body: { action, round } },
          ];
    return this.#call.send("move", path, options, () => {
      const noted = this.#note(move, "http", round);
      return ({ status }) =>
        Object.assign(noted, { status, answeredAt: Date.now() });
    });
  }
}
