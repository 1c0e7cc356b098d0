// A page of the desk as a chat message.

import type { DeskPage, Item } from "../../desk/item.ts";
import { shorten } from "../../text/shorten.ts";
import { linksField } from "../links.ts";
import { pageButtons, refreshButton, type View } from "../message/button.ts";
import {
  type Block,
  brief,
  buttonRow,
  code,
  counted,
  flatten,
  heading,
  joined,
  type Line,
  line,
  type Message,
  phrase,
  quiet,
  time,
} from "../message/message.ts";
import { safeWords } from "../message/notification.ts";
import { type Fullness, firstThatFits } from "../platform.ts";
import { optionBlocks } from "./question.ts";
import { type DeskRow, rowOf } from "./row.ts";

/** Five rows of four buttons are the most that every platform takes in one message. */
export const ROWS_ON_A_PAGE = 5;
const BUTTONS_ON_A_ROW = 4;

interface RowSize {
  maxLength: number;
  showsOptions: boolean;
}

/** Tried in order until the page fits the platform. */
const SIZES: RowSize[] = [
  { maxLength: 300, showsOptions: true },
  ...[300, 150, 80, 30, 10].map((maxLength) => ({
    maxLength,
    showsOptions: false,
  })),
];

interface Listing extends DeskPage {
  title: string;
  view: View;
  /** What the last press did. */
  feedback?: Line;
  /** A row that was just answered stays in place, so that a double tap cannot hit the next row's buttons. */
  answered?: { id: string; feedback: Line };
}

const refreshRow = (view: View) =>
  buttonRow([refreshButton({ item: "", view })]);

/** If the page has no room for a question's options, Open shows them on a card of their own. */
function controlsOf(item: Item, view: View, size: RowSize): Block[] {
  const row = rowOf(item, size);
  if (item.type === "call") return buttonRow(row.actions);
  const actions = row.actions
    .slice(0, BUTTONS_ON_A_ROW)
    .map((button) => ({ ...button, view }));
  if (size.showsOptions || row.options.length === 0) {
    const options = optionBlocks(row.options, size.maxLength, view);
    return [...options.lines, ...options.buttons, ...buttonRow(actions)];
  }
  return buttonRow([
    { action: "open", item: item.id },
    ...actions.filter(({ action }) => action !== "answer"),
  ]);
}

function titleLines(item: Item, row: DeskRow, { maxLength }: RowSize): Line[] {
  const rank = `${item.isNow ? "Now · " : ""}${item.severity} · `;
  const title = brief(row.title, maxLength);
  const detail = row.detail.length > 0 && row.detail;
  if (item.type === "call")
    return [
      line(
        rank,
        item.past ? "Call: " : "Held call: ",
        title,
        detail && phrase` (${detail})`,
      ),
    ];
  return flatten<Line>(
    line(rank, title),
    detail && line("› ", detail),
    item.url && line("› ", code(shorten(item.url, maxLength))),
  );
}

function rowBlocks(item: Item, { view, answered }: Listing, size: RowSize) {
  const row = rowOf(item, size);
  const facts = joined([
    row.status,
    row.facts,
    item.type === "call" &&
      !item.past &&
      phrase`expires ${time(item.expiresAt, "relative")}`,
  ]);
  return flatten<Block>(
    { kind: "divider" },
    titleLines(item, row, size),
    // A link cannot be cut, so it goes once the page is short of room.
    item.type === "finding" &&
      size.maxLength > 80 &&
      linksField(item.links.slice(0, 1)),
    answered?.id === item.id
      ? [answered.feedback, refreshRow(view)]
      : [quiet(facts), controlsOf(item, view, size)],
  );
}

function listMessage(listing: Listing, foot: Block[], fullness: Fullness) {
  const { title, items, feedback } = listing;
  const [first] = items;
  const lead = items.length > 1 ? " · First: " : " · ";
  const notification = first ? title + lead + safeWords(first.title) : title;
  return firstThatFits(SIZES, fullness, (size) => {
    const rows = items.map((item) => rowBlocks(item, listing, size));
    const blocks = flatten<Block>(feedback, heading(title), rows, foot);
    return { notification, tone: "neutral", blocks };
  });
}

function pagination({ total, items, view }: Listing): Block[] {
  if (total <= ROWS_ON_A_PAGE) return [];
  const skipped = view.page * ROWS_ON_A_PAGE;
  const range = `${skipped + 1} to ${skipped + items.length}`;
  const previous = view.page > 0 ? view.page - 1 : undefined;
  const next = skipped + ROWS_ON_A_PAGE < total ? view.page + 1 : undefined;
  return [
    quiet(`Showing ${range} of ${total.toLocaleString("en-US")}`),
    ...buttonRow(pageButtons(view, { previous, next })),
  ];
}

/** Each button carries its row's id, so a press on an outdated page cannot act on another row. */
export function deskMessage(listing: Listing, fullness: Fullness): Message {
  const { total, feedback } = listing;
  if (total > 0) return listMessage(listing, pagination(listing), fullness);
  const notification = "Nothing needs you.";
  const blocks = flatten<Block>(feedback, line(notification));
  return { notification, tone: "neutral", blocks };
}

/** A page of the calls that have these words. */
export function foundMessage(
  found: DeskPage & { view: View },
  words: string,
  fullness: Fullness,
): Message {
  const { total } = found;
  const asked = code(shorten(words, 100));
  if (total === 0) {
    const none = line(
      phrase`No call that you may see has all of ${asked}. Try fewer words.`,
    );
    return { notification: "No call found", tone: "neutral", blocks: [none] };
  }
  const title = `Found ${counted(total, "call")}`;
  const listing = { ...found, title, feedback: quiet("Search: ", asked) };
  return listMessage(listing, pagination(listing), fullness);
}

/**
 * Replaces a list in which a press was refused. The list's rows may have moved, so only the pressed
 * row is drawn, with its buttons above where a double tap would land. `item` is absent if that row
 * has left the page.
 */
export function refusedRow(
  item: Item | undefined,
  view: View,
  feedback: Line,
): Message {
  const size = { maxLength: 80, showsOptions: false };
  const blocks = flatten<Block>(
    item && line(brief(item.title, size.maxLength)),
    item && controlsOf(item, view, size),
    feedback,
    refreshRow(view),
  );
  return { notification: "Nothing was changed", tone: "neutral", blocks };
}

export function deskTitle(total: number, all: boolean): string {
  return all
    ? `Your desk, with closed and deferred findings: ${counted(total, "item")}`
    : `Your desk: ${counted(total, "item")}`;
}

/** A list that the desk sends unasked, and that has no pages. `more` counts what is not among the items. */
function noticeMessage(
  { title, items, more }: { title: string; items: Item[]; more: number },
  foot: Line[],
  fullness: Fullness,
): Message {
  const rest = `And ${more.toLocaleString("en-US")} more: /desk shows them all.`;
  const view: View = { name: "desk", page: 0 };
  const listing = { title, items, total: items.length + more, view };
  return listMessage(
    listing,
    flatten<Line>(more > 0 && quiet(rest), foot),
    fullness,
  );
}

/** The new P0s of one run. */
export function alertMessage(
  items: Item[],
  more: number,
  fullness: Fullness,
): Message {
  const total = items.length + more;
  const title =
    total === 1 ? "A new P0 needs you" : `${counted(total, "new P0")} need you`;
  return {
    ...noticeMessage({ title, items, more }, [], fullness),
    tone: "bad",
  };
}

/** The waiting calls that someone has become able to decide. */
export function entrustedMessage(
  items: Item[],
  more: number,
  fullness: Fullness,
): Message {
  const title = `You can now decide ${counted(items.length + more, "waiting call")}`;
  return noticeMessage({ title, items, more }, [], fullness);
}

/** The same for someone who has just joined the team, with how to begin. */
export function welcomeMessage(
  items: Item[],
  more: number,
  fullness: Fullness,
): Message {
  const guide = line(
    "AI agents ask here before they do something risky. You are pinged when a call needs your Approve or Deny. ",
    phrase`${code("/desk")} shows what waits for you, and ${code("/desk help")} what else you can do.`,
  );
  const title = "Welcome to Decision Desk";
  return noticeMessage({ title, items, more }, [guide], fullness);
}
