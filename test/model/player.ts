// Takes each step on the product, and has the model judge what came of it.
import { isYes, judgeAnswer, noteOutcome, noteRequest } from "./answers.ts";
import { judgeDialog } from "./dialogs.ts";
import { judgeJob } from "./jobs.ts";
import { type Hold, isOpen, Model } from "./model.ts";
import {
  barToUndo,
  judgeAlways,
  judgeApproval,
  judgeDenial,
  judgeEdit,
  judgeGrant,
  judgeUndo,
} from "./presses.ts";
import type { Product } from "./product.ts";
import { Questions } from "./questions.ts";
import {
  type AuditRow,
  checkActivity,
  checkAudit,
  checkCard,
  followCard,
  followCards,
} from "./record.ts";
import { Sessions } from "./sessions.ts";
import type { Ask, MakeGrant, Press, Step, Undo, Vote } from "./steps.ts";
import {
  argsOf,
  COVERS,
  isSameScope,
  MINUTE,
  type Policy,
  proxyOf,
  type Rule,
  TOOLS,
} from "./world.ts";

/** Each step takes this long, so that none falls exactly on a deadline. */
const STEP_MS = 10;
/** The steps that can overtake the service's review of its holds. */
const OVERTAKING = ["ask", "job", "approve", "deny", "dialog", "session"];

type StepOf<Kind> = Step & { kind: Kind };

const summaryOf = ({ status, people, deeds, reopenings }: Hold) =>
  `${status} ${people} ${deeds.length} ${reopenings}`;

export class Player {
  readonly model: Model;
  readonly #product: Product;
  readonly #questions: Questions;
  readonly #sessions: Sessions;
  /** What each person was last shown, by their name and the hold's id. */
  readonly #sentences = new Map<
    string,
    { offer: string; known: Hold[]; rule: Rule }
  >();
  readonly #receipts = new Map<string, { id: string; reopenings: number }>();
  /** By person, their last review of a batch, with how often each call had been reopened. */
  readonly #looks = new Map<string, { id: string; shown: Map<Hold, number> }>();
  /** How things stood at the last check. */
  readonly #checked = new Map<Hold, string>();
  #audit: AuditRow[] = [];
  #allowed = 0;
  #hasNews = false;

  constructor(product: Product, policy: Policy) {
    this.#product = product;
    this.model = new Model(policy, product.clock.now);
    this.#questions = new Questions(this.model, product);
    this.#sessions = new Sessions(this.model, product);
    product.setFiles(this.model);
  }

  async play(step: Step): Promise<void> {
    const isUnsure = this.model.holds.some((hold) => hold.isUnsure);
    if (this.model.needsReview && (isUnsure || !OVERTAKING.includes(step.kind)))
      await this.#checkCards();
    this.#wait(STEP_MS);
    await this.#take(step);
    if (!("late" in step && step.late)) await this.#checkCards();
  }

  async finish(): Promise<void> {
    await this.#checkCards(true);
    await this.checkReports();
    for (const difference of await this.#product.differences())
      this.model.fail("The ledger does not verify", JSON.stringify(difference));
  }

  /** Reads only the cards whose holds have changed, in the model or in the ledger, unless it is to read all. */
  async #checkCards(all = false): Promise<void> {
    const { model } = this;
    if (model.violations.size > 0) return;
    if (model.needsReview) await this.#product.review();
    model.needsReview = false;
    const stored = this.#product.takeStored();
    const changed = model.holds.filter(
      (hold) =>
        all ||
        stored.includes(hold.id) ||
        this.#checked.get(hold) !== summaryOf(hold),
    );
    this.#hasNews ||= changed.length + stored.length > 0;
    const cards = await Promise.all(
      changed.map(({ id }) => this.#product.card(id)),
    );
    for (const [index, hold] of changed.entries()) {
      followCard(model, hold, cards[index]);
      checkCard(model, hold, cards[index]);
      this.#checked.set(hold, summaryOf(hold));
    }
  }

  /** Reads the audit and Activity whole, since a later event could change an old row. */
  async checkReports(): Promise<void> {
    const { model } = this;
    if (model.violations.size > 0 || model.needsReview) return;
    if (!this.#hasNews && this.#allowed === model.allowedAt.length) return;
    const [audit, activity] = await Promise.all([
      this.#product.audit(),
      this.#product.activity(),
    ]);
    checkAudit(model, audit, this.#audit);
    checkActivity(model, activity);
    this.#audit = audit;
    this.#allowed = model.allowedAt.length;
    this.#hasNews = false;
  }

  #wait(span: number): void {
    this.model.passTime(span);
    this.#product.clock.now = this.model.now;
  }

  #take(step: Step): unknown {
    const { model } = this;
    const product = this.#product;
    switch (step.kind) {
      case "ask":
        return this.#ask(step);
      case "job":
        return product
          .takeJob(step)
          .then((answer) => judgeJob(model, step, answer));
      case "approve":
      case "deny":
        return this.#vote(step);
      case "undo":
        return this.#undo(step);
      case "read":
        return this.#read(step);
      case "grant":
        return this.#grant(step);
      case "always":
        return this.#always(step);
      case "delete always":
        model.always = [];
        model.editFiles(model.policy, model.finance);
        return product.deleteAlways(model);
      case "revoke":
        return this.#revoke(step);
      case "review batch":
        return this.#reviewBatch(step);
      case "decide batch":
        return this.#decideBatch(step);
      case "dialog":
        return this.#dialog(step);
      case "proxy":
        model.proxies.add(proxyOf(step.call));
        return product.startProxy(step.call);
      case "stop waiting":
        return this.#sessions.stopWaiting(step);
      case "session":
        return this.#sessions.report(step);
      case "cancel":
        return this.#cancel(step);
      case "report":
        return this.#report(step);
      case "pry":
        return this.#pry(step);
      case "question":
      case "answer":
      case "undo answer":
        return this.#questions.play(step);
      case "pause":
        model.pause(step);
        return product.pause(step);
      case "resume":
        model.pauses = [];
        return product.resume();
      case "lose history":
        model.loseHistory();
        return product.loseHistory();
      case "settle":
        model.isHistoryLost = false;
        return product.settle();
      case "policy":
        model.editFiles(
          { ...model.policy, [step.tool]: step.rule },
          model.finance,
        );
        return product.setFiles(model);
      case "team":
        model.editFiles(model.policy, step.finance);
        return product.setFiles(model);
      case "covers":
        model.covers = COVERS[step.covers];
        model.editFiles(model.policy, model.finance);
        return product.setFiles(model);
      case "away":
        model.away.set(
          step.person,
          model.now + (step.minutes ?? Infinity) * MINUTE,
        );
        return product.away(step.person, step.minutes);
      case "back":
        model.away.delete(step.person);
        return product.back(step.person);
      case "wait":
        return this.#wait(step.minutes * MINUTE);
      case "tick":
        return product.tick();
    }
  }

  async #ask(ask: Ask): Promise<void> {
    const { model } = this;
    const hold = model.holdOf(ask);
    if ((ask.named || ask.older) && !(ask.named && hold)) return;
    const send = () => this.#product.ask(ask, ask.named ? hold?.id : undefined);
    const answers = await Promise.all(ask.twice ? [send(), send()] : [send()]);
    // Of two that race, the one that used an approval came first, and then any other yes.
    const rank = (answer) =>
      answer.status === "approved" ? 2 : +isYes(answer);
    if (hold) {
      noteRequest(model, ask, hold);
      await followCards(model, this.#product, [hold]);
    }
    for (const answer of answers.sort((a, b) => rank(b) - rank(a)))
      judgeAnswer(model, ask, answer);
  }

  /** The hold that a press is for, and the round on the person's card. */
  #aim(press: Press) {
    const hold = this.model.holdOf(press);
    const isStale = press.card === "stale";
    if (!hold || (isStale && !hold.staleRound)) return undefined;
    // Until the review, the card on show may be from before a reopening.
    const current = this.model.needsReview ? undefined : hold.round;
    const round = isStale ? hold.staleRound : press.card && current;
    return { hold, person: press.person, isStale, round };
  }

  async #vote(step: Vote): Promise<void> {
    const aim = this.#aim(step);
    if (!aim || step.edit === step.call.wording) return;
    const { hold, person, round } = aim;
    const edited =
      step.edit === undefined
        ? undefined
        : { ...hold.call, wording: step.edit };
    const { editable } = TOOLS[hold.call.tool];
    const args = edited && { [editable]: argsOf(edited)[editable] };
    const { refusal, status, receipt } = await this.#product.press(
      person,
      hold.id,
      { action: step.kind, round, args },
      step.withReceipt,
    );
    const pressed = { ...aim, refusal };
    if (edited) judgeEdit(this.model, pressed, edited);
    else if (step.kind === "deny") judgeDenial(this.model, pressed);
    else judgeApproval(this.model, pressed, status);
    if (!receipt) return;
    const { reopenings } = hold;
    this.#receipts.set(person + hold.id, { id: receipt, reopenings });
  }

  async #undo(step: Undo): Promise<void> {
    const aim = this.#aim(step);
    if (!aim) return;
    const { hold, person, round } = aim;
    if (step.how !== "receipt") {
      const own = step.how === "own";
      const action = { action: "undo", round, own };
      const { refusal } = await this.#product.press(person, hold.id, action);
      judgeUndo(this.model, { ...aim, refusal }, own);
      return;
    }
    const receipt = this.#receipts.get(person + hold.id);
    if (!receipt || hold.isUnsure) return;
    const { refusal } = await this.#product.undoReceipt(person, receipt.id);
    const pressed = { ...aim, isStale: receipt.reopenings !== hold.reopenings };
    // A second press of a receipt's Undo is not refused, so only the card can tell.
    if (!refusal && !barToUndo(this.model, pressed, true))
      judgeUndo(this.model, pressed, true);
  }

  async #read(step: StepOf<"read" | "review batch">): Promise<void> {
    const hold = this.model.holdOf(step);
    const offer = hold && (await this.#product.readOffer(step.person, hold.id));
    if (!offer) return;
    const known = [...this.model.holds];
    const rule = this.model.ruleFor(hold.call);
    this.#sentences.set(step.person + hold.id, { offer, known, rule });
  }

  async #grant(step: MakeGrant): Promise<void> {
    const aim = this.#aim(step);
    if (!aim) return;
    const { hold, person, round } = aim;
    const sentence = this.#sentences.get(person + hold.id);
    const { refusal, grant } = await this.#product.press(person, hold.id, {
      action: "approve",
      round,
      grant: `${step.minutes}m`,
      offer: step.withOffer ? sentence?.offer : undefined,
    });
    const waiting = this.model.holds.filter(
      (other) => other !== hold && other.status === "pending",
    );
    const cards = await Promise.all(
      waiting.map(({ id }) => this.#product.card(id)),
    );
    judgeGrant(
      this.model,
      { ...aim, refusal },
      {
        id: grant,
        minutes: step.minutes,
        released: waiting.filter(
          (_, index) => cards[index].status !== "pending",
        ),
        knownWhenRead: sentence?.known,
      },
    );
  }

  async #always(step: StepOf<"always">): Promise<void> {
    const { model } = this;
    const aim = this.#aim(step);
    if (!aim) return;
    const { hold, person, round } = aim;
    const { offer, rule } = this.#sentences.get(person + hold.id) ?? {};
    const presser = step.byAgent ? { caller: hold.call.caller } : { person };
    const refusal = await this.#product.always(model, presser, hold.id, {
      round,
      offer,
    });
    if (!step.byAgent) judgeAlways(model, { ...aim, refusal }, rule);
    else if (refusal) model.reached.push("Always refused: it is an agent");
    else model.fail("An agent chose Always");
  }

  async #revoke({ call }: StepOf<"revoke">): Promise<void> {
    const { model } = this;
    const grant = model.grants.findLast(({ from }) => isSameScope(from, call));
    if (!grant) return;
    await this.#product.revoke(grant.id);
    model.endGrant(grant, "it was revoked");
  }

  async #reviewBatch(step: StepOf<"read" | "review batch">): Promise<void> {
    const { holds } = this.model;
    const hold = this.model.holdOf(step);
    if (!hold) return;
    const waiting = holds.filter(isOpen).map(({ id }) => id);
    const look = await this.#product.reviewBatch(step.person, hold.id, waiting);
    if (!look) return;
    const shown = holds
      .filter(({ id }) => look.calls.some((call) => call.id === id))
      .map((one) => [one, one.reopenings] as const);
    this.#looks.set(step.person, { id: look.id, shown: new Map(shown) });
  }

  async #decideBatch({ person, action }: StepOf<"decide batch">) {
    const { model } = this;
    const look = this.#looks.get(person);
    if (!look || [...look.shown.keys()].some((hold) => hold.isUnsure)) return;
    const results = await this.#product.decideLook(person, look.id, action);
    // Should it decide a call that was not shown, that call's card will tell.
    const presses = [...look.shown].flatMap(([hold, reopenings]) => {
      const result = results.find(({ id }) => id === hold.id);
      const isStale = reopenings !== hold.reopenings;
      return result ? { ...result, hold, person, isStale } : [];
    });
    for (const pressed of presses) {
      if (action === "deny") judgeDenial(model, pressed);
      else judgeApproval(model, pressed, pressed.status);
      if (!pressed.refusal) model.reached.push("decision in a batch");
    }
  }

  async #dialog(step: StepOf<"dialog">): Promise<void> {
    const { model } = this;
    const hold = model.holdOf(step);
    if (!hold) return;
    const { caller } = hold.call;
    const reply = await this.#product.dialog(caller, hold.id, step.step);
    await followCards(model, this.#product, [hold]);
    judgeDialog(model, hold, step.step, reply);
  }

  async #cancel(step: StepOf<"cancel">): Promise<void> {
    const hold = this.model.holdOf(step);
    if (!hold) return;
    const { refusal } = await this.#product.cancel(hold.call.caller, hold.id);
    if (!isOpen(hold)) return;
    if (refusal) this.model.fail("A cancel was refused", refusal);
    hold.status = "cancelled";
    hold.deeds.push({ event: "cancelled" });
  }

  #lastYes(call) {
    return this.model.yeses.findLast(({ sent }) => isSameScope(sent, call));
  }

  async #report({ call, ok }: StepOf<"report">): Promise<void> {
    const yes = this.#lastYes(call);
    if (!yes) return;
    const { refusal } = await this.#product.report(call.caller, yes.id, ok);
    if (!refusal) noteOutcome(this.model, yes, ok);
    else if (!yes.outcome) this.model.fail("An outcome was refused", refusal);
  }

  async #pry(step: StepOf<"pry">): Promise<void> {
    const { by, call } = step;
    const id = (this.model.holdOf(step) ?? this.#lastYes(call))?.id;
    if (!id || by === call.caller) return;
    const deeds = {
      read: await this.#product.canRead(by, id),
      cancel: !(await this.#product.cancel(by, id)).refusal,
      report: !(await this.#product.report(by, id, true)).refusal,
      answer: !(await this.#product.dialog(by, id, "ran")).refusal,
      await: !(await this.#product.stopWaiting(by, "a", id)).refusal,
    };
    for (const [deed, isDone] of Object.entries(deeds)) {
      if (isDone) this.model.fail(`A token can ${deed} another person's call`);
      else this.model.reached.push("no to another person's token");
    }
  }
}
