// Cuts a card to fit a chat platform. A cut card says what is missing, and cannot be approved from.

import { fold } from "../diff/rows.ts";
import { type Button, leadsToYes } from "../message/button.ts";
import { startOf } from "../message/exact-text.ts";
import {
  buttonRow,
  counted,
  type Field,
  line,
  type Message,
  noteOf,
  type Part,
  type Span,
} from "../message/message.ts";
import type { Fullness } from "../platform.ts";
import { type Card, messageOfCard } from "./card.ts";

/** A pending card leaves room for the lines that its outcome will add. */
const PENDING_SHARE = 0.85;
/** The range of lengths to which each text may be cut. The shortest fits every platform. */
const SHORTEST_CUT = 8;
const LONGEST_CUT = 1500;
/** A shorter cut also shows fewer fields: one for every this many characters of the cut's length. */
const CHARACTERS_PER_FIELD = 12;
/** No platform takes this many fields, so a card with more need not be rendered to find that out. */
const MOST_FIELDS = 300;

/** The number of characters in a block. */
export function sizeOf(block: Part): number {
  let size =
    block.kind === "field" ? block.label.length + (block.box?.length ?? 0) : 0;
  for (const span of block.spans) {
    if (typeof span === "string") size += span.length;
    else if (span.kind === "untrusted") size += span.text.length;
  }
  return size;
}

/** Cuts every untrusted text in the blocks to `length`, and counts the characters that it removes. */
function cutBlocks(blocks: Part[], length: number) {
  let missing = 0;

  function cutText(text: string): string {
    if (text.length <= length) return text;
    const start = startOf(text, length);
    missing += text.length - start.length;
    return `${start}…`;
  }

  function cutSpan(span: Span): Span {
    if (typeof span === "string") return span;
    if (span.kind === "untrusted") return { ...span, text: cutText(span.text) };
    if (span.kind !== "mention") return span;
    const name = cutText(span.person.name);
    return { ...span, person: { ...span.person, name } };
  }

  function cutBox(field: Field): Field {
    let { box = "", diff } = field;
    if (box.length <= length) return field;
    // A diff loses its unchanged lines first, so that the change stays in view.
    const folded = diff && fold(box);
    if (folded?.missing) {
      missing += folded.missing;
      box = folded.text;
      diff = { changed: [] };
    }
    const note = noteOf(field.note, "cut short");
    return { ...field, note, diff, box: cutText(box) };
  }

  const cut = blocks.map((block) => ({
    ...(block.kind === "field" ? cutBox(block) : block),
    spans: block.spans.map(cutSpan),
  }));
  return { cut, missing };
}

const canApprove = ({ buttons }: Card) =>
  buttons.some(({ action }) => action === "approve");

function cutCard(card: Card, length: number): Message {
  const fields = [...card.args, ...card.claims];
  const omitted = fields.splice(Math.floor(length / CHARACTERS_PER_FIELD));
  const body = cutBlocks([...card.head, ...fields], length);
  const foot = cutBlocks(card.foot, length);
  const missing = omitted.reduce(
    (sum, one) => sum + sizeOf(one),
    body.missing + foot.missing,
  );

  let what = counted(missing, "character");
  if (omitted.length > 0)
    what += `, ${counted(omitted.length, "whole field")} among them`;
  const where = canApprove(card)
    ? "Review shows everything, and you can approve there."
    : "Details shows everything.";
  const warning = missing > 0 ? [line(`⚠ Not shown: ${what}. ${where}`)] : [];
  const buttons = card.buttons
    .map(
      (one): Button =>
        one.action === "approve" ? { ...one, action: "review" } : one,
    )
    .filter((one) => !leadsToYes(one));
  const blocks = [...body.cut, ...warning, ...foot.cut, ...buttonRow(buttons)];
  return { notification: card.notification, tone: card.tone, blocks };
}

/** The shortest form of a card, for when a platform refuses one that should have fitted. */
export function smallestCard(card: Card): Message {
  return cutCard(card, SHORTEST_CUT);
}

/**
 * The whole card if it fits. If not, a binary search finds the longest cut that does. The longest
 * texts are thus cut first, so a long body never pushes out a short recipient.
 */
export function fitCard(card: Card, fullness: Fullness): Message {
  const share = canApprove(card) ? PENDING_SHARE : 1;
  const uncut = messageOfCard(card);
  if (card.args.length <= MOST_FIELDS && fullness(uncut) <= share) return uncut;
  let fits = SHORTEST_CUT;
  let tooLong = LONGEST_CUT + 1;
  while (tooLong - fits > 1) {
    const length = Math.floor((fits + tooLong) / 2);
    if (fullness(cutCard(card, length)) <= share) fits = length;
    else tooLong = length;
  }
  return cutCard(card, fits);
}
