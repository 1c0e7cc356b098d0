import type { Redis } from "ioredis";
import { Refusal } from "../../refusal.ts";
import { orUnavailable } from "../redis/connection.ts";

/** A replica answers its primary every second. */
const MOST_LAG_SECONDS = 2;

/** The Redis at the other end of a connection. Times are by its clock. */
export interface Server {
  /** New with every start. */
  id: string;
  now: number;
  /** To the second, rounded down. */
  startedAt: number;
  /** It carries on another's history, as a promoted replica does. */
  hasInherited: boolean;
  replicas: { attached: number; following: number };
}

/** Reads a field of a reply to INFO. */
export const fieldsOf = (info: string) => (name: string) =>
  new RegExp(`^${name}:(\\S+)`, "m").exec(info)?.[1];

/** Their lines in a reply to INFO. */
export const onlineReplicasIn = (info: string): string[] =>
  info.match(/^slave\d+:.*\bstate=online.*/gm) ?? [];

export async function readServer(redis: Redis): Promise<Server> {
  const sections = [redis.info("server"), redis.info("replication")];
  const info = (await orUnavailable(Promise.all(sections))).join("\n");
  const field = fieldsOf(info);
  const now =
    Math.floor(Number(field("server_time_usec")) / 1000) || Date.now();
  // A managed replica may have port 0. So has `redis-cli --rdb`, but it never confirms an offset.
  const lags = onlineReplicasIn(info)
    .filter((line) => /\b(port|offset)=[1-9]/.test(line))
    .map((line) => Number(/\blag=(\d+)/.exec(line)?.[1] ?? 0));
  return {
    id: field("run_id") ?? "",
    now,
    startedAt:
      (Math.floor(now / 1000) - Number(field("uptime_in_seconds"))) * 1000,
    hasInherited: Number(field("second_repl_offset")) >= 0,
    replicas: {
      attached: lags.length,
      following: lags.filter((lag) => lag <= MOST_LAG_SECONDS).length,
    },
  };
}

const servers = new WeakMap<Redis, Promise<Server>>();

/** As first read on this connection. The promise is the same one until the connection drops. */
export function serverOf(redis: Redis): Promise<Server> {
  const known = servers.get(redis);
  if (known) return known;
  // ioredis sends INFO before a connection is ready, and never answers it if that one closes.
  const whenReady = redis.ping().catch(() => {});
  const server = whenReady.then(() => readServer(redis));
  const forget = () => {
    redis.off("close", forget);
    if (servers.get(redis) === server) servers.delete(redis);
  };
  servers.set(redis, server);
  redis.on("close", forget);
  server.catch(forget);
  return server;
}

export class ConnectionLost extends Refusal {
  constructor() {
    super(
      "unavailable",
      "The connection to Redis was lost, as in a failover, so nothing is allowed and nothing is confirmed. Try again shortly.",
    );
  }
}
