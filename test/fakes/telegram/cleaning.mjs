// Telegram changes a text without a word, as `clean_input_string` in tdlib does.

export function clean(text) {
  return text
    .replace(/[\r\u2028-\u202E]|\u030A|\u0333|\u033F/g, "")
    .replace(/[^\n -\u{10FFFF}]/gu, " ")
    .replace(/[\u200E\u200F](?=[\u200E\u200F])/g, "\u200C");
}

/** A message or a pop-up as people get it. Its entities stay on the text that is left. */
export function cleaned(body) {
  const { text, entities, reply_markup: markup } = body;
  if (text === undefined) return body;
  const placeOf = (offset) => clean(text.slice(0, offset)).length;
  const move = (entity) => ({
    ...entity,
    offset: placeOf(entity.offset),
    length: placeOf(entity.offset + entity.length) - placeOf(entity.offset),
  });
  const keyboard = markup?.inline_keyboard?.map((row) =>
    row.map((key) => ({ ...key, text: clean(key.text) })),
  );
  return {
    ...body,
    text: clean(text),
    ...(entities && { entities: entities.map(move) }),
    ...(keyboard && { reply_markup: { inline_keyboard: keyboard } }),
  };
}
