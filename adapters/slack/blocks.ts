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
  Tone,
} from "../../src/cards/message/message.ts";
import { utcTime } from "../../src/cards/message/plain-text.ts";
import { boxPieces, boxText } from "../../src/cards/message/wrapping.ts";

const MOST_BLOCKS = 50;
/** Slack states no total, but has refused messages of about 11,000 characters. */
const MOST_CHARACTERS = 8000;
/** Slack folds a long text away behind "see more", which would leave Approve beside a part of it. */
const LONGEST_BOX = 3000;
const LONGEST_TEXT = 3000;
const HALF_A_TEXT = new RegExp(`.{1,${LONGEST_TEXT / 2}}`, "gsu");

const MARKS: Record<Tone, string> = {
  waiting: "⏳ ",
  good: "✅ ",
  bad: "⛔ ",
  neutral: "",
};
const DATE_FORMAT = "{date_short_pretty} at {time}";

type Style = { bold?: true; italic?: true };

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

function richLine({ spans, style }: Line): types.RichTextBlockElement[] {
  const look: Style | undefined =
    style === "heading" ? { bold: true } : undefined;
  return [
    {
      type: "rich_text_section",
      elements: spans.map((span) => richElement(span, look)),
    },
  ];
}

function richField(field: Field): types.RichTextBlockElement[] {
  const { label, note, spans, box } = field;
  const elements = [
    richElement(label, { bold: true }),
    ...(note ? [richElement(` (${note})`, { italic: true })] : []),
    ...(spans.length > 0
      ? [":  ", ...spans].map((span) => richElement(span))
      : []),
  ];
  const section: types.RichTextSection = {
    type: "rich_text_section",
    elements,
  };
  if (box === undefined) return [section];
  // Neighbouring elements read as one text.
  const texts = boxPieces(field).flatMap(({ text, isInside }) =>
    (text.length > LONGEST_TEXT ? (text.match(HALF_A_TEXT) ?? []) : [text]).map(
      (piece): types.RichTextText => ({
        type: "text",
        text: piece,
        ...(isInside && { style: { bold: true } }),
      }),
    ),
  );
  return [section, { type: "rich_text_preformatted", elements: texts }];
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

/** Small grey text takes only mrkdwn, which has no escape for formatting: untrusted text cannot go there. */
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
  const parts = spans.map(mrkdwnOf);
  const text = parts.join("");
  if (
    style !== "quiet" ||
    parts.includes(undefined) ||
    text.length > LONGEST_TEXT
  )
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
        contextOf(block) ?? { type: "rich_text", elements: richLine(block) }
      );
    case "field":
      return { type: "rich_text", elements: richField(block) };
    case "buttons":
      return { type: "actions", elements: block.buttons.map(buttonElement) };
    case "divider":
      return { type: "divider" };
  }
}

/** Lines share a section, as in Slack's own editor: a client may run neighbouring sections together. */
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
      MARKS[tone];
    const next = slackBlock(
      isTitle ? { ...block, spans: [MARKS[tone], ...block.spans] } : block,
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
  const longestBox = Math.max(0, ...boxes) / LONGEST_BOX;
  if (longestBox > 1) return longestBox;
  const blocks = blocksOf(message);
  return Math.max(
    longestBox,
    blocks.length / MOST_BLOCKS,
    JSON.stringify(blocks).length / MOST_CHARACTERS,
  );
}
