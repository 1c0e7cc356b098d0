import type { Redis } from "ioredis";
import { orUnavailable } from "./redis/connection.ts";

// A full Redis must still take these: a sign-in or a form may be someone's way to deny a call.
const SET_EVEN_IF_FULL = `#!lua flags=allow-oom
return redis.call('SET', KEYS[1], unpack(ARGV))`;

interface Codec<Value> {
  stringify(value: Value): string;
  parse(text: string): Value;
}

/** Stores a string as it is, and not as JSON. */
export const PLAIN_TEXT: Codec<string> = { stringify: String, parse: String };

/** Short-lived values that are not history, such as sessions and previews, under `desk:NAME:ID`. */
export class ExpiringStore<Value> {
  readonly #prefix: string;
  readonly #lifetimeMs: number;
  readonly #codec: Codec<Value>;

  constructor(name: string, lifetimeMs: number, codec: Codec<Value> = JSON) {
    this.#codec = codec;
    this.#prefix = `desk:${name}:`;
    this.#lifetimeMs = lifetimeMs;
  }

  async set(redis: Redis, id: string, value: Value): Promise<void> {
    await this.#write(redis, id, value);
  }

  /** False if there is a value already, which then stays. */
  setIfAbsent(redis: Redis, id: string, value: Value): Promise<boolean> {
    return this.#write(redis, id, value, "NX");
  }

  async get(redis: Redis, id: string): Promise<Value | undefined> {
    const text = await orUnavailable(redis.get(this.#prefix + id));
    return text === null ? undefined : this.#codec.parse(text);
  }

  /** Reads and deletes in one step, so only the first to ask gets the value. */
  async take(redis: Redis, id: string): Promise<Value | undefined> {
    const text = await orUnavailable(redis.getdel(this.#prefix + id));
    return text === null ? undefined : this.#codec.parse(text);
  }

  async delete(redis: Redis, id: string): Promise<void> {
    await orUnavailable(redis.del(this.#prefix + id));
  }

  async expireIn(redis: Redis, id: string, ms: number): Promise<void> {
    await orUnavailable(redis.pexpire(this.#prefix + id, ms));
  }

  async #write(redis: Redis, id: string, value: Value, ...options: string[]) {
    const args = [
      this.#codec.stringify(value),
      "PX",
      this.#lifetimeMs,
      ...options,
    ];
    const reply = redis.eval(SET_EVEN_IF_FULL, 1, this.#prefix + id, ...args);
    return (await orUnavailable(reply)) !== null;
  }
}
