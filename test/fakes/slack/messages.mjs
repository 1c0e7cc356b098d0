import { Rejection, Violation } from "../rejection.mjs";
import { checkMessage, checkUpdate } from "./limits.mjs";
import { APP, BOT } from "./workspace.mjs";

export function wireMessage({ id, payload }, withMetadata = true) {
  const { text = "", blocks, metadata, thread_ts } = payload;
  return {
    type: "message",
    ts: id,
    user: BOT.user,
    bot_id: BOT.id,
    app_id: APP,
    text,
    blocks,
    thread_ts,
    metadata: withMetadata ? metadata : undefined,
  };
}

function stored(workspace, { channel, ts }) {
  workspace.channel(channel);
  const message = workspace.visible(channel).find(({ id }) => id === ts);
  if (!message) throw new Rejection("message_not_found", ts);
  return message;
}

function historyScope(channel) {
  if (channel.user) return "im:history";
  return channel.private ? "groups:history" : "channels:history";
}

export const messageMethods = {
  "chat.postMessage"(workspace, body) {
    workspace.need("chat:write");
    const channel = workspace.writable(body.channel).id;
    checkMessage(body, workspace.blocksLimit);
    const text = body.text?.slice(0, 40_000);
    const message = workspace.store(channel, { ...body, text });
    return { channel, ts: message.id, message: wireMessage(message) };
  },

  "chat.postEphemeral"(workspace, body) {
    workspace.need("chat:write");
    const channel = workspace.writable(body.channel).id;
    checkMessage(body, workspace.blocksLimit);
    const message = workspace.store(channel, body, { onlyFor: body.user });
    workspace.latestInteractionOf(body.user)?.replies.add(message);
    return { message_ts: message.id };
  },

  "chat.update"(workspace, body) {
    workspace.need("chat:write");
    const message = stored(workspace, body);
    checkMessage(body, workspace.blocksLimit);
    checkUpdate(message.payload, body);
    const { metadata, thread_ts } = message.payload;
    message.payload = { metadata, thread_ts, ...body };
    message.edits += 1;
    return { channel: body.channel, ts: body.ts, text: body.text };
  },

  "chat.delete"(workspace, body) {
    workspace.need("chat:write");
    stored(workspace, body).deleted = true;
    return { channel: body.channel, ts: body.ts };
  },

  "chat.getPermalink"(workspace, { channel, message_ts: ts }) {
    stored(workspace, { channel, ts });
    const path = `archives/${channel}/p${ts.replace(".", "")}`;
    return { channel, permalink: `${workspace.url}/${path}` };
  },

  "conversations.history"(workspace, body) {
    workspace.need(historyScope(workspace.channel(body.channel)));
    workspace.joined(body.channel);
    const { oldest = 0, latest = Infinity, limit = 100, cursor = 0 } = body;
    const isOn = (flag) => ["true", "1"].includes(String(flag));
    const within = (ts) =>
      (ts > Number(oldest) && ts < Number(latest)) ||
      (isOn(body.inclusive) && [oldest, latest].map(Number).includes(ts));
    const all = workspace
      .visible(body.channel)
      .filter(({ id, payload }) => !payload.thread_ts && within(Number(id)))
      .reverse();
    const end = Number(cursor) + Math.min(Number(limit), 999);
    const more = end < all.length;
    return {
      messages: all
        .slice(Number(cursor), end)
        .map((one) => wireMessage(one, isOn(body.include_all_metadata))),
      has_more: more,
      response_metadata: { next_cursor: more ? String(end) : "" },
    };
  },

  "files.getUploadURLExternal"(workspace, { filename, length, snippet_type }) {
    workspace.need("files:write");
    if (!filename || !(Number(length) > 0)) {
      throw new Violation("invalid_arguments", "filename and length");
    }
    if (snippet_type && Number(length) > 1_000_000) {
      throw new Violation("snippet_too_large");
    }
    const id = workspace.nextId("F");
    workspace.uploads.set(id, { name: filename });
    return { file_id: id, upload_url: `${workspace.url}/upload/${id}` };
  },

  "files.completeUploadExternal"(workspace, body) {
    workspace.need("files:write");
    const files = body.files.map(({ id }) => workspace.uploads.get(id));
    if (files.some((file) => file?.text === undefined)) {
      throw new Violation("file_not_found");
    }
    if (body.channel_id) {
      const channel = workspace.writable(body.channel_id);
      const payload = { text: body.initial_comment, ...body };
      if (body.blocks) checkMessage(payload, workspace.blocksLimit);
      workspace.store(channel.id, payload, { files });
    }
    const permalink = (id) => `${workspace.url}/files/${id}`;
    return {
      files: body.files.map((one) => ({
        ...one,
        permalink: permalink(one.id),
      })),
    };
  },
};

/** A post to an interaction's `response_url`, or a slash command's answer in its acknowledgement. */
export function respond(workspace, interaction, body) {
  const { source, channel, user } = interaction;
  const isOn = (flag) => String(flag) === "true";
  if (source && isOn(body.delete_original)) {
    source.deleted = true;
    return;
  }
  checkMessage(body, workspace.blocksLimit);
  // Slack replaces the clicked message unless it is told not to.
  if (source && isOn(body.replace_original ?? true)) {
    source.payload = body;
    source.edits += 1;
    if (source.onlyFor) interaction.replies.add(source);
    return;
  }
  const onlyFor = body.response_type === "in_channel" ? undefined : user;
  const message = workspace.store(channel, body, { onlyFor });
  if (onlyFor) interaction.replies.add(message);
}
