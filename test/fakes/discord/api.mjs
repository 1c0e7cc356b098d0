import { Rejection, Violation } from "../rejection.mjs";
import { APP, GUILD, wireUser } from "./guild.mjs";
import { interactionRoutes } from "./interactions.mjs";
import { messageRoutes } from "./messages.mjs";
import { checkAgainstSpec } from "./spec.mjs";

const ERRORS = {
  0: [401, "401: Unauthorized"],
  404: [404, "404: Not Found"],
  10003: [404, "Unknown Channel"],
  10004: [404, "Unknown Guild"],
  10007: [404, "Unknown Member"],
  10008: [404, "Unknown Message"],
  10015: [404, "Unknown Webhook"],
  10062: [404, "Unknown interaction"],
  30046: [
    429,
    "Maximum number of edits to messages older than 1 hour reached.",
  ],
  40005: [413, "Request entity too large"],
  40060: [400, "Interaction has already been acknowledged."],
  50001: [403, "Missing Access"],
  50006: [400, "Cannot send an empty message"],
  50007: [403, "Cannot send messages to this user"],
  50013: [403, "Missing Permissions"],
  50027: [401, "Invalid Webhook Token"],
  50035: [400, "Invalid Form Body"],
  50083: [400, "Thread is archived"],
  160005: [403, "Thread is locked"],
  240000: [400, "Message blocked by harmful links filter"],
};

const KINDS = {
  "POST /channels/{channel_id}/messages": "post",
  "PATCH /channels/{channel_id}/messages/{message_id}": "update",
  "GET /channels/{channel_id}/messages": "history",
  "POST /users/@me/channels": "open_dm",
  "GET /gateway/bot": "connect",
  "GET /guilds/{guild_id}/roles/member-counts": (guild, { params }) =>
    joined(guild, params) &&
    Object.fromEntries(
      [...guild.groups].map(([role, users]) => [role, users.length]),
    ),
  "GET /guilds/{guild_id}/members/{user_id}": "members",
};

function addCommand(guild, command, guild_id) {
  const saved = { type: 1, ...command, guild_id, id: guild.nextId() };
  guild.commands.set(command.name, { ...saved, application_id: APP });
  return guild.commands.get(command.name);
}

const commandRoutes = (path) => ({
  [`GET ${path}`]: (guild) => [...guild.commands.values()],
  [`POST ${path}`]: (guild, { body, params }) =>
    addCommand(guild, body, params.guild_id),
  [`PUT ${path}`](guild, { body }) {
    guild.commands.clear();
    return body.map((command) => addCommand(guild, command));
  },
  [`DELETE ${path}/{command_id}`](guild, { params }) {
    for (const [name, { id }] of guild.commands) {
      if (id === params.command_id) guild.commands.delete(name);
    }
  },
});

function joined(guild, { guild_id }) {
  if (guild_id !== GUILD || !guild.joined) throw new Rejection(10004);
  return guild.wire();
}

const application = () => ({ id: APP, name: "Decision Desk", flags: 0 });

const routes = {
  ...messageRoutes,
  ...interactionRoutes,
  ...commandRoutes("/applications/{application_id}/commands"),
  ...commandRoutes("/applications/{application_id}/guilds/{guild_id}/commands"),
  "GET /gateway/bot": (guild) => ({
    url: guild.socketUrl,
    shards: 1,
    session_start_limit: {
      total: 1000,
      remaining: 1000,
      reset_after: 86_400_000,
      max_concurrency: 1,
    },
  }),
  "GET /applications/@me": application,
  "GET /oauth2/applications/@me": application,
  "GET /users/@me": () => wireUser(APP),
  "GET /users/@me/guilds": (guild) =>
    guild.joined
      ? [{ id: GUILD, name: "Example", permissions: guild.permissionBits }]
      : [],
  "GET /users/{user_id}": (_, { params }) => wireUser(params.user_id),
  "POST /users/@me/channels": (guild, { body }) =>
    guild.wireChannel(guild.dmWith(body.recipient_id)),
  "GET /channels/{channel_id}": (guild, { params }) =>
    guild.wireChannel(guild.channel(params.channel_id)),
  "GET /guilds/{guild_id}": (guild, { params }) => joined(guild, params),
  "GET /guilds/{guild_id}/roles": (guild, { params }) =>
    joined(guild, params).roles,
  "GET /guilds/{guild_id}/roles/member-counts": (guild, { params }) =>
    joined(guild, params) &&
    Object.fromEntries(
      [...guild.groups].map(([role, users]) => [role, users.length]),
    ),
  "GET /guilds/{guild_id}/members/{user_id}": (guild, { params }) =>
    joined(guild, params) && guild.member(params.user_id),
};

const patterns = Object.keys(routes).map((method) => ({
  method,
  pattern: new RegExp(`^${method.replace(/\{(\w+)\}/g, "(?<$1>[^/]+)")}$`),
}));

export function discordApi(guild) {
  return {
    defaultError: 50013,

    identify(request) {
      const line = `${request.verb} ${request.path.replace("/api/v10", "")}`;
      const route = patterns.find(({ pattern }) => pattern.test(line));
      const params = { ...route?.pattern.exec(line).groups };
      const method = route?.method ?? line;
      const { payload_json } = request.body;
      return {
        ...request,
        method,
        params,
        kind: params.webhook_token ? "reply" : KINDS[method],
        channel: params.channel_id,
        body: payload_json ? JSON.parse(payload_json) : request.body,
        files: request.files.map(({ name, bytes }) => ({
          name,
          size: bytes.length,
          text: bytes.toString(),
        })),
      };
    },

    answer(request) {
      const { method, authorization } = request;
      if (!Object.hasOwn(routes, method)) throw new Violation(404, method);
      const needsToken = !Object.hasOwn(interactionRoutes, method);
      if (needsToken && authorization !== `Bot ${guild.token}`) {
        throw new Rejection(0);
      }
      checkAgainstSpec(request);
      const json = routes[method](guild, request);
      return { status: json === undefined ? 204 : 200, json };
    },

    refuse({ code, detail }) {
      const [status, message] = ERRORS[code] ?? [400, "Refused"];
      if (status === 429) {
        const headers = { "retry-after": "5" };
        return { status, headers, json: { code, message, retry_after: 5 } };
      }
      const errors = { _errors: [{ code: "FAKE", message: detail }] };
      return {
        status,
        json: { code, message, errors: code === 50035 ? errors : undefined },
      };
    },

    rateLimited: (seconds) => ({
      status: 429,
      headers: { "retry-after": String(seconds), "x-ratelimit-scope": "user" },
      json: { message: "You are being rate limited.", retry_after: seconds },
    }),
  };
}
