// The promises about questions: an answer counts only for the words that it was given to, and an
// undo takes back one named answer or is refused.
import { isDeepStrictEqual } from "node:util";
import type { Model } from "./model.ts";
import type { Product, QuestionCard } from "./product.ts";
import type { QuestionStep } from "./steps.ts";

interface Given {
  id: string;
  person: string;
  answer: string;
  words: string;
  receipt: string;
  /** The answer that it replaced. */
  before?: Given;
}

const asShown = (given?: Given) =>
  given && given.answer !== "reopen"
    ? { person: given.person, answer: given.answer }
    : undefined;

export class Questions {
  readonly #model: Model;
  readonly #product: Product;
  /** By question, the answer that stands. */
  readonly #standing = new Map<string, Given | undefined>();
  readonly #given: Given[] = [];
  /** The latest question's card, and the one with other words that came before it. */
  #card?: QuestionCard;
  #staleCard?: QuestionCard;

  constructor(model: Model, product: Product) {
    this.#model = model;
    this.#product = product;
  }

  play(step: QuestionStep): Promise<void> {
    if (step.kind === "question") return this.#ask(step);
    return step.kind === "answer" ? this.#answer(step) : this.#undo(step);
  }

  async #ask({ words, key }: QuestionStep & { kind: "question" }) {
    const { value: card } = await this.#product.askQuestion(words, key);
    if (!card) return;
    if (this.#card?.words !== words) this.#staleCard = this.#card;
    this.#card = card;
    const given = this.#standing.get(card.id);
    if (asShown(given) && given?.words !== words) {
      this.#model.reached.push("question with new words after an answer");
      this.#standing.set(card.id, undefined);
      if (card.shown) this.#model.fail("An old answer serves new words");
      return;
    }
    if (card.shown) this.#model.reached.push("answer told to its agent");
    this.#check(card);
  }

  async #answer({ person, answer, stale }: QuestionStep & { kind: "answer" }) {
    const seen = stale ? this.#staleCard : this.#card;
    if (!seen) return;
    const { id, words } = seen;
    const before = this.#standing.get(id);
    // A double press may be one answer or two, so its receipts have no one meaning.
    if (before?.person === person && before.answer === answer) return;
    const { value: receipt, refusal } = await this.#product.answerQuestion(
      person,
      seen,
      answer,
    );
    const card = await this.#look(id);
    if (receipt) {
      if (card.words !== words)
        this.#model.fail("An answer counted for words that have changed");
      const given = { id, person, answer, words, receipt, before };
      this.#given.push(given);
      this.#standing.set(id, given);
    } else if (!stale && !asShown(before) && answer !== "reopen") {
      this.#model.fail("An answer was refused", refusal);
    }
    this.#check(card);
  }

  async #undo({ person, older }: QuestionStep & { kind: "undo answer" }) {
    const theirs = this.#given.filter((given) => given.person === person);
    const named = theirs.at(older ? -2 : -1);
    if (!named) return;
    const { refusal } = await this.#product.undoReceipt(person, named.receipt);
    const card = await this.#look(named.id);
    if (!refusal && this.#standing.get(named.id) === named) {
      this.#model.reached.push("undo of an answer");
      // The answer before it may come back, under its own author's name.
      this.#standing.set(named.id, card.shown && named.before);
    }
    this.#check(card, "An undo changed another answer than its own");
  }

  async #look(id: string): Promise<QuestionCard> {
    const card = await this.#product.readQuestion(id);
    if (this.#card?.id === id) this.#card = card;
    return card;
  }

  #check(card: QuestionCard, kind = "A question has another answer"): void {
    const given = this.#standing.get(card.id);
    const expected = asShown(given);
    if (card.shown && given && given.words !== card.words)
      this.#model.fail("An old answer serves new words");
    if (isDeepStrictEqual(card.shown, expected)) return;
    const [is, should] = [card.shown, expected].map((one) =>
      one ? `${one.answer} by ${one.person}` : "none",
    );
    this.#model.fail(kind, `${is}, not ${should}`);
  }
}
