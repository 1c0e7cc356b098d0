import { isPrivate } from "./world.mjs";

const ADDRESS = /\b[a-z]+:\/\/\S+|\b[\w-]+(?:\.[\w-]+)*\.[a-z]{2,}\b\S*/gi;
const NAME = /(?<!\w)@\w{4,}/g;

/** What Telegram looks through for addresses and names by itself. */
function unmarked(text, entities) {
  const letters = text.split("");
  for (const { type, offset, length } of entities)
    if (type !== "bold" && type !== "italic")
      letters.fill(" ", offset, offset + length);
  return letters.join("");
}

/** A list's button starts with the number of its row, and a reader takes it to be there. */
function controlOf(element, text) {
  const [, number, label] = /^(?:(\d+) · )?(.*)$/s.exec(element.text);
  const next = number ? text.indexOf(`\n[${Number(number) + 1}] `) : -1;
  return { label, element, offset: next < 0 ? text.length : next };
}

export function snapshot({ id, channel, payload, files, edits }) {
  const { text = "", entities = [], reply_markup: markup } = payload;
  const of = (kind) => entities.filter(({ type }) => type === kind);
  const open = unmarked(text, entities);
  const controls = (markup?.inline_keyboard ?? [])
    .flat()
    .map((element) => controlOf(element, text));
  const links = [
    ...of("text_link").map(({ url }) => url),
    ...(open.match(ADDRESS) ?? []),
  ];
  const mentioned = of("text_mention").map(({ user }) => String(user.id));
  return {
    id,
    channel,
    text,
    notification: text,
    controls,
    buttons: controls.map(({ label }) => label),
    inputs: [],
    pings: [...new Set(mentioned), ...(open.match(NAME) ?? [])],
    links,
    hasPreview: links.length > 0 && !payload.link_preview_options?.is_disabled,
    files: files.map(({ name, bytes }) => ({ name, text: String(bytes) })),
    edits,
    user: isPrivate(channel) ? channel : undefined,
    raw: payload,
  };
}
