// No parse mode is used, so no text can be markup. Telegram still turns addresses, @names and
// /commands into links unless they are in code, so untrusted text that has any is shown as code.
import type { MessageEntity } from "grammy/types";
import { SIGNS } from "../../src/cards/message/exact-text.ts";
import type { Field, Line, Span } from "../../src/cards/message/message.ts";
import { utcTime } from "../../src/cards/message/plain-text.ts";
import { boxText } from "../../src/cards/message/wrapping.ts";
import { escapeOf } from "../../src/text/visible.ts";

type WithoutRange<Entity> = Entity extends unknown
  ? Omit<Entity, "offset" | "length">
  : never;
type Style = "bold" | "italic";

const STYLES = { heading: "bold", quiet: undefined } as const;

const DELETED = /[\u030A\u0333\u033F]/g;
const CHARACTER_WITH_MARKS = /\P{M}?\p{M}+/gu;

/**
 * Telegram deletes three combining marks from every text, so a look-alike address would read as the
 * real one. A letter with a composed form, such as "å", is sent in that form. Other marks are escaped.
 */
export function keepDiacritics(text: string): string {
  if (!text.match(DELETED)) return text;
  return text.replace(CHARACTER_WITH_MARKS, (character) =>
    character.match(DELETED)
      ? character.normalize("NFC").replace(DELETED, escapeOf)
      : character,
  );
}

/** Whether the text is plain words, in which Telegram finds no address, name, tag, command, or phone or card number. */
function isOnlyWords(text: string): boolean {
  return (
    /^(?:[\p{L}\p{M}\p{N} ,;'"’()%?!…·_-]|[.:](?= |$))+$/u.test(text) &&
    !/(?:\d[ ()-]*){7}/.test(text)
  );
}

/** A message's text, and the entities that mark parts of it. */
export class Text {
  text = "";
  readonly entities: MessageEntity[] = [];

  add(given: string, mark?: WithoutRange<MessageEntity>): this {
    const text = keepDiacritics(given);
    const place = { offset: this.text.length, length: text.length };
    if (mark && text.trim()) this.entities.push({ ...mark, ...place });
    this.text += text;
    return this;
  }

  /** Starts a line, unless this is the first. */
  next(): this {
    return this.text ? this.add("\n") : this;
  }

  /** For the desk's own words, which need no protection. */
  own(text: string, style?: Style): this {
    return this.add(text, style && { type: style });
  }

  untrusted(text: string, style?: Style): this {
    return isOnlyWords(keepDiacritics(text))
      ? this.own(text, style)
      : this.add(text, { type: "code" });
  }

  mention(name: string, id: number): this {
    const user = { id, is_bot: false, first_name: name };
    return this.add(name, { type: "text_mention", user });
  }

  /** A code block. Tabs are shown as a sign, because Telegram would turn them into spaces. */
  box(text: string, language?: string): this {
    const shown = text.replaceAll("\t", SIGNS.tab);
    return this.next().add(shown, { type: "pre", language });
  }

  line({ spans, style }: Line): this {
    for (const span of spans) this.#span(span, style && STYLES[style]);
    return this;
  }

  field(field: Field): this {
    this.untrusted(field.label, "bold");
    if (field.note) this.own(` (${field.note})`, "italic");
    if (field.box !== undefined)
      return this.box(boxText(field), field.diff && "diff");
    this.own(": ");
    for (const span of field.spans) this.#span(span);
    return this;
  }

  #span(span: Span, style?: Style): this {
    if (typeof span === "string") return this.own(span, style);
    switch (span.kind) {
      case "untrusted":
        return span.code
          ? this.add(span.text, { type: "code" })
          : this.untrusted(span.text, style);
      case "mention": {
        const { chatIds, name } = span.person;
        return chatIds.telegram
          ? this.mention(name, Number(chatIds.telegram))
          : this.untrusted(name);
      }
      case "link":
        // Telegram refuses the whole message for a link to a host with no dot, such as localhost.
        return new URL(span.url).hostname.includes(".")
          ? this.add(span.text, { type: "text_link", url: span.url })
          : this.own(`${span.text}: `).add(span.url, { type: "code" });
      case "time":
        return this.add(utcTime(span.at), {
          type: "date_time",
          unix_time: Math.floor(span.at / 1000),
          date_time_format: span.style === "relative" ? "r" : "dt",
        });
    }
  }
}
