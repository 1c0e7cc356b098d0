import { fold } from "../diff/fold.ts";
import { type Button, leadsToYes } from "../message/button.ts";
import { startOf } from "../message/exact-text.ts";
import {
  counted,
  type Field,
  type Line,
  line,
  type Message,
  type Span,
} from "../message/message.ts";
import type { Fullness } from "../platform.ts";
import { type Card, messageOfCard } from "./card.ts";

/** A pending card leaves room for the lines that its outcome will add. */
const PENDING_SHARE = 0.85;
/** The range of lengths to which each text may be cut. The least fits any platform. */
const SHORTEST_CUT = 8;
const LONGEST_CUT = 1500;
/** A card cut harder also shows fewer fields: one for each so many characters of the cut. */
const CUT_FOR_EACH_FIELD = 12;
/** More than any platform takes. It spares rendering a huge card only to learn that. */
const MOST_FIELDS = 300;

function lengthOf(spans: Span[]): number {
  return spans.reduce((sum, span) => {
    if (typeof span === "string") return sum + span.length;
    return span.kind === "untrusted" ? sum + span.text.length : sum;
  }, 0);
}

export function sizeOf(block: Line | Field): number {
  const own =
    block.kind === "field" ? block.label.length + (block.box?.length ?? 0) : 0;
  return own + lengthOf(block.spans);
}

/** Cuts texts to one length, and counts what it took away. */
class Cutter {
  missing = 0;
  readonly #length: number;

  constructor(length: number) {
    this.#length = length;
  }

  #cut(text: string): string {
    if (text.length <= this.#length) return text;
    const start = startOf(text, this.#length);
    this.missing += text.length - start.length;
    return `${start}…`;
  }

  #spans(spans: Span[]): Span[] {
    return spans.map((span) => {
      if (typeof span === "string") return span;
      if (span.kind === "untrusted")
        return { ...span, text: this.#cut(span.text) };
      if (span.kind !== "mention") return span;
      return {
        ...span,
        person: { ...span.person, name: this.#cut(span.person.name) },
      };
    });
  }

  line(uncut: Line): Line {
    return { ...uncut, spans: this.#spans(uncut.spans) };
  }

  /** A diff gives up its unchanged lines first, so that the change stays in view. */
  #folded(whole: Field): Field {
    if (!whole.diff || !whole.box || whole.box.length <= this.#length)
      return whole;
    const { text, missing } = fold(whole.box);
    this.missing += missing;
    return missing > 0 ? { ...whole, box: text, diff: { changed: [] } } : whole;
  }

  field(whole: Field): Field {
    const uncut = this.#folded(whole);
    const box = uncut.box && this.#cut(uncut.box);
    const notes = [uncut.note, box !== whole.box && "cut short"];
    const note = notes.filter(Boolean).join(", ") || undefined;
    return { ...uncut, note, box, spans: this.#spans(uncut.spans) };
  }
}

function reviewInPlaceOfApprove(button: Button): Button {
  return button.action === "approve" ? { ...button, action: "review" } : button;
}

function canApprove(card: Card): boolean {
  return card.buttons.some((button) => button.action === "approve");
}

function cutCard(card: Card, length: number): Message {
  const cutter = new Cutter(length);
  const all = [...card.args, ...card.claims];
  const shown = all.slice(0, Math.floor(length / CUT_FOR_EACH_FIELD));
  const left = all.slice(shown.length);
  const head = card.head.map((one) =>
    one.kind === "line" ? cutter.line(one) : cutter.field(one),
  );
  const args = shown.map((one) => cutter.field(one));
  const foot = card.foot.map((one) => cutter.line(one));
  const missing = left.reduce((sum, one) => sum + sizeOf(one), cutter.missing);
  const fields =
    left.length > 0
      ? `, ${counted(left.length, "whole field")} among them`
      : "";
  const next = canApprove(card)
    ? "Review shows everything, and you can approve there."
    : "Details shows everything.";
  const gap =
    missing > 0
      ? [
          line(
            `⚠ Not shown: ${counted(missing, "character")}${fields}. ${next}`,
          ),
        ]
      : [];
  const buttons = card.buttons
    .map(reviewInPlaceOfApprove)
    .filter((button) => !leadsToYes(button));
  return messageOfCard({
    ...card,
    head,
    args,
    claims: [],
    foot: [...gap, ...foot],
    buttons,
  });
}

/** The least that a card can be, for when a platform refuses what should have fitted. */
export function smallestCard(card: Card): Message {
  return cutCard(card, SHORTEST_CUT);
}

/**
 * The whole card if it fits. If not, the longest texts are cut first, so that a long body never
 * pushes out a short recipient; the card says how much is missing and has no Approve.
 */
export function fitCard(card: Card, fullness: Fullness): Message {
  const share = canApprove(card) ? PENDING_SHARE : 1;
  const uncut = messageOfCard(card);
  if (card.args.length <= MOST_FIELDS && fullness(uncut) <= share) return uncut;
  let fits = SHORTEST_CUT;
  let tooLong = LONGEST_CUT + 1;
  while (tooLong - fits > 1) {
    const length = (fits + tooLong) >> 1;
    if (fullness(cutCard(card, length)) <= share) fits = length;
    else tooLong = length;
  }
  return cutCard(card, fits);
}
