import type { DeskPage, Item } from "../../desk/item.ts";
import { OWN_SOURCE } from "../../findings/finding.ts";
import type { Button } from "../message/button.ts";
import { refreshButton } from "../message/button.ts";
import { startOf } from "../message/exact-text.ts";
import {
  type Block,
  buttonRow,
  code,
  counted,
  heading,
  joined,
  type Line,
  line,
  type Message,
  quiet,
  type Span,
  time,
  type Untrusted,
  untrusted,
} from "../message/message.ts";
import { withOwnTimes } from "../message/own-times.ts";
import type { Fullness } from "../platform.ts";
import {
  findingButtons,
  optionLines,
  optionRows,
  takesAnswer,
} from "./question.ts";

/** As many rows with four buttons each as every platform takes in one message. */
export const ROWS_ON_A_PAGE = 5;
/** Lengths to which a row's texts are cut, until the page fits. */
const CUTS = [300, 150, 80, 30];
const ROOMS: Room[] = [
  { length: 300, hasOptions: true },
  ...CUTS.map((length) => ({ length, hasOptions: false })),
];

type View = NonNullable<Button["view"]>;

interface Room {
  length: number;
  hasOptions: boolean;
}

function cut(span: Untrusted, length: number): Untrusted {
  return span.text.length > length
    ? { ...span, text: `${startOf(span.text, length)}…` }
    : span;
}

function buttonsOf(item: Item, view: View): Button[] {
  if (item.type === "call")
    return [
      { action: item.id === item.batch ? "review" : "open", item: item.id },
    ];
  const actions = findingButtons(item, view);
  if (item.agent) {
    const brakes = (["pause", "deny_all"] as const).map((action) => ({
      action,
      item: item.id,
      view,
    }));
    return [...brakes, ...actions.slice(0, 2)];
  }
  return item.pause
    ? [{ action: "resume", item: item.pause, view }, ...actions]
    : actions;
}

/** A page may have no room for every option, and then a question opens a card of its own. */
function controlsOf(
  item: Item,
  view: View,
  { length, hasOptions }: Room,
): Block[] {
  const buttons = buttonsOf(item, view);
  if (item.type === "call" || !item.options || !takesAnswer(item))
    return buttonRow(buttons);
  if (!hasOptions) {
    const open: Button = { action: "open", item: item.id };
    return buttonRow([
      open,
      ...buttons.filter(({ action }) => action !== "answer"),
    ]);
  }
  return [
    ...optionLines(item, length),
    ...optionRows(item, view),
    ...buttonRow(buttons),
  ];
}

function rowOf(item: Item, { view, answered }: Listing, room: Room): Block[] {
  const { length } = room;
  const prose = (text: string) => cut(untrusted(text), length);
  const lines: Line[] = [
    line(
      `${item.isNow ? "Now · " : ""}${item.severity} · ${item.type === "call" ? "Held call: " : ""}`,
      prose(item.title),
    ),
  ];
  const facts: Span[][] = [[untrusted(item.why)]];
  if (item.type === "finding") {
    if (item.detail) {
      const isOwn = item.source === OWN_SOURCE && item.detail.length <= length;
      const detail = isOwn ? withOwnTimes(item.detail) : [prose(item.detail)];
      lines.push(line("› ", ...detail));
    }
    if (item.url) lines.push(line("› ", cut(code(item.url), length)));
    if (item.deferredUntil) facts.push(["back ", time(item.deferredUntil)]);
    if (item.choice) facts.push(["chosen: ", prose(item.choice)]);
    if (item.note) facts.push(["note: ", prose(item.note)]);
  }
  facts.push(["from ", prose(item.type === "call" ? item.agent : item.source)]);
  if (answered?.id === item.id) {
    const refresh = refreshButton({ item: "", view });
    return [
      { kind: "divider" },
      ...lines,
      answered.news,
      ...buttonRow([refresh]),
    ];
  }
  lines.push(quiet(...joined(facts, " · ")));
  return [{ kind: "divider" }, ...lines, ...controlsOf(item, view, room)];
}

export interface Listing extends DeskPage {
  /** The product's words. */
  title: string;
  view: View;
  /** What the last press did. */
  news?: Line;
  /** A row that was just answered keeps its place, or the next row's buttons would come under the finger. */
  answered?: { id: string; news: Line };
}

function pageButtons({ total, view }: Listing): Button[] {
  const turn = (action: "previous" | "next", page: number): Button => ({
    action,
    item: "",
    view: { ...view, page },
  });
  return [
    ...(view.page > 0 ? [turn("previous", view.page - 1)] : []),
    ...((view.page + 1) * ROWS_ON_A_PAGE < total
      ? [turn("next", view.page + 1)]
      : []),
  ];
}

function listAt(listing: Listing, room: Room, foot: Block[]): Message {
  const { title, items, news } = listing;
  return {
    notification: title,
    tone: "neutral",
    blocks: [
      ...(news ? [news] : []),
      heading(title),
      ...items.flatMap((item) => rowOf(item, listing, room)),
      ...foot,
    ],
  };
}

function fitted(listing: Listing, foot: Block[], fullness: Fullness): Message {
  const room = ROOMS.find((one) => fullness(listAt(listing, one, foot)) <= 1);
  return listAt(listing, room ?? { length: 10, hasOptions: false }, foot);
}

/** A page of someone's desk. Each button carries its row's id, so a stale page cannot act on another row. */
export function deskMessage(listing: Listing, fullness: Fullness): Message {
  const { total, items, view, news } = listing;
  if (total === 0) {
    const notification = "Nothing needs you.";
    return {
      notification,
      tone: "neutral",
      blocks: [...(news ? [news] : []), line(notification)],
    };
  }
  const first = view.page * ROWS_ON_A_PAGE + 1;
  const place = `Showing ${first} to ${first + items.length - 1} of ${total.toLocaleString("en-US")}`;
  const foot =
    total > ROWS_ON_A_PAGE
      ? [quiet(place), ...buttonRow(pageButtons(listing))]
      : [];
  return fitted(listing, foot, fullness);
}

/**
 * Takes the place of a list in which a press was refused. Its rows may have moved, so only the pressed
 * one is drawn, with its buttons higher than any row's were. `item` is absent if it has left the page.
 */
export function refusedRow(
  item: Item | undefined,
  view: View,
  news: Line,
): Message {
  const room = { length: 80, hasOptions: false };
  const row = item
    ? [
        line(cut(untrusted(item.title), room.length)),
        ...controlsOf(item, view, room),
      ]
    : [];
  return {
    notification: "Nothing was changed",
    tone: "neutral",
    blocks: [...row, news, ...buttonRow([refreshButton({ item: "", view })])],
  };
}

export function deskTitle(total: number, all: boolean): string {
  return all
    ? `Your desk, with closed and deferred findings: ${counted(total, "item")}`
    : `Your desk: ${counted(total, "item")}`;
}

/** The new P0s of one run. `more` counts those that are not among the items. */
export function alertMessage(
  items: Item[],
  more: number,
  fullness: Fullness,
): Message {
  const total = items.length + more;
  const title =
    total === 1 ? "A new P0 needs you" : `${counted(total, "new P0")} need you`;
  const foot =
    more > 0
      ? [
          quiet(
            `And ${more.toLocaleString("en-US")} more: /desk shows them all.`,
          ),
        ]
      : [];
  const listing: Listing = {
    title,
    items,
    total,
    view: { name: "desk", page: 0 },
  };
  return { ...fitted(listing, foot, fullness), tone: "bad" };
}
