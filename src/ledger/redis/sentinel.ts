// Following the primary that Sentinels name.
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

/** A Sentinel that is frozen or cut off is passed over after this long. */
const PATIENCE = 2 * SECOND;
const RECHECK_EVERY = 2 * SECOND;

type Host = SentinelAddress["sentinels"][number];

/** With neither `primary` nor `error`, the Sentinel does not know the name. */
export interface Answer {
  sentinel: string;
  primary?: Host;
  error?: string;
}

function trustOf({ caFile }: SentinelAddress) {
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
    tls: address.sentinelTls ? trustOf(address) : undefined,
    retryStrategy: null,
    enableReadyCheck: false,
    connectTimeout: PATIENCE,
    commandTimeout: PATIENCE,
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
export function agreedPrimary(answers: Answer[]): Host | undefined {
  const named = answers.flatMap(({ primary }) => primary ?? []);
  const votesFor = (one: Host) =>
    named.filter((other) => describeHost(other) === describeHost(one)).length;
  return named.find((one) => votesFor(one) > named.length / 2);
}

/**
 * ioredis leaves a primary when it hears of a failover, but it hears nothing while it is not
 * subscribed, and a frozen primary never hangs up. So the Sentinels are also asked now and then.
 */
function connectorFor(address: SentinelAddress) {
  const open = new Map<Socket, () => void>();
  let timer: NodeJS.Timeout | undefined;

  async function recheck(): Promise<void> {
    const before = [...open].filter(([socket]) => !socket.connecting);
    const primary = agreedPrimary(await askSentinels(address));
    if (!primary) return;
    const ips = await lookup(primary.host, { all: true });
    for (const [socket, leave] of before) {
      const isThere =
        socket.remotePort === primary.port &&
        ips.some((ip) => ip.address === socket.remoteAddress);
      if (!isThere && open.has(socket)) leave();
    }
  }

  return class extends SentinelConnector {
    override async connect(emit: Parameters<SentinelConnector["connect"]>[0]) {
      const socket = await super.connect(emit);
      open.set(socket, () => {
        // The Sentinel that gave this address may be the one that is out of date.
        this.sentinelIterator.next();
        this.disconnect();
      });
      timer ??= setInterval(() => recheck().catch(() => {}), RECHECK_EVERY);
      socket.once("close", () => {
        open.delete(socket);
        if (open.size > 0) return;
        clearInterval(timer);
        timer = undefined;
      });
      return socket;
    }
  };
}

/** One for each address, so that a process asks once for all its connections. */
const connectors = new Map<string, ReturnType<typeof connectorFor>>();

/** All of it is in the options, so the duplicates that BullMQ makes behave the same. */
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
    tls: address.tls ? trustOf(address) : undefined,
    sentinelTLS: address.sentinelTls ? trustOf(address) : undefined,
    failoverDetector: true,
    connectTimeout: PATIENCE,
    sentinelCommandTimeout: PATIENCE,
    sentinelReconnectStrategy: () => SECOND,
  };
}
