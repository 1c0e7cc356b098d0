import { randomUUID } from "node:crypto";
import { ACK_LIMIT_MS } from "../seen.mjs";
import { APP } from "./workspace.mjs";

export class SocketMode {
  #sockets = new Set();
  #waiting = new Map();
  #turn = 0;

  get connected() {
    return this.#sockets.size > 0;
  }

  accept(socket) {
    this.#sockets.add(socket);
    socket.on("close", () => this.#sockets.delete(socket));
    socket.on("message", (data) => {
      const { envelope_id, payload } = JSON.parse(data);
      this.#waiting.get(envelope_id)?.({ payload });
    });
    socket.send(
      JSON.stringify({
        type: "hello",
        num_connections: this.#sockets.size,
        connection_info: { app_id: APP },
      }),
    );
  }

  /** Like Slack, gives each envelope to any one connection. Resolves with undefined if it is not acknowledged in time. */
  deliver(type, payload) {
    const socket = [...this.#sockets][this.#turn++ % this.#sockets.size];
    if (!socket) throw new Error("Nothing is connected to the fake Slack.");
    const envelope_id = randomUUID();
    const accepts_response_payload = type !== "events_api";
    return new Promise((resolve) => {
      const finish = (ack) => {
        clearTimeout(timer);
        this.#waiting.delete(envelope_id);
        resolve(ack);
      };
      const timer = setTimeout(finish, ACK_LIMIT_MS);
      this.#waiting.set(envelope_id, finish);
      socket.send(
        JSON.stringify({
          envelope_id,
          type,
          payload,
          accepts_response_payload,
        }),
      );
    });
  }

  refresh() {
    const notice = { type: "disconnect", reason: "refresh_requested" };
    for (const socket of this.#sockets) socket.send(JSON.stringify(notice));
    this.#sockets.clear();
  }

  drop() {
    for (const socket of this.#sockets) socket.terminate();
    this.#sockets.clear();
  }
}
