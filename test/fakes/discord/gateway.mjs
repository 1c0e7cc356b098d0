import { APP, GUILD, wireUser } from "./guild.mjs";

const OP = {
  dispatch: 0,
  heartbeat: 1,
  identify: 2,
  resume: 6,
  reconnect: 7,
  hello: 10,
  heartbeatAck: 11,
};
const PRIVILEGED_INTENTS = (1 << 1) | (1 << 8) | (1 << 15);

export class Gateway {
  #sessions = new Set();
  #sequence = 0;

  constructor(guild) {
    this.guild = guild;
  }

  get connected() {
    return this.#sessions.size > 0;
  }

  accept(socket) {
    socket.on("close", () => this.#sessions.delete(socket));
    socket.on("message", (data) => this.#receive(socket, JSON.parse(data)));
    const d = { heartbeat_interval: 41_250 };
    socket.send(JSON.stringify({ op: OP.hello, d }));
  }

  #receive(socket, { op, d }) {
    if (op === OP.heartbeat) {
      socket.send(JSON.stringify({ op: OP.heartbeatAck }));
    }
    if (op !== OP.identify && op !== OP.resume) return;
    if (d.token !== this.guild.token) {
      socket.close(4004, "Authentication failed.");
    } else if (d.intents & PRIVILEGED_INTENTS) {
      socket.close(4014, "Disallowed intent(s).");
    } else {
      if (op === OP.resume) this.#dispatch(socket, "RESUMED", {});
      else this.#greet(socket, d.intents);
      this.#sessions.add(socket);
    }
  }

  #greet(socket, intents) {
    const { guild } = this;
    this.#dispatch(socket, "READY", {
      v: 10,
      user: wireUser(APP),
      guilds: guild.joined ? [{ id: GUILD, unavailable: true }] : [],
      session_id: guild.nextId(),
      resume_gateway_url: guild.socketUrl,
      application: { id: APP, flags: 0 },
    });
    if (guild.joined && intents & 1) {
      this.#dispatch(socket, "GUILD_CREATE", guild.wire());
    }
  }

  #dispatch(socket, t, d) {
    this.#sequence += 1;
    socket.send(JSON.stringify({ op: OP.dispatch, s: this.#sequence, t, d }));
  }

  /** Like Discord, gives the event to every session. */
  broadcast(event, data) {
    for (const socket of this.#sessions) this.#dispatch(socket, event, data);
  }

  refresh() {
    const notice = JSON.stringify({ op: OP.reconnect, d: null });
    for (const socket of this.#sessions) socket.send(notice);
    this.#sessions.clear();
  }

  drop() {
    for (const socket of this.#sessions) socket.terminate();
    this.#sessions.clear();
  }
}
