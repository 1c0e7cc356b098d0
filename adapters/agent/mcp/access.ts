// Tool calls are judged one by one. All else that a server offers is for agents that are not barred from it.
import { messageOf } from "../../../src/refusal.ts";
import type { CallRequest } from "../client/ask.ts";
import {
  type Connection,
  InvalidReply,
  isTransient,
  send,
} from "../client/connection.ts";
import type { Fields } from "./messages.ts";

type Target = Pick<CallRequest, "connector" | "account">;

/** These keep a conversation alive, so that it works again when a bar is lifted. */
const ALWAYS_PASS = new Set<unknown>([
  "initialize",
  "server/discover",
  "ping",
  "notifications/initialized",
  "notifications/cancelled",
]);

/**
 * A host sets a server up once, perhaps before the desk is up, and would otherwise have no tools all
 * day. And a call that is running should outlive a restart of the desk.
 */
const PASS_IN_AN_OUTAGE = new Set<unknown>([
  "tools/list",
  "roots/list",
  "notifications/tools/list_changed",
  "notifications/progress",
  // The client's response to a request that was let through.
  undefined,
]);

/** The words for an agent that is barred from the connector. It throws on anything but a clear answer. */
export async function askForBar(
  connection: Connection,
  { connector, account }: Target,
): Promise<string | undefined> {
  const query = new URLSearchParams({ connector, ...(account && { account }) });
  const path = `/v1/access?${query}`;
  const { code, body } = await send(connection, { method: "GET", path });
  if (code !== 200 || typeof body.barred !== "boolean") {
    throw new InvalidReply(
      connection,
      "does not say whether the agent is barred",
    );
  }
  if (!body.barred) return undefined;
  return `This agent may not use ${connector}: ${body.reason ?? "it is blocked."}`;
}

/** Asks the desk afresh for each message, so a bar also holds in a conversation that began before it. */
export class Access {
  readonly #ask: () => Promise<string | undefined>;
  #latest: Promise<unknown> = Promise.resolve();
  #next: Promise<string | undefined> | undefined;
  #wasBarred = false;

  constructor(connection: Connection, target: Target) {
    this.#ask = () => askForBar(connection, target);
  }

  /** Why the message may not pass, if it may not. */
  async refusalOf({ method }: Fields): Promise<string | undefined> {
    if (ALWAYS_PASS.has(method)) return undefined;
    try {
      const bar = await this.#check();
      this.#wasBarred = bar !== undefined;
      return bar;
    } catch (error) {
      const isSpared =
        isTransient(error) && !this.#wasBarred && PASS_IN_AN_OUTAGE.has(method);
      return isSpared ? undefined : messageOf(error);
    }
  }

  /** The messages that come during one question share the next, whose answer is later than all of them. */
  #check(): Promise<string | undefined> {
    if (this.#next) return this.#next;
    this.#next = this.#latest.then(() => {
      this.#next = undefined;
      return this.#ask();
    });
    this.#latest = this.#next.catch(() => {});
    return this.#next;
  }
}
