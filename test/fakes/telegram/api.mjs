import { isDeepStrictEqual } from "node:util";
import { Rejection, Violation } from "../rejection.mjs";
import { cleaned } from "./cleaning.mjs";
import { checkAnswer, checkMessage } from "./limits.mjs";
import { BOT, wireChat, wireMessage } from "./world.mjs";

const KINDS = {
  sendMessage: "post",
  editMessageText: "update",
  answerCallbackQuery: "reply",
  getUpdates: "connect",
};

const shownBy = ({ text, entities, reply_markup }) => [
  text,
  entities,
  reply_markup,
];

async function getUpdates(world, { offset = 0, timeout = 0 }, { onClose }) {
  if (world.webhook)
    throw new Rejection(
      409,
      "Conflict: can't use getUpdates method while webhook is active",
    );
  world.endPoll?.(
    new Rejection(409, "Conflict: terminated by other getUpdates request"),
  );
  world.polledAt = Date.now();
  world.updates = world.updates.filter((one) => one.update_id >= offset);
  if (world.updates.length === 0 && timeout > 0)
    await new Promise((resolve, reject) => {
      const timer = setTimeout(() => world.endPoll(), timeout * 1000).unref();
      const end = (error) => {
        clearTimeout(timer);
        world.endPoll = undefined;
        world.polledAt &&= Date.now();
        if (error) reject(error);
        else resolve();
      };
      world.endPoll = end;
      onClose(() => {
        if (world.endPoll !== end) return;
        world.polledAt = 0;
        end();
      });
    });
  return world.updates.slice(0, 100);
}

function editMessageText(world, body, { channel }) {
  const message = world.find(channel, body.message_id);
  if (!message)
    throw new Rejection(400, "Bad Request: message to edit not found");
  if (message.files.length > 0)
    throw new Violation(400, "Bad Request: there is no text in the message");
  checkMessage(body);
  if (isDeepStrictEqual(shownBy(body), shownBy(message.payload)))
    throw new Rejection(400, "Bad Request: message is not modified");
  message.payload = body;
  message.edits += 1;
  message.changed = ++world.clock;
  return wireMessage(message);
}

function answerCallbackQuery(world, body) {
  const query = world.queries.get(body.callback_query_id);
  if (!query || query.answer)
    throw new Rejection(400, "Bad Request: query is too old");
  checkAnswer(body);
  query.answer = body;
  return true;
}

const METHODS = {
  getMe: () => BOT,
  getWebhookInfo: (world) => ({ url: world.webhook }),
  setMyCommands: () => true,
  getChat: (world, _body, { channel }) => ({
    ...wireChat(channel),
    is_forum: world.channels.get(channel)?.isForum,
  }),
  getChatMember: () => ({ status: "member", user: BOT }),
  sendChatAction: () => true,
  getUpdates,
  editMessageText,
  answerCallbackQuery,
  sendMessage(world, body, { channel }) {
    checkMessage(body);
    const message = world.add(channel, body);
    message.under = body.reply_parameters?.message_id;
    return wireMessage(message);
  },
  sendDocument(world, _body, { channel, files }) {
    if (files.length !== 1)
      throw new Violation(400, "Bad Request: there is no document");
    return wireMessage(world.add(channel, { text: "" }, files));
  },
  deleteMessages(world, body, { channel }) {
    for (const id of body.message_ids)
      Object.assign(world.find(channel, id) ?? {}, { deleted: true });
    return true;
  },
};

function refuse({ code, detail, extra }) {
  // An injected error is given by its words alone.
  const [status, description] = detail ? [code, detail] : [400, code];
  const json = { ok: false, error_code: status, description };
  return { status, json: { ...json, parameters: extra } };
}

export function telegramApi(world) {
  return {
    defaultError: "Bad Request: chat not found",
    refuse,
    rateLimited: (seconds) =>
      refuse(new Rejection(429, "Too Many Requests", { retry_after: seconds })),

    identify(request) {
      const [, token, method] = /^\/bot(.*)\/(\w+)$/.exec(request.path) ?? [];
      const chat = request.body.chat_id;
      const channel = chat === undefined ? undefined : String(chat);
      return { ...request, token, method, kind: KINDS[method], channel };
    },

    async answer(request) {
      const { token, method, channel, body } = request;
      if (token !== world.token) throw new Rejection(401, "Unauthorized");
      if (!METHODS[method]) throw new Violation(404, "Not Found");
      if (channel) world.enter(channel, method);
      const result = await METHODS[method](world, cleaned(body), request);
      return { json: { ok: true, result } };
    },
  };
}
