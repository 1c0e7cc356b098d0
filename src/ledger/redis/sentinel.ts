// Connects to whichever primary the Sentinels name, and moves when they name another.
import { lookup } from "node:dns/promises";
import { readFileSync } from "node:fs";
import type { Socket } from "node:net";
import { Redis, type RedisOptions, SentinelConnector } from "ioredis";
import {
  describeHost,
  type SentinelAddress,
} from "../../config/sentinel-address.ts";
import { messageOf, Refusal } from "../../refusal.ts";
import { SECOND } from "../../time/duration.ts";

/** A Sentinel that is frozen or cut off is skipped after this long. */
const SENTINEL_TIMEOUT_MS = 2 * SECOND;
const POLL_INTERVAL_MS = 2 * SECOND;

type Host = SentinelAddress["sentinels"][number];

/** With neither `primary` nor `error`, the Sentinel does not know the name. */
export interface Answer {
  sentinel: string;
  primary?: Host;
  error?: string;
}

function tlsOptionsOf({ caFile }: SentinelAddress) {
  try {
    return caFile ? { ca: readFileSync(caFile) } : {};
  } catch (error) {
    throw new Refusal(
      "invalid",
      `Cannot read the tls_ca of Redis's address (${messageOf(error)}). Give the path of a PEM file.`,
    );
  }
}

async function ask(address: SentinelAddress, at: Host): Promise<Answer> {
  const sentinel = describeHost(at);
  const client = new Redis({
    ...at,
    username: address.sentinelUsername,
    password: address.sentinelPassword,
    tls: address.sentinelTls ? tlsOptionsOf(address) : undefined,
    retryStrategy: null,
    enableReadyCheck: false,
    connectTimeout: SENTINEL_TIMEOUT_MS,
    commandTimeout: SENTINEL_TIMEOUT_MS,
    disconnectTimeout: 50,
  });
  let cause: unknown;
  client.on("error", (error) => {
    cause ??= error;
  });
  try {
    const reply = await client.call(
      "SENTINEL",
      "get-master-addr-by-name",
      address.name,
    );
    if (!Array.isArray(reply)) return { sentinel };
    return { sentinel, primary: { host: reply[0], port: Number(reply[1]) } };
  } catch (error) {
    return { sentinel, error: messageOf(cause ?? error) };
  } finally {
    client.disconnect();
  }
}

export const askSentinels = (address: SentinelAddress) =>
  Promise.all(address.sentinels.map((at) => ask(address, at)));

/** The primary that most of the Sentinels name, of those that name one. */
function agreedPrimary(answers: Answer[]): Host | undefined {
  const named = answers.flatMap(({ primary }) => primary ?? []);
  const votesFor = (one: Host) =>
    named.filter((other) => describeHost(other) === describeHost(one)).length;
  return named.find((one) => votesFor(one) > named.length / 2);
}

/**
 * ioredis leaves a primary when a Sentinel announces a failover. But it misses announcements while it
 * is not subscribed, and a frozen primary never closes the connection. So this connector also polls.
 */
function connectorFor(address: SentinelAddress) {
  /** Each open socket, with the function that closes it. */
  const open = new Map<Socket, () => void>();
  let polling: NodeJS.Timeout | undefined;

  async function leaveFormerPrimary(): Promise<void> {
    const before = [...open].filter(([socket]) => !socket.connecting);
    const primary = agreedPrimary(await askSentinels(address));
    if (!primary) return;
    const ips = await lookup(primary.host, { all: true });
    for (const [socket, leave] of before) {
      const isOnPrimary =
        socket.remotePort === primary.port &&
        ips.some((ip) => ip.address === socket.remoteAddress);
      if (!isOnPrimary && open.has(socket)) leave();
    }
  }

  // Polls may overlap, so that a frozen Sentinel does not make them less frequent.
  const poll = () => leaveFormerPrimary().catch(() => {});

  return class extends SentinelConnector {
    override async connect(emit: Parameters<SentinelConnector["connect"]>[0]) {
      const socket = await super.connect(emit);
      open.set(socket, () => {
        // Ask another Sentinel next, since the one that gave this address may be out of date.
        this.sentinelIterator.next();
        this.disconnect();
      });
      polling ??= setInterval(poll, POLL_INTERVAL_MS).unref();
      socket.once("close", () => {
        open.delete(socket);
        if (open.size > 0) return;
        clearInterval(polling);
        polling = undefined;
      });
      return socket;
    }
  };
}

/** One connector for each address, so that a process polls once for all its connections. */
const connectors = new Map<string, ReturnType<typeof connectorFor>>();

/** Everything is set through options, so the copies of a connection that BullMQ makes behave the same. */
export function sentinelOptions(address: SentinelAddress): RedisOptions {
  const { sentinels, name, db, username, password } = address;
  const key = JSON.stringify(address);
  const Connector = connectors.get(key) ?? connectorFor(address);
  connectors.set(key, Connector);
  return {
    Connector: Connector as RedisOptions["Connector"],
    sentinels,
    name,
    db,
    username,
    password,
    sentinelUsername: address.sentinelUsername,
    sentinelPassword: address.sentinelPassword,
    enableTLSForSentinelMode: address.tls,
    tls: address.tls ? tlsOptionsOf(address) : undefined,
    sentinelTLS: address.sentinelTls ? tlsOptionsOf(address) : undefined,
    failoverDetector: true,
    connectTimeout: SENTINEL_TIMEOUT_MS,
    sentinelCommandTimeout: SENTINEL_TIMEOUT_MS,
    sentinelReconnectStrategy: () => SECOND,
  };
}
