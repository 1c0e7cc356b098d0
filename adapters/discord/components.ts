import type {
  APIActionRowComponent,
  APIButtonComponent,
  APIComponentInContainer,
  APIComponentInMessageActionRow,
  APIContainerComponent,
} from "discord.js";
import { ButtonStyle, ComponentType } from "discord.js";
import {
  type Button,
  emphasisOf,
  encodeButton,
  labelOf,
} from "../../src/cards/message/button.ts";
import type {
  Field,
  Line,
  Message,
  Span,
  Tone,
} from "../../src/cards/message/message.ts";
import { boxText } from "../../src/cards/message/wrapping.ts";
import { escapeOf } from "../../src/text/visible.ts";

const MAX_CHARACTERS = 4000;
/** Discord has answered 500 to a little over 10,000 bytes of text. */
const MAX_BYTES = 9000;
const MAX_COMPONENTS = 40;
/** The limit is 2,000, and the rest is room for the reference by which a post is found again. */
const MAX_PLAIN_CHARACTERS = 1980;

const ACCENTS: Record<Tone, number> = {
  waiting: 0xe0a526,
  good: 0x2e9e5b,
  bad: 0xd64545,
  neutral: 0x80848e,
};
const BUTTON_STYLES = {
  primary: ButtonStyle.Success,
  danger: ButtonStyle.Danger,
} as const;
const PREFIXES = { heading: "### ", quiet: "-# " };

/** Whether the text is plain words, in which Discord finds no markup, mention, emoji, address or invite. */
function isOnlyWords(text: string): boolean {
  const rest = text
    .replace(/:(?=[ \d])/, "")
    .replace(/ [<>]=? |(?<=[a-z\d])_(?=[a-z\d])/gi, " ");
  return (
    /^\p{L}[\p{L}\p{M}\p{N} ,.;'"’()$€£%?!/+=…·-]*$/u.test(rest) &&
    !/\.\w+\//.test(rest)
  );
}

/** Discord cannot escape a backtick inside code, so a run that could end the code is written as `\u0060`. */
function escapeRun(run: string): string {
  return escapeOf("`").repeat(run.length);
}

function inlineCode(text: string): string {
  const safe = text.replace(/`{2,}/g, escapeRun);
  return safe.includes("`") ? `\`\` ${safe} \`\`` : `\`${safe || " "}\``;
}

function fenced(field: Field): string {
  const text = boxText(field).replace(/`{3,}/g, escapeRun);
  return `\`\`\`${field.diff ? "diff" : ""}\n${text}\n\`\`\``;
}

function spanText(span: Span): string {
  if (typeof span === "string") return span;
  switch (span.kind) {
    case "untrusted":
      return !span.code && isOnlyWords(span.text)
        ? span.text
        : inlineCode(span.text);
    case "mention": {
      if (span.groupIds?.discord) return `<@&${span.groupIds.discord}>`;
      const { chatIds, name } = span.person;
      return chatIds.discord
        ? `<@${chatIds.discord}>`
        : spanText({ kind: "untrusted", text: name });
    }
    case "link":
      return `[${span.text}](<${span.url}>)`;
    case "time":
      return `<t:${Math.floor(span.at / 1000)}:${span.style === "relative" ? "R" : "f"}>`;
  }
}

function lineText({ spans, style }: Line): string {
  return (style ? PREFIXES[style] : "") + spans.map(spanText).join("");
}

function fieldText(field: Field): string {
  const { label, note, spans, box } = field;
  const isPlain = /^[a-z][\w' .[\]→-]*$/i.test(label);
  const name = isPlain ? label.replaceAll("_", "\\_") : inlineCode(label);
  const start = `**${name}**${note ? ` *(${note})*` : ""}`;
  return box === undefined
    ? `${start}: ${spans.map(spanText).join("")}`
    : `${start}\n${fenced(field)}`;
}

function buttonComponent(button: Button): APIButtonComponent {
  const emphasis = emphasisOf(button);
  return {
    type: ComponentType.Button,
    style: emphasis ? BUTTON_STYLES[emphasis] : ButtonStyle.Secondary,
    label: labelOf(button),
    custom_id: encodeButton(button),
  };
}

export function containerOf({ blocks, tone }: Message): APIContainerComponent {
  const components: APIComponentInContainer[] = [];
  for (const [index, block] of blocks.entries()) {
    const last = components.at(-1);
    if (block.kind === "buttons") {
      components.push({
        type: ComponentType.ActionRow,
        components: block.buttons.map(buttonComponent),
      });
    } else if (block.kind !== "divider") {
      const content =
        block.kind === "line" ? lineText(block) : fieldText(block);
      const continues = blocks[index - 1]?.kind === block.kind;
      if (continues && last?.type === ComponentType.TextDisplay)
        last.content += `\n${content}`;
      else components.push({ type: ComponentType.TextDisplay, content });
    }
  }
  return {
    type: ComponentType.Container,
    accent_color: ACCENTS[tone],
    components,
  };
}

/**
 * The message as ordinary text with its buttons below, since only that text appears in a push
 * notification. An embed would hold more, but a reader who hides embeds would still see Approve.
 */
export function plainOf(message: Message) {
  const texts: string[] = [];
  const rows: APIActionRowComponent<APIComponentInMessageActionRow>[] = [];
  for (const part of containerOf(message).components) {
    if (part.type === ComponentType.TextDisplay) texts.push(part.content);
    if (part.type === ComponentType.ActionRow) rows.push(part);
  }
  return { content: texts.join("\n"), rows };
}

/** Whether the message can be posted as ordinary text. A list cannot, as its buttons would leave their rows. */
export function fitsPlain(message: Message): boolean {
  const kinds = message.blocks.map(({ kind }) => kind);
  const lastText = kinds.findLastIndex((kind) => kind !== "buttons");
  return (
    !kinds.slice(0, lastText).includes("buttons") &&
    plainOf(message).content.length <= MAX_PLAIN_CHARACTERS
  );
}

/** The only people and roles whom a message may notify. */
export function mentionedIn({ blocks }: Message) {
  const users = new Set<string>();
  const roles = new Set<string>();
  for (const block of blocks) {
    for (const span of block.kind === "line" ? block.spans : []) {
      if (typeof span === "string" || span.kind !== "mention") continue;
      if (span.person.chatIds.discord) users.add(span.person.chatIds.discord);
      if (span.groupIds?.discord) roles.add(span.groupIds.discord);
    }
  }
  return { users: [...users], ...(roles.size > 0 && { roles: [...roles] }) };
}

export function fullness(message: Message): number {
  let text = "";
  let count = 1;
  for (const part of containerOf(message).components) {
    count +=
      1 + (part.type === ComponentType.ActionRow ? part.components.length : 0);
    if (part.type === ComponentType.TextDisplay) text += part.content;
  }
  return Math.max(
    text.length / MAX_CHARACTERS,
    Buffer.byteLength(text) / MAX_BYTES,
    count / MAX_COMPONENTS,
  );
}
