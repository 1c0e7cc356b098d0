import { Rejection } from "../rejection.mjs";

export const TOKEN = "fake-discord-token";
export const GUILD = "1400000000000000900";
export const OTHER_GUILD = "1400000000000000901";
export const APP = "1400000000000000999";
export const EPHEMERAL = 64;
export const COMPONENTS_V2 = 32768;

export const USERS = {
  lead: "1400000000000000001",
  oncall: "1400000000000000002",
  cfo: "1400000000000000003",
  dev: "1400000000000000004",
  stranger: "1400000000000000005",
};

export const CHANNELS = {
  approvals: "1400000000000000100",
  finance: "1400000000000000101",
  uninvited: "1400000000000000102",
  missing: "1400000000000000103",
  thread: "1400000000000000104",
};

export const GROUPS = {
  rota: "1400000000000000200",
  missing: "1400000000000000201",
};

const PERMISSIONS = {
  ViewChannel: 1024,
  SendMessages: 2048,
  EmbedLinks: 16384,
  AttachFiles: 32768,
  ReadMessageHistory: 65536,
  SendMessagesInThreads: 2 ** 38,
};

export function wireUser(id) {
  const known = Object.keys(USERS).find((name) => USERS[name] === id);
  const username = id === APP ? "desk" : (known ?? "someone");
  return { id, username, discriminator: "0", avatar: null, bot: id === APP };
}

export function wireMember(id) {
  const joined_at = "2026-01-01T00:00:00.000Z";
  return { user: wireUser(id), roles: [], joined_at, flags: 0 };
}

export class Guild {
  token = TOKEN;
  channels = new Map();
  messages = [];
  commands = new Map();
  interactions = new Map();
  closedDms = new Set();
  /** The members of each role. */
  groups = new Map([[GROUPS.rota, []]]);
  /** Those who have left the server. */
  departed = new Set();
  /** Text that the harmful links filter blocks. */
  harmful = [];
  /** Whether the bot has been added to the server. */
  joined = true;
  #lastId = 0n;

  constructor({ permissions = Object.keys(PERMISSIONS), nonceMs = 120_000 }) {
    this.permissions = new Set(permissions);
    this.nonceMs = nonceMs;
    for (const name of ["approvals", "finance", "uninvited"]) {
      const id = CHANNELS[name];
      this.channels.set(id, { id, name, member: name !== "uninvited" });
    }
    this.channels.set(CHANNELS.thread, {
      id: CHANNELS.thread,
      name: "thread",
      member: true,
      thread: { archived: false, locked: false },
    });
  }

  /** A snowflake, so that ids order by time as Discord's do. */
  nextId() {
    const now = BigInt(Date.now() - 1_420_070_400_000) << 22n;
    this.#lastId = now > this.#lastId ? now : this.#lastId + 1n;
    return String(this.#lastId);
  }

  get permissionBits() {
    const bits = [...this.permissions].map((name) => PERMISSIONS[name]);
    return String(bits.reduce((sum, bit) => sum + bit, 0));
  }

  dmWith(user) {
    const id = String(BigInt(user) + 10n ** 17n);
    if (!this.channels.has(id)) this.channels.set(id, { id, user });
    return this.channels.get(id);
  }

  may(channel, permission) {
    return Boolean(channel.user) || this.permissions.has(permission);
  }

  channel(id, ...needed) {
    const channel = this.channels.get(id);
    if (!channel) throw new Rejection(10003, id);
    const sees = this.joined && channel.member;
    if (!channel.user && !(sees && this.may(channel, "ViewChannel"))) {
      throw new Rejection(50001, id);
    }
    const lacking = needed.find((one) => !this.may(channel, one));
    if (lacking) throw new Rejection(50013, lacking);
    return channel;
  }

  checkLinks({ content, components }) {
    const text = JSON.stringify([content, components]);
    if (this.harmful.some((link) => text.includes(link))) {
      throw new Rejection(240000);
    }
  }

  /** `onlyFor` makes the message ephemeral. */
  store(channel, payload, { onlyFor, files = [] } = {}) {
    this.checkLinks(payload);
    const message = { id: this.nextId(), channel, payload, onlyFor, files };
    // A push notification is made once, and only of `content`.
    const notification = payload.content ?? "";
    Object.assign(message, { edits: 0, at: Date.now(), notification });
    this.messages.push(message);
    return message;
  }

  visible(channel) {
    return this.messages.filter(
      (one) => !one.deleted && !one.onlyFor && one.channel === channel,
    );
  }

  wireChannel({ id, name, user, member, thread }) {
    if (user) return { id, type: 1, recipients: [wireUser(user)] };
    if (thread) {
      const place = { guild_id: GUILD, parent_id: CHANNELS.approvals };
      return { id, type: 11, name, ...place, thread_metadata: thread };
    }
    const deny = String(PERMISSIONS.ViewChannel);
    const hidden = { id: APP, type: 1, allow: "0", deny };
    const permission_overwrites = member ? [] : [hidden];
    return { id, type: 0, name, guild_id: GUILD, permission_overwrites };
  }

  member(id) {
    if (this.departed.has(id)) throw new Rejection(10007, id);
    const held = [...this.groups].filter(([, users]) => users.includes(id));
    return { ...wireMember(id), roles: held.map(([role]) => role) };
  }

  wire() {
    const everyone = { id: GUILD, name: "@everyone", position: 0, flags: 0 };
    const colors = { primary_color: 0 };
    const roles = [...this.groups.keys()].map((id) => ({
      ...everyone,
      id,
      name: "rota",
      colors,
      permissions: "0",
      mentionable: true,
    }));
    return {
      id: GUILD,
      name: "Example",
      owner_id: USERS.lead,
      unavailable: false,
      joined_at: wireMember(APP).joined_at,
      roles: [
        { ...everyone, colors, permissions: this.permissionBits },
        ...roles,
      ],
      members: [wireMember(APP)],
      channels: [...this.channels.values()]
        .filter(({ user, thread }) => !user && !thread)
        .map((one) => this.wireChannel(one)),
      emojis: [],
      features: [],
    };
  }
}
