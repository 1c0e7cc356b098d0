// Sessions that stop waiting for a hold: what each is told, and how long an approval then lasts.
import { closeDialog } from "./dialogs.ts";
import { REMEMBERED_FOR } from "./grounds.ts";
import type { Hold, Model } from "./model.ts";
import type { Product } from "./product.ts";
import { followCards } from "./record.ts";
import type { SessionStep, StopWaiting } from "./steps.ts";
import { type Caller, HOLD_TTL, repositoryOf, SESSIONS } from "./world.ts";

/** The words that tell a session of each end. It is told of no other. */
const NEWS: Record<string, RegExp> = {
  approved: / approved your call /,
  denied: / denied your call /,
  blocked: /^The policy now blocks /,
  expired: / has run out/,
  lapsed: / has run out/,
};

export interface Session {
  caller: Caller;
  project?: string;
  hasEnded: boolean;
  /** Every hold that it has stopped waiting for, or has taken over. */
  holds: Set<Hold>;
}

/** A grant's approval keeps its time, since the grant has an end of its own. */
const hasOwnTime = (hold: Hold) =>
  hold.status === "approved" && !hold.releasedBy;

export class Sessions {
  readonly #model: Model;
  readonly #product: Product;
  readonly #all = new Map<string, Session>();

  constructor(model: Model, product: Product) {
    this.#model = model;
    this.#product = product;
  }

  /** Two people's sessions may have the same id. */
  #sessionOf(caller: Caller, id: keyof typeof SESSIONS): Session {
    const session = this.#all.get(caller + id) ?? {
      caller,
      project: repositoryOf({ root: SESSIONS[id] }),
      hasEnded: false,
      holds: new Set(),
    };
    this.#all.set(caller + id, session);
    return session;
  }

  async stopWaiting(step: StopWaiting): Promise<void> {
    const model = this.#model;
    const { caller } = step.call;
    const hold = model.holdOf(step);
    const session = this.#sessionOf(caller, step.session);
    if (!hold || session.hasEnded) return;
    const { refusal } = await this.#product.stopWaiting(
      caller,
      step.session,
      hold.id,
    );
    if (refusal) model.fail("A session could not stop waiting", refusal);
    await followCards(model, this.#product, [hold]);
    if (hasOwnTime(hold) && !hold.unheardBy) await this.#followLapse(hold);
    hold.unheardBy = session;
    session.holds.add(hold);
    closeDialog(hold);
  }

  /** An approval that came just before the session stopped waiting is unheard too. */
  async #followLapse(hold: Hold): Promise<void> {
    const { validUntil = 0 } = await this.#product.card(hold.id);
    hold.validUntil = validUntil;
    if (validUntil < hold.decidedAt + HOLD_TTL)
      this.#model.fail("An unheard approval lapses sooner than a hold");
    this.#checkLapse(hold);
  }

  /** Otherwise a token could keep an approval for ever, by not hearing of it again and again. */
  #checkLapse({ validUntil, decidedAt }: Hold): void {
    if (validUntil > decidedAt + HOLD_TTL + REMEMBERED_FOR)
      this.#model.fail("An approval outlasts a hold and the time to collect");
  }

  #takeOver(session: Session): void {
    for (const other of this.#all.values()) {
      const isBeside =
        other.caller === session.caller && other.project === session.project;
      if (!isBeside || !other.hasEnded) continue;
      for (const hold of other.holds) {
        session.holds.add(hold);
        if (hold.unheardBy !== other) continue;
        hold.unheardBy = session;
        this.#model.reached.push("news taken over by the next session");
      }
      other.holds.clear();
    }
  }

  async report(step: SessionStep): Promise<void> {
    const { caller, session: id, state } = step;
    const model = this.#model;
    const session = this.#sessionOf(caller, id);
    const news = await this.#product.reportSession(step);
    session.hasEnded = state === "ended" || state === "closed";
    if (state === "started") this.#takeOver(session);
    await followCards(model, this.#product, [...session.holds]);
    const canHear = !session.hasEnded && state !== "stuck";
    for (const one of news) {
      const hold = model.holds.find(({ id }) => id === one.id);
      if (!hold || !session.holds.has(hold))
        model.fail("A session is told of another's call");
      else if (!canHear) model.fail(`A session that is ${state} is told`);
      else this.#judgeNews(hold, one.text);
    }
    if (!canHear) return;
    for (const hold of session.holds) {
      if (!hold.unheardBy || hold.status === "pending") continue;
      if (!NEWS[hold.status]) hold.unheardBy = undefined;
      else if (hold.unheardBy === session)
        model.fail(`A session is not told that its call is ${hold.status}`);
    }
  }

  #judgeNews(hold: Hold, text: string): void {
    const model = this.#model;
    if (!hold.unheardBy) model.fail("A decision is told twice");
    if (!NEWS[hold.status]?.test(text))
      model.fail(`Untrue news of a call that is ${hold.status}`, text);
    model.reached.push(`news of a call that is ${hold.status}`);
    hold.unheardBy = undefined;
    if (!hasOwnTime(hold)) return;
    if (model.now - hold.decidedAt > REMEMBERED_FOR)
      model.reached.push("approval heard after its usual time to collect");
    hold.validUntil = model.now + REMEMBERED_FOR;
    this.#checkLapse(hold);
  }
}
