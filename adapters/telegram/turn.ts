// Telegram ends one poll when another starts, so of the processes that share a Redis only one polls.
import { randomUUID } from "node:crypto";
import type { Redis } from "ioredis";
import { SECOND } from "../../src/time/duration.ts";

const KEY = "desk:telegram:poller";
const LASTS = 5 * SECOND;

const TAKE = `
local holder = redis.call("GET", KEYS[1])
if holder and holder ~= ARGV[1] then return 0 end
redis.call("SET", KEYS[1], ARGV[1], "PX", ARGV[2])
return 1`;
const GIVE_UP = `
if redis.call("GET", KEYS[1]) == ARGV[1] then redis.call("DEL", KEYS[1]) end`;

export class Turn {
  /** Undefined until Redis has said. While Redis is away it stays as it was. */
  isMine?: boolean;
  readonly #id = randomUUID();
  readonly #redis: Redis;
  readonly #timer: NodeJS.Timeout;

  constructor(redis: Redis) {
    this.#redis = redis;
    this.#timer = setInterval(() => this.#take(), SECOND).unref();
    this.#take();
  }

  #take(): void {
    this.#redis.eval(TAKE, 1, KEY, this.#id, LASTS).then(
      (taken) => {
        this.isMine = taken === 1;
      },
      // A Redis that is full takes no writes, and presses must still be answered.
      () => {
        this.isMine ??= true;
      },
    );
  }

  async end(): Promise<void> {
    clearInterval(this.#timer);
    await this.#redis.eval(GIVE_UP, 1, KEY, this.#id).catch(() => {});
  }
}
