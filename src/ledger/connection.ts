import { Redis, type RedisOptions } from "ioredis";
import { messageOf, Refusal } from "../refusal.ts";
import { SECOND } from "../time/duration.ts";

/** Every connection of ours has this name, which tells the embedded Redis who still needs it. */
export const CLIENT_NAME = `desk-${process.pid}`;

/** `address` is a URL or the path of a socket. */
function dial(address: string, options: RedisOptions): Redis {
  const redis = new Redis(address, {
    connectionName: CLIENT_NAME,
    // Closing a connection that is down already would keep the process alive for two seconds.
    disconnectTimeout: 50,
    retryStrategy: (attempt) => Math.min(attempt * 50, 500),
    ...options,
  });
  // Each failure also reaches the command that met it.
  redis.on("error", () => {});
  return redis;
}

/** The address without its password. */
export function describeAddress(address: string): string {
  if (address.startsWith("/")) return address;
  const { protocol, host } = new URL(address);
  return `${protocol}//${host}`;
}

/** For requests: while Redis is away a command fails at once, and it is never sent twice. */
export async function connect(address: string): Promise<Redis> {
  const redis = dial(address, {
    lazyConnect: true,
    enableOfflineQueue: false,
    autoResendUnfulfilledCommands: false,
    maxRetriesPerRequest: 0,
    commandTimeout: 15 * SECOND,
    enableAutoPipelining: true,
  });
  let cause: unknown;
  redis.once("error", (error) => {
    cause = error;
  });
  try {
    await redis.connect();
    return redis;
  } catch (error) {
    redis.disconnect();
    throw new Refusal(
      "unavailable",
      `Cannot reach Redis at ${describeAddress(address)} (${messageOf(cause ?? error)}). Start it, or mend its address in REDIS_URL or DESK_QUEUE_URL.`,
    );
  }
}

/** For background work and blocking reads: a command waits for Redis to come back. */
export function connectPatiently(address: string): Redis {
  return dial(address, { maxRetriesPerRequest: null });
}

/** Any failure of a command means that the ledger is out of reach, and so that nothing is allowed. */
export function reaching<T>(command: Promise<T>): Promise<T> {
  return command.catch((cause) => {
    throw new Refusal(
      "unavailable",
      "Redis did not answer, so nothing is allowed and nothing is confirmed. Try again shortly.",
      { cause },
    );
  });
}
