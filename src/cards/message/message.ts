import type { ChatIds, Person } from "../../team/team.ts";
import type { Range } from "../../text/range.ts";
import { visible } from "../../text/visible.ts";
import type { Button } from "./button.ts";
import { exactLine } from "./exact-text.ts";

/**
 * One line of text from an agent or a person, with invisible characters already escaped. A renderer
 * must keep it from becoming markup, a mention or a link.
 */
export interface Untrusted {
  kind: "untrusted";
  text: string;
  /** An exact value, to be shown in a fixed-width font. */
  code?: true;
}

/** A plain string is the desk's own wording, and has no markup in it. */
export type Span =
  | string
  | Untrusted
  | { kind: "time"; at: number; style: "relative" | "clock" }
  /** Notifies the person, or the chat group if `groupIds` is set, on platforms that can. */
  | {
      kind: "mention";
      person: Pick<Person, "name" | "chatIds">;
      groupIds?: ChatIds;
    }
  | { kind: "link"; url: string; text: string };

export interface Line {
  kind: "line";
  spans: Span[];
  style?: "heading" | "quiet";
}

/** A named value, such as an argument. */
export interface Field {
  kind: "field";
  /** Untrusted, and never long. */
  label: string;
  /** What the value alone would not show, such as `3 lines`. Never an agent's text. */
  note?: string;
  /** A short value, beside the label. */
  spans: Span[];
  /** Untrusted text for a fixed-width box under the label, with its line breaks. Never empty. */
  box?: string;
  /** Set when the box is a unified diff, with the words in it that changed. */
  diff?: { changed: Range[] };
}

export type Block =
  Line | Field | { kind: "buttons"; buttons: Button[] } | { kind: "divider" };

export type Tone = "waiting" | "good" | "bad" | "neutral";

/** A message in a form that every surface can render. */
export interface Message {
  /** For notifications and screen readers. No agent can put markup in it. */
  notification: string;
  tone: Tone;
  blocks: Block[];
}

/** For prose, such as a title or a reason. Line breaks become spaces. */
export function untrusted(text: string): Untrusted {
  return { kind: "untrusted", text: visible(text.replace(/[\r\n\t]+/g, " ")) };
}

/** For a name or a value, in which every character matters. */
export function code(text: string): Untrusted {
  return { kind: "untrusted", text: exactLine(text), code: true };
}

export function time(at: number, style: "relative" | "clock" = "clock"): Span {
  return { kind: "time", at, style };
}

const ISO_TIME = /(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z)/;

/**
 * The desk's own findings store their times in UTC. This makes each a time span, which is shown in
 * the reader's zone. Do not use it on an agent's text, which must be shown as it was sent.
 */
export function withLocalTimes(text: string): Span[] {
  return text.split(ISO_TIME).map((part, index) => {
    const at = index % 2 ? Date.parse(part) : Number.NaN;
    return Number.isNaN(at) ? untrusted(part) : time(at);
  });
}

/** Some platforms read markup in notifications, so a name is used there only if it cannot be markup. */
export function safeName(name: string, otherwise: string): string {
  return /^[a-z\d][\w.-]{0,80}$/i.test(name) ? name : otherwise;
}

export function field(label: string, rest: Partial<Field>): Field {
  return { kind: "field", label, spans: [], ...rest };
}

export function line(...spans: Span[]): Line {
  return { kind: "line", spans };
}

export function heading(...spans: Span[]): Line {
  return { kind: "line", spans, style: "heading" };
}

export function quiet(...spans: Span[]): Line {
  return { kind: "line", spans, style: "quiet" };
}

const BUTTONS_IN_A_ROW = 5;

/** Splits buttons into rows that every platform accepts. */
export function buttonRow(buttons: Button[]): Block[] {
  const rows: Block[] = [];
  for (let at = 0; at < buttons.length; at += BUTTONS_IN_A_ROW)
    rows.push({
      kind: "buttons",
      buttons: buttons.slice(at, at + BUTTONS_IN_A_ROW),
    });
  return rows;
}

export function joined(parts: Span[][], separator: string): Span[] {
  return parts
    .filter((part) => part.length > 0)
    .flatMap((part, index) => (index === 0 ? part : [separator, ...part]));
}

/** `a, b and 3 more` */
export function listed(
  parts: Span[][],
  most: number,
  separator = ", ",
): Span[] {
  const more = parts.length - most;
  return [
    ...joined(parts.slice(0, most), separator),
    ...(more > 0 ? [` and ${more} more`] : []),
  ];
}

/** `1 line`, `1,200 lines`. */
export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en-US")} ${noun}${count === 1 ? "" : "s"}`;
}
