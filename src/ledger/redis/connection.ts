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
import { whyNotRedis, whyNotSentinels } from "./unreachable.ts";

/** Every connection of ours has this name, which tells the embedded Redis who still needs it. */
export const CLIENT_NAME = `desk-${process.pid}`;

/** ioredis knows `rediss://` in small letters only, and sends no server name, by which a host may route. */
function tlsFor(address: string): RedisOptions["tls"] {
  if (!/^rediss:/i.test(address)) return undefined;
  const host = new URL(address).hostname.replace(/^\[|\]$/g, "");
  return isIP(host) ? {} : { servername: host };
}

const backOff = (attempt: number) => Math.min(attempt * 50, 500);
const isReadOnly = (error: Error) => causeOfReply(error) === READ_ONLY;

/** When a connection for requests last hung up on a replica. What fails before it is back has that cause. */
let leftReplicaAt = Number.NEGATIVE_INFINITY;
const isLeavingReplica = () => performance.now() - leftReplicaAt < SECOND;

/** `address` is a URL or the path of a socket. */
function dial(address: string, options: RedisOptions): Redis {
  const shared = {
    connectionName: CLIENT_NAME,
    // Closing a connection that is down already would keep the process alive for two seconds.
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
  // Each failure also reaches the command that met it.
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
    ? `${start}. ${await whyNotSentinels(parseSentinelAddress(address), error)}`
    : `${start} ${whyNotRedis(error)}`;
  return new Refusal("unavailable", message);
}

/** While Redis is away a command fails at once, and it is never sent twice. */
const IMPATIENT: RedisOptions = {
  enableOfflineQueue: false,
  autoResendUnfulfilledCommands: false,
  maxRetriesPerRequest: 0,
};

/** For requests, which do not wait for Redis. */
export async function connect(address: string): Promise<Redis> {
  let hasConnected = false;
  const redis = dial(address, {
    lazyConnect: true,
    // Giving up on the Sentinels ends a connection for good, which is right only at the start.
    sentinelRetryStrategy: (attempt) =>
      hasConnected ? backOff(attempt) : null,
    ...IMPATIENT,
    commandTimeout: 15 * SECOND,
    enableAutoPipelining: true,
    // After a switchover, the address leads to the new primary only on a new connection.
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
    // ioredis goes on in database 0 when there is none of the number that it was given.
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
  return dial(address, {
    maxRetriesPerRequest: null,
    reconnectOnError(error) {
      if (isReadOnly(error)) wasReadOnlyAt = performance.now();
      return isReadOnly(error);
    },
    // A replica accepts each new connection, so the count of attempts never grows.
    retryStrategy: (attempt) =>
      performance.now() - wasReadOnlyAt < SECOND ? SECOND : backOff(attempt),
  });
}

/** For background work that is stale after an outage. It goes on trying to connect. */
export function connectFailFast(address: string): Redis {
  return dial(address, { ...IMPATIENT, reconnectOnError: isReadOnly });
}

let causeOfSilence: () => string | undefined = () => undefined;

/** For a process whose Redis is on this machine, and which can therefore see why it does not answer. */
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

/** Refuses unless a write would succeed. The key never exists, so Redis judges the write and stores nothing. */
export async function checkWritable(redis: Redis): Promise<void> {
  await orUnavailable(redis.set("desk:health", "", "XX"));
}
