import type { ChatGroup } from "../../team/chat-groups.ts";
import type { Addressee } from "../../team/quiet.ts";
import type { ChatIds, Person } from "../../team/team.ts";
import type { Range } from "../../text/range.ts";
import { shorten } from "../../text/shorten.ts";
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

/** A line or a field: what a card's text is made of. */
export type Part = Line | Field;

export type Block =
  Part | { kind: "buttons"; buttons: Button[] } | { kind: "divider" };

export type Tone = "waiting" | "good" | "bad" | "neutral";

export const TONE_ICONS: Record<Tone, string> = {
  waiting: "⏳ ",
  good: "✅ ",
  bad: "⛔ ",
  neutral: "",
};

/** A message in a form that every surface can render. */
export interface Message {
  /** For notifications and screen readers. No agent can put markup in it. */
  notification: string;
  tone: Tone;
  blocks: Block[];
}

/** Lists may nest, and `condition && item` leaves an item out. */
type Nested<T> = T | false | 0 | "" | undefined | Nested<T>[];

export type Phrase = Nested<Span>;

export function flatten<T>(...items: Nested<T>[]): T[] {
  return (items as unknown[]).flat(Infinity).filter(Boolean) as T[];
}

/**
 * A template tag for a sentence with spans in it. It escapes nothing, so wrap any text that is not
 * the desk's own in `untrusted`, `brief` or `code`.
 */
export function phrase(words: TemplateStringsArray, ...values: Phrase[]) {
  return flatten<Span>(words.map((text, index) => [text, values[index]]));
}

/** For prose, such as a title or a reason. Line breaks become spaces. */
export function untrusted(text: string): Untrusted {
  return { kind: "untrusted", text: visible(text.replace(/[\r\n\t]+/g, " ")) };
}

/** Like `untrusted`, but cut to a length. */
export function brief(text: string, maxLength: number): Untrusted {
  return untrusted(shorten(text, maxLength));
}

/** For a name or a value, in which every character matters. */
export function code(text: string): Untrusted {
  return { kind: "untrusted", text: exactLine(text), code: true };
}

export function time(at: number, style: "relative" | "clock" = "clock"): Span {
  return { kind: "time", at, style };
}

export function link(url: string, text: string): Span {
  return { kind: "link", url, text };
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

export function field(label: string, rest: Partial<Field>): Field {
  return { kind: "field", label, spans: [], ...rest };
}

/** A field's note, from the remarks that apply. */
export function noteOf(...remarks: Nested<string>[]): string | undefined {
  return flatten<string>(remarks).join(", ") || undefined;
}

export function line(...parts: Phrase[]): Line {
  return { kind: "line", spans: flatten<Span>(parts) };
}

export function heading(...parts: Phrase[]): Line {
  return { ...line(parts), style: "heading" };
}

export function quiet(...parts: Phrase[]): Line {
  return { ...line(parts), style: "quiet" };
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

/** Puts the separator between the parts that are not empty. */
export function joined(parts: Phrase[], separator = " · "): Span[] {
  return parts
    .map((part) => flatten<Span>(part))
    .filter((spans) => spans.length > 0)
    .flatMap((spans, index) => (index === 0 ? spans : [separator, ...spans]));
}

/** `a, b and 3 more` */
export function listed(parts: Phrase[], most: number, separator = ", ") {
  const more = parts.length - most;
  const named = joined(parts.slice(0, most), separator);
  return more > 0 ? [...named, ` and ${more} more`] : named;
}

const MOST_MENTIONS = 25;

function remarkOn({ away, covers }: Addressee): Phrase {
  return covers ? phrase` (for ${untrusted(covers)})` : away && " (away)";
}

/** Those who are spared are only named. They come last, so that a list that is cut short still pings the others. */
export function mentions(
  people: Addressee[],
  groups: ChatGroup[] = [],
): Span[] {
  const ofGroups = groups.map(
    ({ name, ids }): Span => ({
      kind: "mention",
      person: { name, chatIds: {} },
      groupIds: ids,
    }),
  );
  const notified = people
    .filter(({ isSpared }) => !isSpared)
    .map((person): Phrase => [{ kind: "mention", person }, remarkOn(person)]);
  const spared = people
    .filter(({ isSpared }) => isSpared)
    .map((person) => [untrusted(person.name), remarkOn(person)]);
  return listed([...ofGroups, ...notified, ...spared], MOST_MENTIONS);
}

/** `1 line`, `1,200 lines`. */
export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en-US")} ${noun}${count === 1 ? "" : "s"}`;
}
