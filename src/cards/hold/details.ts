// The Details view of a card, and its pages.

import { shownScope } from "../../calls/scope.ts";
import type { Vote } from "../../holds/hold.ts";
import type { HoldView } from "../../holds/view.ts";
import { rangesWithin } from "../../text/range.ts";
import { type Button, leadsToYes, refreshButton } from "../message/button.ts";
import { startOf } from "../message/exact-text.ts";
import {
  type Block,
  buttonRow,
  code,
  type Field,
  field,
  flatten,
  type Line,
  line,
  type Message,
  type Part,
  phrase,
  quiet,
  time,
  untrusted,
} from "../message/message.ts";
import { plainText } from "../message/plain-text.ts";
import { textField } from "./arguments.ts";
import { type Card, cardOf } from "./card.ts";
import { sizeOf } from "./fit.ts";

const PAGE_CHARACTERS = 10_000;
const PAGE_BLOCKS = 40;
/** A longer line, such as an agent's report of a failure, is put in a box, which can be split. */
const LONGEST_LINE = 2500;
const MOST_VOTES_LISTED = 10;

/** The card as a private view, which is redrawn after a press. */
export function inView(card: Card, name: "card" | "details"): Card {
  const buttons = card.buttons
    .filter((button) => name === "card" || button.action !== "details")
    .map((button): Button => ({ ...button, view: { name, page: 0 } }));
  return { ...card, buttons };
}

/** What Details and Review show: the card, plus each vote and the hashes of the scope and the policy. */
export function detailedCard(view: HoldView, now: number): Card {
  const card = inView(cardOf(view, now), "details");
  const { openedAt, ruling, votes, queue } = view.hold;
  const scope = code(shownScope(view.hold).slice(0, 12));
  const policy = code(ruling.policy.slice(0, 12));
  const voteLine = ({ person, surface, at }: Vote) =>
    quiet(phrase`Vote of ${untrusted(person)} on ${surface}, ${time(at)}`);
  return {
    ...card,
    claims: flatten<Field>(
      card.claims,
      queue?.url && textField("Agent's link", queue.url, "unverified"),
    ),
    foot: flatten<Line>(
      card.foot,
      votes.slice(0, MOST_VOTES_LISTED).map(voteLine),
      queue && quiet("The agent's id for it: ", code(queue.executionId)),
      quiet(phrase`Held ${time(openedAt)} · scope ${scope} · policy ${policy}`),
    ),
  };
}

/** Splits a block that is too long for one page. */
function* splitForPages(block: Part): Generator<Part> {
  if (block.kind === "line") {
    if (sizeOf(block) <= LONGEST_LINE) return yield block;
    return yield* splitForPages(
      field("In full", { box: plainText([block], 0) }),
    );
  }
  if (block.box === undefined) return yield block;
  for (let at = 0; at < block.box.length; ) {
    const most = startOf(block.box.slice(at), PAGE_CHARACTERS);
    // End a page at a line break where possible, or the rest of a line could be mistaken for a new
    // one.
    const isLast = at + most.length === block.box.length;
    const lineEnd = most.lastIndexOf("\n") + 1;
    const box =
      isLast || lineEnd < most.length / 2 ? most : most.slice(0, lineEnd);
    const isMidLine = block.box[at - 1] !== "\n";
    const continued = isMidLine ? "continued in mid-line" : "continued";
    const diff = block.diff && {
      changed: rangesWithin(block.diff.changed, [at, at + box.length]),
    };
    yield { ...block, box, diff, note: at === 0 ? block.note : continued };
    at += box.length;
  }
}

function pagesOf(card: Card): Part[][] {
  const pages: Part[][] = [];
  const blocks = [...card.head, ...card.args, ...card.claims, ...card.foot];
  let size = 0;
  for (const part of blocks.flatMap((block) => [...splitForPages(block)])) {
    const page = pages.at(-1);
    size += sizeOf(part);
    // The extra room keeps a page-long box together with the short lines around it.
    const hasRoom = size <= PAGE_CHARACTERS + LONGEST_LINE;
    if (page && hasRoom && page.length < PAGE_BLOCKS) page.push(part);
    else {
      pages.push([part]);
      size = sizeOf(part);
    }
  }
  return pages;
}

/** One page of a whole card. Approve is on the last page only. */
export function pageOfCard(
  card: Card,
  wanted: number,
  hold: Pick<Button, "item" | "round">,
): Message {
  const pages = pagesOf(card);
  const page = Math.min(wanted, pages.length - 1);
  const isLast = page === pages.length - 1;
  const turn = (action: "previous" | "next", to: number): Button => ({
    ...hold,
    action,
    view: { name: "details", page: to },
  });
  const buttons = flatten<Button>(
    page > 0 && turn("previous", page - 1),
    !isLast && turn("next", page + 1),
    // Refresh takes the place of Next, so that a double tap cannot hit Approve.
    isLast && page > 0 && refreshButton(turn("next", page)),
    card.buttons.filter((button) => isLast || !leadsToYes(button)),
  );
  const blocks = flatten<Block>(
    pages[page],
    pages.length > 1 && line(`Page ${page + 1} of ${pages.length}.`),
    buttonRow(buttons),
  );
  return { notification: card.notification, tone: card.tone, blocks };
}
