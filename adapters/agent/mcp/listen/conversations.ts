import { randomUUID } from "node:crypto";
import { Refusal } from "../../../../src/refusal.ts";
import { MINUTE } from "../../../../src/time/duration.ts";
import type { Connection } from "../../client/connection.ts";
import type { GateOptions } from "../gate.ts";
import type { OpenServer } from "../server.ts";
import { Conversation } from "./conversation.ts";

export type CommonOptions = Omit<GateOptions, "connection">;

/** Each may be a process, and many clients never end their sessions. */
const MOST_FOR_A_TOKEN = 32;
const LONGEST_IDLE = 60 * MINUTE;

/** The conversations that are going on, each with the token that began it. */
export class Conversations {
  readonly #open: OpenServer;
  readonly #options: CommonOptions;
  readonly #all = new Map<string, Conversation>();
  readonly #sweeper = setInterval(() => this.#sweep(), MINUTE).unref();

  constructor(open: OpenServer, options: CommonOptions) {
    this.#open = open;
    this.#options = options;
  }

  /** Gives the new session's id. */
  begin(connection: Connection): string {
    const id = randomUUID();
    this.#add(id, connection, true);
    return id;
  }

  session(id: string, { token }: Connection): Conversation {
    const found = this.#all.get(id);
    if (found?.token === token) return found;
    throw new Refusal("not_found", "There is no such session. Begin another.");
  }

  sessionless(connection: Connection): Conversation {
    const id = `token ${connection.token}`;
    return this.#all.get(id) ?? this.#add(id, connection, false);
  }

  async end(id: string): Promise<void> {
    const conversation = this.#all.get(id);
    this.#all.delete(id);
    await conversation?.close();
  }

  async close(): Promise<void> {
    clearInterval(this.#sweeper);
    await Promise.all([...this.#all.keys()].map((id) => this.end(id)));
  }

  #add(id: string, connection: Connection, hasSession: boolean): Conversation {
    this.#makeRoom(connection.token);
    const options = { ...this.#options, connection };
    const conversation = new Conversation(this.#open, options, hasSession);
    this.#all.set(id, conversation);
    conversation.ended.then(() => {
      if (this.#all.get(id) === conversation) this.#all.delete(id);
    });
    return conversation;
  }

  #makeRoom(token: string): void {
    const own = [...this.#all].filter(([, one]) => one.token === token);
    if (own.length < MOST_FOR_A_TOKEN) return;
    const [stalest] = own
      .filter(([, one]) => one.idleSince < Infinity)
      .sort(([, a], [, b]) => a.idleSince - b.idleSince);
    if (!stalest) {
      const fault = `This token has ${MOST_FOR_A_TOKEN} sessions in use. End one first.`;
      throw new Refusal("too_many", fault);
    }
    this.end(stalest[0]);
  }

  #sweep(): void {
    for (const [id, { idleSince }] of this.#all) {
      if (idleSince < Date.now() - LONGEST_IDLE) this.end(id);
    }
  }
}
