import { Violation } from "../rejection.mjs";

function demand(holds, words) {
  if (!holds) throw new Violation(400, `Bad Request: ${words}`);
}

const isCode = ({ type }) => type === "code" || type === "pre";
const overlap = (a, b) =>
  a.offset < b.offset + b.length && b.offset < a.offset + a.length;

function checkEntities(text, entities) {
  // Telegram would drop the rest in silence.
  demand(entities.length <= 100, "more than 100 entities");
  for (const entity of entities) {
    const { offset, length, type, url, user } = entity;
    demand(
      length > 0 && offset >= 0 && offset + length <= text.length,
      "can't parse entities: an entity ends after the end of the text",
    );
    demand(
      !isCode(entity) ||
        entities.every((other) => other === entity || !overlap(entity, other)),
      "code cannot hold, or be part of, another entity",
    );
    if (type === "text_link")
      demand(
        new URL(url).hostname.includes("."),
        `entity URL '${url}' is invalid: Wrong HTTP URL`,
      );
    if (type === "text_mention") demand(user?.id > 0, "user not found");
  }
}

function checkKeyboard(rows) {
  demand(
    rows.flat().length <= 100 && rows.every((row) => row.length <= 8),
    "reply markup is too long",
  );
  for (const { text, callback_data: data = "" } of rows.flat()) {
    demand(text, "a button has no text");
    const bytes = Buffer.byteLength(data);
    demand(bytes >= 1 && bytes <= 64, "BUTTON_DATA_INVALID");
  }
}

export function checkMessage(body) {
  const { text = "", entities = [], reply_markup: markup } = body;
  demand(text.trim(), "message text is empty");
  demand([...text].length <= 4096, "message is too long");
  demand(text.isWellFormed(), "strings must be encoded in UTF-8");
  demand(!body.parse_mode, "a parse mode would override the entities");
  checkEntities(text, entities);
  checkKeyboard(markup?.inline_keyboard ?? []);
}

export function checkAnswer({ text = "" }) {
  demand([...text].length <= 200, "MESSAGE_TOO_LONG");
}
