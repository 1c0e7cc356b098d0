import { isIP } from "node:net";
import { Redis, type RedisOptions } from "ioredis";
import {
  describeSentinelAddress,
  isSentinelAddress,
  parseSentinelAddress,
} from "../../config/sentinel-address.ts";
import { messageOf, Refusal } from "../../refusal.ts";
import { SECOND } from "../../time/duration.ts";
import { causeOfReply, READ_ONLY } from "./failure.ts";
import { sentinelOptions } from "./sentinel.ts";
import { explainRedisFailure, explainSentinelFailure } from "./unreachable.ts";

/** The name of all this process's connections. It shows which processes still use the embedded Redis. */
export const CLIENT_NAME = `desk-${process.pid}`;

/** ioredis recognises `rediss://` only in lower case, and sends no server name (SNI), which some hosts need. */
function tlsFor(address: string): RedisOptions["tls"] {
  if (!/^rediss:/i.test(address)) return undefined;
  const host = new URL(address).hostname.replace(/^\[|\]$/g, "");
  return isIP(host) ? {} : { servername: host };
}

const backOff = (attempt: number) => Math.min(attempt * 50, 500);
const isReadOnly = (error: Error) => causeOfReply(error) === READ_ONLY;

/** When a connection last dropped because its server was a replica. That explains the failures just after. */
let leftReplicaAt = Number.NEGATIVE_INFINITY;
const isLeavingReplica = () => performance.now() - leftReplicaAt < SECOND;

/** `address` is a URL or the path of a socket. */
function createClient(address: string, options: RedisOptions): Redis {
  const shared = {
    connectionName: CLIENT_NAME,
    // By default, closing a connection that is already down keeps the process alive for two seconds.
    disconnectTimeout: 50,
    retryStrategy: backOff,
    sentinelRetryStrategy: backOff,
    ...options,
  };
  const redis = isSentinelAddress(address)
    ? new Redis({
        ...sentinelOptions(parseSentinelAddress(address)),
        ...shared,
      })
    : new Redis(address, { tls: tlsFor(address), ...shared });
  // The error event can be ignored, because each failure also rejects a command.
  redis.on("error", () => {});
  return redis;
}

/** The address without its password. */
export function describeAddress(address: string): string {
  if (address.startsWith("/")) return address;
  if (isSentinelAddress(address))
    return describeSentinelAddress(parseSentinelAddress(address));
  const { protocol, host } = new URL(address);
  return `${protocol}//${host}`;
}

async function unreachable(address: string, error: string): Promise<Refusal> {
  const start = `Cannot reach Redis at ${describeAddress(address)}`;
  const message = isSentinelAddress(address)
    ? `${start}. ${await explainSentinelFailure(parseSentinelAddress(address), error)}`
    : `${start} ${explainRedisFailure(error)}`;
  return new Refusal("unavailable", message);
}

/** While Redis is down a command fails at once, and no command is ever sent twice. */
const FAIL_FAST: RedisOptions = {
  enableOfflineQueue: false,
  autoResendUnfulfilledCommands: false,
  maxRetriesPerRequest: 0,
};

/** The connection for requests. It throws if Redis cannot be reached now, and its commands fail fast. */
export async function connect(address: string): Promise<Redis> {
  let hasConnected = false;
  const redis = createClient(address, {
    lazyConnect: true,
    // Giving up on the Sentinels ends a connection for good, which is right only at the start.
    sentinelRetryStrategy: (attempt) =>
      hasConnected ? backOff(attempt) : null,
    ...FAIL_FAST,
    commandTimeout: 15 * SECOND,
    enableAutoPipelining: true,
    // After a failover the old primary becomes a replica, and only a new connection finds the new one.
    reconnectOnError(error) {
      if (isReadOnly(error)) leftReplicaAt = performance.now();
      return isReadOnly(error);
    },
  });
  let cause: unknown;
  redis.once("error", (error) => {
    cause = error;
  });
  try {
    await redis.connect();
    // If the address names a database that does not exist, ioredis only emits an error, and uses 0.
    if (cause && isSentinelAddress(address)) throw cause;
    hasConnected = true;
    return redis;
  } catch (error) {
    redis.disconnect();
    throw await unreachable(address, messageOf(cause ?? error));
  }
}

/** For background work and blocking reads: a command waits for Redis to come back. */
export function connectWithOfflineQueue(address: string): Redis {
  let wasReadOnlyAt = Number.NEGATIVE_INFINITY;
  return createClient(address, {
    maxRetriesPerRequest: null,
    reconnectOnError(error) {
      if (isReadOnly(error)) wasReadOnlyAt = performance.now();
      return isReadOnly(error);
    },
    // Connecting to a replica succeeds and resets `attempt`, so the usual back-off would spin.
    retryStrategy: (attempt) =>
      performance.now() - wasReadOnlyAt < SECOND ? SECOND : backOff(attempt),
  });
}

/** For background work that would be stale after an outage. It keeps connecting, but its commands fail fast. */
export function connectFailFast(address: string): Redis {
  return createClient(address, { ...FAIL_FAST, reconnectOnError: isReadOnly });
}

let causeOfSilence: () => string | undefined = () => undefined;

/** Lets the embedded Redis supply the reason why it does not answer, such as a full disk. */
export function explainSilenceWith(explain: () => string | undefined): void {
  causeOfSilence = explain;
}

/** Turns the error of a failed command into a refusal that names its cause. */
export function unavailable(cause: unknown): Refusal {
  const message =
    causeOfReply(cause) ??
    (isLeavingReplica() ? READ_ONLY : causeOfSilence()) ??
    "Redis did not answer, so nothing is allowed and nothing is confirmed. Try again shortly.";
  return new Refusal("unavailable", message, { cause });
}

/** Wraps a Redis command, so that its failure is a refusal that a user can act on. */
export function orUnavailable<T>(command: Promise<T>): Promise<T> {
  return command.catch((cause) => {
    throw unavailable(cause);
  });
}

/** Throws unless a write would succeed. The key never exists, so with XX nothing is stored. */
export async function checkWritable(redis: Redis): Promise<void> {
  await orUnavailable(redis.set("desk:health", "", "XX"));
}
