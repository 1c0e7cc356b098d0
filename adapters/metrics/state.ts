// Gauges of what Redis holds at the moment of a scrape. Every process reports the same values.
import pTimeout from "p-timeout";
import { Gauge, type Registry } from "prom-client";
import type { Context } from "../../src/operations/context.ts";
import {
  countFindings,
  countOpenHolds,
} from "../../src/operations/desk/counts.ts";
import { disconnectedPlatforms } from "../../src/operations/schedule/presence.ts";
import { SECOND } from "../../src/time/duration.ts";

/** Well under Prometheus's own ten seconds, so that an outage shows in the gauges and does not fail the scrape. */
const READ_TIMEOUT_MS = 3 * SECOND;

/** The state of the workers' queues. It is passed in because an adapter may not import `worker/`. */
export interface Backlog {
  /** Ledger entries whose cards, timers and replies are not queued yet. */
  events(): Promise<number>;
  /** The jobs of each queue by state, on the ledger's Redis and on the producers'. */
  ownJobs(): Promise<Sample[]>;
  intakeJobs(): Promise<Sample[]>;
  /** Rejects unless the producers' Redis would take a write. */
  checkIntake(): Promise<void>;
}

export type Sample = [labels: Record<string, string>, value: number];
interface Reading {
  isWritable: boolean;
  figures: [gauge: Gauge, samples: Sample[]][];
}

const succeeds = (check: Promise<void>) =>
  check.then(
    () => true,
    () => false,
  );

const byLabel = (label: string, counts: Record<string, number>) =>
  Object.entries(counts).map(
    ([value, count]): Sample => [{ [label]: value }, count],
  );

/** Concurrent scrapes share one read, so reads do not pile up behind a Redis that hangs. A failed or slow read gives undefined. */
function sharedRead(read: () => Promise<Reading>) {
  let running: Promise<Reading | undefined> | undefined;
  return () => {
    running ??= read()
      .catch(() => undefined)
      .finally(() => {
        running = undefined;
      });
    return pTimeout(running, { milliseconds: READ_TIMEOUT_MS, message: false });
  };
}

/** Registers the gauges, and returns a function that refreshes them. A value that cannot be read is left out, never shown as 0. */
export function gaugeState(
  context: Context,
  registry: Registry,
  backlog: Backlog,
): () => Promise<void> {
  const gauges: Gauge[] = [];
  const gauge = (name: string, help: string, ...labelNames: string[]) => {
    const made = new Gauge({ name, help, labelNames, registers: [registry] });
    gauges.push(made);
    return made;
  };
  const redisUp = gauge(
    "desk_redis_up",
    "Whether Redis takes writes.",
    "redis",
  );
  const holds = gauge("desk_open_holds", "Holds that are not over.", "status");
  const findings = gauge("desk_open_findings", "Findings on a desk.", "state");
  const platformUp = gauge(
    "desk_platform_up",
    "Whether clicks arrive from a configured platform.",
    "platform",
  );
  const jobs = gauge("desk_queue_jobs", "Jobs in a queue.", "queue", "state");
  const events = gauge(
    "desk_ledger_backlog",
    "Ledger entries that no worker has dealt with.",
  );

  async function connections(): Promise<Sample[]> {
    const down = await disconnectedPlatforms(context);
    const isUp = (platform: string) => Number(!down.includes(platform));
    return context.platforms.map((platform) => [{ platform }, isUp(platform)]);
  }
  const readLedger = sharedRead(async () => ({
    figures: [
      [holds, byLabel("status", await countOpenHolds(context))],
      [findings, byLabel("state", await countFindings(context))],
      [platformUp, await connections()],
      [events, [[{}, await backlog.events()]]],
      [jobs, await backlog.ownJobs()],
    ],
    isWritable: await succeeds(context.ledger.checkWritable()),
  }));
  const readIntake = sharedRead(async () => ({
    figures: [[jobs, await backlog.intakeJobs()]],
    isWritable: await succeeds(backlog.checkIntake()),
  }));

  return async () => {
    const [ledger, queue] = await Promise.all([readLedger(), readIntake()]);
    for (const one of gauges) one.reset();
    // Resetting a gauge that has no labels sets it to 0, so its value is removed as well.
    events.remove({});
    for (const [redis, reading] of Object.entries({ ledger, queue })) {
      redisUp.set({ redis }, reading?.isWritable ? 1 : 0);
      for (const [one, samples] of reading?.figures ?? []) {
        for (const [labels, value] of samples) one.set(labels, value);
      }
    }
  };
}
