import { Rejection, Violation } from "../rejection.mjs";
import { messageMethods, respond } from "./messages.mjs";
import { viewMethods } from "./views.mjs";
import { APP, BOT, TEAM, USERS } from "./workspace.mjs";

const JSON_FIELDS = ["blocks", "view", "metadata", "files"];

const KINDS = {
  "chat.postMessage": "post",
  "chat.update": "update",
  "conversations.history": "history",
  "conversations.open": "open_dm",
  "usergroups.users.list": "members",
  "apps.connections.open": "connect",
  "chat.postEphemeral": "reply",
  response_url: "reply",
};

const methods = {
  ...messageMethods,
  ...viewMethods,

  "auth.test": (workspace) => ({
    url: `${workspace.url}/`,
    team: "Example",
    team_id: TEAM,
    enterprise_id: workspace.grid,
    user: "desk",
    user_id: BOT.user,
    bot_id: BOT.id,
  }),

  "apps.connections.open": (workspace) => ({
    url: `${workspace.socketUrl}/link?app_id=${APP}`,
  }),

  "conversations.open"(workspace, { users }) {
    workspace.need("im:write");
    return { channel: { id: workspace.dmWith(users).id } };
  },

  "conversations.info"(workspace, body) {
    const channel = workspace.channel(body.channel);
    const kind = channel.private ? "groups" : "channels";
    workspace.need(channel.user ? "im:read" : `${kind}:read`);
    return {
      channel: {
        id: channel.id,
        name: channel.name,
        is_member: channel.member,
        is_private: Boolean(channel.private),
        is_archived: Boolean(channel.archived),
      },
    };
  },

  "usergroups.users.list"(workspace, { usergroup }) {
    workspace.need("usergroups:read");
    const users = workspace.groups.get(usergroup);
    if (!users) throw new Rejection("no_such_subteam", usergroup);
    return { users };
  },

  "users.info"(workspace, { user }) {
    workspace.need("users:read");
    const name = Object.keys(USERS).find((key) => USERS[key] === user);
    if (!name) throw new Rejection("user_not_found", user);
    return { user: { id: user, team_id: TEAM, name, tz: "Europe/Lisbon" } };
  },
};

function checkToken({ tokens }, { method, authorization, body }) {
  const token = authorization?.replace("Bearer ", "") ?? body.token;
  if (!token) throw new Rejection("not_authed");
  if (!Object.values(tokens).includes(token)) {
    throw new Rejection("invalid_auth");
  }
  const wanted = method === "apps.connections.open" ? tokens.app : tokens.bot;
  if (token !== wanted) throw new Rejection("not_allowed_token_type");
}

function answerResponseUrl(workspace, { id, body }) {
  const interaction = workspace.interactions.get(id);
  if (!interaction || Date.now() - interaction.at > 30 * 60_000) {
    throw new Violation("expired_url");
  }
  interaction.responses += 1;
  if (interaction.responses > 5) throw new Violation("used_url");
  respond(workspace, interaction, body);
}

function answerUpload(workspace, { id, files }) {
  const upload = workspace.uploads.get(id);
  if (!upload || !files[0]) throw new Violation("file_not_found");
  upload.text = files[0].bytes.toString();
}

export function slackApi(workspace) {
  return {
    defaultError: "fatal_error",

    identify(request) {
      const [, area, id] = request.path.split("/");
      const body = { ...request.query, ...request.body };
      for (const field of JSON_FIELDS) {
        if (typeof body[field] === "string") {
          body[field] = JSON.parse(body[field]);
        }
      }
      const method = area === "api" ? id : area;
      const kind = KINDS[method];
      return { ...request, id, body, method, kind, channel: body.channel };
    },

    answer(request) {
      let result;
      if (request.method === "upload") answerUpload(workspace, request);
      else if (request.method === "response_url") {
        answerResponseUrl(workspace, request);
      } else {
        if (!Object.hasOwn(methods, request.method)) {
          throw new Violation("unknown_method");
        }
        checkToken(workspace, request);
        result = methods[request.method](workspace, request.body);
      }
      const headers = { "x-oauth-scopes": [...workspace.scopes].join(",") };
      return { headers, json: { ok: true, ...result } };
    },

    refuse: ({ code, detail, extra }) => ({
      json: {
        ok: false,
        error: code,
        ...extra,
        response_metadata: { messages: detail ? [detail] : [] },
      },
    }),

    rateLimited: (seconds) => ({
      status: 429,
      headers: { "retry-after": String(Math.ceil(seconds)) },
      json: { ok: false, error: "ratelimited" },
    }),
  };
}
