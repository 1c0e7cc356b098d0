import { Rejection } from "../rejection.mjs";

export const TEAM = "T0HOME";
export const GRID = "E0GRID";
export const APP = "A0DESK";
export const BOT = { user: "U0DESKBOT", id: "B0DESK" };
export const TOKENS = { bot: "xoxb-fake-bot", app: "xapp-fake-app" };

export const USERS = {
  lead: "U0LEAD",
  cfo: "U0CFO",
  oncall: "U0ONCALL",
  dev: "U0DEV",
  stranger: "U0STRANGER",
};

export const CHANNELS = {
  approvals: "C0APPROVALS",
  finance: "C0FINANCE",
  uninvited: "C0UNINVITED",
  missing: "C0MISSING",
};

export const GROUPS = { rota: "S0ROTA", missing: "S0MISSING" };

const SCOPES = [
  "chat:write",
  "commands",
  "im:write",
  "im:history",
  "channels:history",
  "groups:history",
  "channels:read",
  "groups:read",
  "users:read",
  "files:write",
  "usergroups:read",
];

export class Workspace {
  tokens = { ...TOKENS };
  channels = new Map();
  messages = [];
  uploads = new Map();
  views = new Map();
  homes = new Map();
  hasHomeTab = true;
  interactions = new Map();
  closedDms = new Set();
  groups = new Map([[GROUPS.rota, []]]);
  #count = 0;

  constructor({ scopes = SCOPES, blocksLimit = 11_000, grid, ackLagMs = 0 }) {
    this.grid = grid ? GRID : undefined;
    this.ackLagMs = ackLagMs;
    this.scopes = new Set(scopes);
    this.blocksLimit = blocksLimit;
    for (const name of ["approvals", "finance", "uninvited"]) {
      const id = CHANNELS[name];
      this.channels.set(id, { id, name, member: name !== "uninvited" });
    }
  }

  nextId(prefix) {
    this.#count += 1;
    return `${prefix}${String(this.#count).padStart(6, "0")}`;
  }

  nextTs() {
    const micros = Math.max(Date.now() * 1000, (this.lastMicros ?? 0) + 1);
    this.lastMicros = micros;
    return String(micros).replace(/\d{6}$/, ".$&");
  }

  need(scope) {
    if (this.scopes.has(scope)) return;
    const provided = [...this.scopes].join(",");
    throw new Rejection("missing_scope", scope, { needed: scope, provided });
  }

  dmWith(user) {
    if (!/^[UW][A-Z0-9]+$/.test(user)) throw new Rejection("user_not_found");
    const id = `D${user.slice(1)}`;
    if (!this.channels.has(id)) {
      this.channels.set(id, { id, name: "directmessage", user, member: true });
    }
    return this.channels.get(id);
  }

  channel(id) {
    const channel = this.channels.get(id);
    // A private channel does not exist for those outside it.
    if (!channel || (channel.private && !channel.member)) {
      throw new Rejection("channel_not_found", id);
    }
    return channel;
  }

  joined(id) {
    const channel = this.channel(id);
    if (!channel.member) throw new Rejection("not_in_channel", id);
    return channel;
  }

  writable(id = "") {
    const channel = /^[UW]/.test(id) ? this.dmWith(id) : this.joined(id);
    if (channel.archived) throw new Rejection("is_archived", id);
    if (this.closedDms.has(channel.user)) {
      throw new Rejection("user_disabled", channel.user);
    }
    return channel;
  }

  /** `onlyFor` makes the message ephemeral. */
  store(channel, payload, { onlyFor, files = [] } = {}) {
    const id = this.nextTs();
    const message = { id, channel, payload, onlyFor, files, edits: 0 };
    this.messages.push(message);
    return message;
  }

  visible(channel) {
    return this.messages.filter(
      (one) => !one.deleted && !one.onlyFor && one.channel === channel,
    );
  }

  latestInteractionOf(user) {
    return [...this.interactions.values()].findLast((one) => one.user === user);
  }
}
