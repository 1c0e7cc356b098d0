import { Rejection, Violation } from "../rejection.mjs";
import { APP, COMPONENTS_V2, EPHEMERAL, wireUser } from "./guild.mjs";
import { checkMessage } from "./limits.mjs";

export function wireMessage({ id, channel, payload, files, at, onlyFor }) {
  return {
    id,
    type: 0,
    channel_id: channel,
    author: wireUser(APP),
    content: payload.content ?? "",
    embeds: payload.embeds ?? [],
    components: payload.components ?? [],
    flags: (payload.flags ?? 0) | (onlyFor ? EPHEMERAL : 0),
    attachments: files.map(({ name, size }, index) => ({
      id: String(index),
      filename: name,
      size,
    })),
    mentions: [],
    mention_roles: [],
    timestamp: new Date(at).toISOString(),
  };
}

/** An edit keeps the fields it leaves out, but mentions are parsed afresh. */
export function edit(message, body, files) {
  const before = message.payload;
  const payload = { ...before, allowed_mentions: undefined, ...body };
  payload.flags = body.flags ?? before.flags;
  if (before.flags & COMPONENTS_V2) payload.flags |= COMPONENTS_V2;
  const keeps = (file, index) =>
    !files.some(({ name }) => name === file.name) &&
    (body.attachments?.some(({ id }) => Number(id) === index) ?? true);
  const all = [...message.files.filter(keeps), ...files];
  checkMessage(payload, all);
  Object.assign(message, { payload, files: all, loading: false });
  message.edits += 1;
  return message;
}

function stored(guild, { channel_id, message_id }) {
  guild.channel(channel_id);
  const message = guild.visible(channel_id).find(({ id }) => id === message_id);
  if (!message) throw new Rejection(10008, message_id);
  return message;
}

function update(guild, { params, body, files }) {
  const message = stored(guild, params);
  if (guild.channel(params.channel_id).thread?.archived) {
    throw new Rejection(50083);
  }
  guild.checkLinks(body);
  return wireMessage(edit(message, body, files));
}

/** A locked thread takes Manage Threads, which the bot does not have. */
function unarchive({ thread }) {
  if (thread?.locked) throw new Rejection(160005);
  if (thread) thread.archived = false;
}

function post(guild, { params, body, files }) {
  const { thread } = guild.channel(params.channel_id);
  const needed = [thread ? "SendMessagesInThreads" : "SendMessages"];
  if (body.embeds?.length) needed.push("EmbedLinks");
  if (files.length > 0) needed.push("AttachFiles");
  const channel = guild.channel(params.channel_id, ...needed);
  if (guild.closedDms.has(channel.user)) throw new Rejection(50007);
  checkMessage(body, files);
  unarchive(channel);
  const earlier =
    body.enforce_nonce &&
    body.nonce &&
    guild.messages.find(
      ({ payload, at }) =>
        payload.nonce === body.nonce && Date.now() - at < guild.nonceMs,
    );
  return wireMessage(earlier || guild.store(channel.id, body, { files }));
}

function history(guild, { params, query }) {
  const channel = guild.channel(params.channel_id);
  const { after, before, limit = 50 } = query;
  if (limit > 100) throw new Violation(50035, "limit is over 100");
  if (!guild.may(channel, "ReadMessageHistory")) return [];
  const all = guild
    .visible(channel.id)
    .filter(({ id }) => !after || BigInt(id) > BigInt(after))
    .filter(({ id }) => !before || BigInt(id) < BigInt(before));
  const page = after ? all.slice(0, Number(limit)) : all.slice(-Number(limit));
  return page.reverse().map(wireMessage);
}

const ONE = "/channels/{channel_id}/messages/{message_id}";

export const messageRoutes = {
  "POST /channels/{channel_id}/messages": post,
  "GET /channels/{channel_id}/messages": history,
  [`GET ${ONE}`]: (guild, { params }) => wireMessage(stored(guild, params)),
  [`PATCH ${ONE}`]: update,
  "PATCH /channels/{channel_id}"(guild, { params, body }) {
    const channel = guild.channel(params.channel_id, "SendMessagesInThreads");
    if (!channel.thread || body.archived !== false) throw new Rejection(50013);
    unarchive(channel);
    return guild.wireChannel(channel);
  },
  [`DELETE ${ONE}`](guild, { params }) {
    stored(guild, params).deleted = true;
  },
};
