import { chanceOf } from "./chance.mjs";
import { gapsDuring } from "./gaps.mjs";
import { insist } from "./http.mjs";
import { planOf } from "./plan.mjs";

const USUAL_STATUSES = [200, 202, 403, 409, 410, 503];

/** One call, and all that its clients did and were told. The checks read nothing else of the run. */
export class Call {
  /** Each statement about a hold: `{ hold, status, source, sentAt, at, round?, decidedBy?, votes? }`. */
  told = [];
  /** Each try at a decision: `{ hold, action, person, surface, round, at, status? }`. */
  moves = [];
  /** Each leave to run: `{ hold, sentAt, at, key? }`. Those with the same key are one, repeated. */
  releases = [];
  /** Answers that no request of the run should get. */
  oddities = [];
  startedAt = Date.now();
  #run;

  constructor(run, number) {
    this.#run = run;
    this.chance = chanceOf(run.options.seed, number);
    this.plan = planOf(this.chance, number, run.options.platforms);
    this.name = this.plan.request.args.order;
  }

  /** The first hold that anyone heard of. People decide that one. */
  get hold() {
    return this.told[0]?.hold;
  }

  hear(statement) {
    if (this.told.length === 0) this.#run.held += 1;
    this.told.push({ at: Date.now(), ...statement });
  }

  /** Whether Redis may have lost writes since it began. */
  get isShaken() {
    return gapsDuring(this.#run.gaps, this.startedAt, Date.now()).length > 0;
  }

  /** `source` says what kind of request it is. `note` is as for `insist`. */
  send(source, path, options, note) {
    return insist(this.#run, this.chance, path, options, () => {
      const noteAnswer = note?.();
      const sentAt = Date.now();
      return (answer) => {
        if (!answer) return;
        const { status, body } = answer;
        const mayBeGone =
          status === 404 && (source === "find" || this.isShaken);
        if (!USUAL_STATUSES.includes(status) && !mayBeGone)
          this.oddities.push(`${path} answered ${status}: ${body.detail}`);
        if (body.execution_id)
          this.hear({ ...statementOf(source, body), sentAt });
        noteAnswer?.(answer);
      };
    });
  }
}

export function statementOf(source, body) {
  const givesUse = source === "ask" || source === "queue";
  const isUsed =
    body.status === "already_used" || (givesUse && body.status === "approved");
  return {
    source,
    hold: body.hold_id ?? body.execution_id,
    status: isUsed ? "used" : body.status,
    round: body.round,
    decidedBy: body.decided_by ?? undefined,
    votes: body.votes,
    isRead: source === "read" || source === "find",
    isPromise:
      (givesUse && body.status === "approved") ||
      (source === "move" && ["denied", "cancelled"].includes(body.status)),
  };
}
