// Identifies the Redis server at the other end of a connection.
import type { Redis } from "ioredis";
import { Refusal } from "../../refusal.ts";
import { orUnavailable } from "../redis/connection.ts";
import { infoFields } from "../redis/replies.ts";

/** A healthy replica reports to its primary every second. */
const MAX_LAG_SECONDS = 2;

/** Times are by the server's clock. */
export interface Server {
  /** Redis's run id, which is new at every start. */
  id: string;
  now: number;
  /** Rounded down to the second. */
  startedAt: number;
  /** Whether it continues another server's replication history, as a promoted replica does. */
  hasInherited: boolean;
  /** `following` counts the attached replicas that are not lagging. */
  replicas: { attached: number; following: number };
}

export class ConnectionLost extends Refusal {
  constructor() {
    super(
      "unavailable",
      "The connection to Redis was lost, as in a failover, so nothing is allowed and nothing is confirmed. Try again shortly.",
    );
  }
}

/** The lines of a reply to INFO that describe an online replica. */
export const onlineReplicasIn = (info: string): string[] =>
  info.match(/^slave\d+:.*\bstate=online.*/gm) ?? [];

export async function readServer(redis: Redis): Promise<Server> {
  const sections = [redis.info("server"), redis.info("replication")];
  const info = (await orUnavailable(Promise.all(sections))).join("\n");
  const field = infoFields(info);
  const now =
    Math.floor(Number(field("server_time_usec")) / 1000) || Date.now();
  // A backup by `redis-cli --rdb` is listed as a replica with port 0 and offset 0, and must not
  // count. A hosted replica may have port 0 too, but it has an offset.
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
      following: lags.filter((lag) => lag <= MAX_LAG_SECONDS).length,
    },
  };
}
