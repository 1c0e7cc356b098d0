import type { types } from "@slack/bolt";
import {
  type Button,
  emphasisOf,
  encodeButton,
  labelOf,
} from "../../src/cards/message/button.ts";
import type {
  Block,
  Field,
  Line,
  Message,
  Span,
} from "../../src/cards/message/message.ts";
import { TONE_ICONS } from "../../src/cards/message/message.ts";
import { utcTime } from "../../src/cards/message/plain-text.ts";
import { boxPieces, boxText } from "../../src/cards/message/wrapping.ts";

const MAX_BLOCKS = 50;
/** Slack documents no total, but has refused messages of about 11,000 characters. */
const MAX_CHARACTERS = 8000;
/** Slack hides the rest of a longer text behind "see more", so Approve would stand beside only part of it. */
const MAX_BOX_LENGTH = 3000;
const MAX_TEXT_LENGTH = 3000;
/** A code point may count as two characters, so a longer text is split at half the limit. */
const TEXT_CHUNK = new RegExp(`.{1,${MAX_TEXT_LENGTH / 2}}`, "gsu");

const DATE_FORMAT = "{date_short_pretty} at {time}";

type Style = types.RichTextText["style"];

export function plain(text: string): types.PlainTextElement {
  return { type: "plain_text", text, emoji: false };
}

/** In rich text, mentions and links are elements of their own, so a string can never become one. */
function richElement(span: Span, style?: Style): types.RichTextElement {
  if (typeof span === "string") return { type: "text", text: span, style };
  switch (span.kind) {
    case "untrusted":
      return {
        type: "text",
        text: span.text || " ",
        style: span.code ? { ...style, code: true } : style,
      };
    case "mention": {
      if (span.groupIds?.slack)
        return { type: "usergroup", usergroup_id: span.groupIds.slack };
      const { chatIds, name } = span.person;
      return chatIds.slack
        ? { type: "user", user_id: chatIds.slack }
        : { type: "text", text: name, style };
    }
    case "link":
      return { type: "link", url: span.url, text: span.text };
    case "time":
      return {
        type: "date",
        timestamp: Math.floor(span.at / 1000),
        format: DATE_FORMAT,
        fallback: utcTime(span.at),
      };
  }
}

function section(elements: types.RichTextElement[]): types.RichTextSection {
  return { type: "rich_text_section", elements };
}

function richLine({ spans, style }: Line): types.RichTextSection {
  const textStyle = style === "heading" ? { bold: true } : undefined;
  return section(spans.map((span) => richElement(span, textStyle)));
}

/** Slack joins neighbouring elements, so a long text can be split between them. */
function chunksOf(text: string): string[] {
  return text.length > MAX_TEXT_LENGTH
    ? (text.match(TEXT_CHUNK) ?? [])
    : [text];
}

function richField(field: Field): types.RichTextBlockElement[] {
  const { label, note, spans, box } = field;
  const elements = [richElement(label, { bold: true })];
  if (note) elements.push(richElement(` (${note})`, { italic: true }));
  if (spans.length > 0)
    elements.push(...[":  ", ...spans].map((span) => richElement(span)));
  if (box === undefined) return [section(elements)];
  const texts = boxPieces(field).flatMap(({ text, isInside }) =>
    chunksOf(text).map((chunk) => ({
      type: "text" as const,
      text: chunk,
      ...(isInside && { style: { bold: true } }),
    })),
  );
  return [
    section(elements),
    { type: "rich_text_preformatted", elements: texts },
  ];
}

function buttonElement(button: Button): types.Button {
  return {
    type: "button",
    text: plain(labelOf(button)),
    action_id: button.option ? `option-${button.option}` : button.action,
    value: encodeButton(button),
    style: emphasisOf(button),
  };
}

/** Undefined if the span is unsafe in mrkdwn, which has no escapes and is all that small grey text takes. */
function mrkdwnOf(span: Span): string | undefined {
  if (typeof span === "string") return span;
  switch (span.kind) {
    case "untrusted":
      return /^[\p{L}\p{N}][\p{L}\p{N} ,()·-]*$/u.test(span.text) && !span.code
        ? span.text
        : undefined;
    case "mention":
      if (span.groupIds?.slack) return `<!subteam^${span.groupIds.slack}>`;
      return span.person.chatIds.slack
        ? `<@${span.person.chatIds.slack}>`
        : mrkdwnOf({ kind: "untrusted", text: span.person.name });
    case "link":
      return undefined;
    case "time":
      return `<!date^${Math.floor(span.at / 1000)}^${DATE_FORMAT}|${utcTime(span.at)}>`;
  }
}

function contextOf({ spans, style }: Line): types.ContextBlock | undefined {
  if (style !== "quiet") return undefined;
  const parts = spans.map(mrkdwnOf);
  const text = parts.join("");
  if (parts.includes(undefined) || text.length > MAX_TEXT_LENGTH)
    return undefined;
  return {
    type: "context",
    elements: [{ type: "mrkdwn", text, verbatim: true }],
  };
}

function slackBlock(block: Block): types.KnownBlock {
  switch (block.kind) {
    case "line":
      return (
        contextOf(block) ?? { type: "rich_text", elements: [richLine(block)] }
      );
    case "field":
      return { type: "rich_text", elements: richField(block) };
    case "buttons":
      return { type: "actions", elements: block.buttons.map(buttonElement) };
    case "divider":
      return { type: "divider" };
  }
}

/** Joins lines in one section, as Slack's editor does, because a client may show two sections on one line. */
function append(block: types.RichTextBlock, more: types.RichTextBlock): void {
  for (const part of more.elements) {
    const last = block.elements.at(-1);
    if (last?.type === "rich_text_section" && part.type === last.type) {
      last.elements.push(richElement("\n"), ...part.elements);
    } else block.elements.push(part);
  }
}

export function blocksOf({ blocks, tone }: Message): types.KnownBlock[] {
  const result: types.KnownBlock[] = [];
  for (const [index, block] of blocks.entries()) {
    const isTitle =
      index === 0 &&
      block.kind === "line" &&
      block.style === "heading" &&
      !/^\p{Extended_Pictographic}/u.test(String(block.spans[0])) &&
      TONE_ICONS[tone];
    const next = slackBlock(
      isTitle ? { ...block, spans: [TONE_ICONS[tone], ...block.spans] } : block,
    );
    const last = result.at(-1);
    const continues = blocks[index - 1]?.kind === block.kind;
    if (continues && last?.type === "rich_text" && next.type === "rich_text")
      append(last, next);
    else result.push(next);
  }
  return result;
}

export function fullness(message: Message): number {
  const boxes = message.blocks.map((block) =>
    block.kind === "field" ? boxText(block).length : 0,
  );
  const longestBox = Math.max(0, ...boxes) / MAX_BOX_LENGTH;
  if (longestBox > 1) return longestBox;
  const blocks = blocksOf(message);
  return Math.max(
    longestBox,
    blocks.length / MAX_BLOCKS,
    JSON.stringify(blocks).length / MAX_CHARACTERS,
  );
}
