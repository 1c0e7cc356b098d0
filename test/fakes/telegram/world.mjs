import { Rejection } from "../rejection.mjs";

export const BOT = {
  id: 7000000001,
  is_bot: true,
  first_name: "Decision Desk",
  username: "decision_desk_bot",
};
export const TOKEN = `${BOT.id}:made-up-for-the-fake`;
export const USERS = {
  lead: "140000001",
  cfo: "140000002",
  oncall: "140000003",
  dev: "140000004",
  stranger: "140000005",
};
export const CHANNELS = {
  approvals: "-1001400000100",
  finance: "-1001400000101",
  uninvited: "-1001400000102",
  missing: "-1001400000103",
};

export const isPrivate = (chat) => Number(chat) > 0;

export function wireUser(id) {
  const name = Object.keys(USERS).find((one) => USERS[one] === id) ?? "someone";
  return { id: Number(id), is_bot: false, first_name: name };
}

export function wireChat(id) {
  return { id: Number(id), type: isPrivate(id) ? "private" : "supergroup" };
}

export function wireMessage({ id, channel, payload }) {
  const chat = wireChat(channel);
  const date = Math.floor(Date.now() / 1000);
  return { message_id: id, from: BOT, chat, date, text: payload.text };
}

/** The chats that the bot knows, its messages, and the updates that it has not yet confirmed. */
export class World {
  token = TOKEN;
  webhook = "";
  channels = new Map(
    ["approvals", "finance", "uninvited"].map((name) => [
      CHANNELS[name],
      { member: name !== "uninvited" },
    ]),
  );
  closedDms = new Set();
  messages = [];
  /** The presses, by id. */
  queries = new Map();
  updates = [];
  /** Grows with each message and edit, so that what followed a press can be told. */
  clock = 0;
  /** When a poll last began or ended. Zero if it was cut. */
  polledAt = 0;
  /** Ends the poll that is waiting, with an error if one is given. */
  endPoll;
  #lastUpdate = 0;

  /** Refuses as Telegram does if the bot cannot write there. */
  enter(chat, method) {
    if (this.closedDms.has(chat))
      throw new Rejection(403, "Forbidden: bot was blocked by the user");
    if (isPrivate(chat)) return;
    const group = this.channels.get(chat);
    if (!group) throw new Rejection(400, "Bad Request: chat not found");
    if (group.movedTo && method === "editMessageText")
      throw new Rejection(400, "Bad Request: CHAT_WRITE_FORBIDDEN");
    if (group.isGeneralClosed && /^send(Message|Document)$/.test(method))
      throw new Rejection(400, "Bad Request: TOPIC_CLOSED");
    // Only what needs the right to send is told of the new id.
    if (group.movedTo && method.startsWith("send"))
      throw new Rejection(
        400,
        "Bad Request: group chat was upgraded to a supergroup chat",
        { migrate_to_chat_id: Number(group.movedTo) },
      );
    if (!group.member)
      throw new Rejection(
        403,
        "Forbidden: bot is not a member of the supergroup chat",
      );
  }

  add(channel, payload, files = []) {
    const id = ++this.clock;
    const message = { id, channel, payload, files, edits: 0, changed: id };
    this.messages.push(message);
    return message;
  }

  find(channel, id) {
    return this.messages.findLast(
      (one) => one.id === id && one.channel === channel && !one.deleted,
    );
  }

  visible(channel) {
    return this.messages.filter(
      (one) =>
        !one.deleted &&
        (channel ? one.channel === channel : !isPrivate(one.channel)),
    );
  }

  push(content) {
    const update = { update_id: ++this.#lastUpdate, ...content };
    this.updates.push(update);
    this.endPoll?.();
    return update;
  }
}
