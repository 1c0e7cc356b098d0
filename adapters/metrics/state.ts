// What Redis holds at the moment of a scrape, which is the same whichever process is asked.
import { setTimeout as sleep } from "node:timers/promises";
import { Gauge, type Registry } from "prom-client";
import type { Context } from "../../src/operations/context.ts";
import {
  countFindings,
  countOpenHolds,
} from "../../src/operations/desk/counts.ts";
import { isConnected } from "../../src/operations/schedule/presence.ts";
import { SECOND } from "../../src/time/duration.ts";

/** Well under Prometheus's own ten seconds, so that an outage is reported and not a failed scrape. */
const ANSWER_WITHIN = 3 * SECOND;

/** The workers' side, which an adapter cannot import. */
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

/** Scrapes share a read that is under way, so none pile up behind a Redis that hangs. */
function impatiently(read: () => Promise<Reading>) {
  let running: Promise<Reading | undefined> | undefined;
  return () => {
    running ??= read()
      .catch(() => undefined)
      .finally(() => {
        running = undefined;
      });
    return Promise.race([
      running,
      sleep(ANSWER_WITHIN, undefined, { ref: false }),
    ]);
  };
}

/** Returns how to bring the gauges up to date. What cannot be read is left out, never shown as 0. */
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

  const connection = async (platform: string): Promise<Sample> => [
    { platform },
    Number(await isConnected(context, platform)),
  ];
  const readLedger = impatiently(async () => ({
    figures: [
      [holds, byLabel("status", await countOpenHolds(context))],
      [findings, byLabel("state", await countFindings(context))],
      [platformUp, await Promise.all(context.platforms.map(connection))],
      [events, [[{}, await backlog.events()]]],
      [jobs, await backlog.ownJobs()],
    ],
    isWritable: await succeeds(context.ledger.checkWritable()),
  }));
  const readIntake = impatiently(async () => ({
    figures: [[jobs, await backlog.intakeJobs()]],
    isWritable: await succeeds(backlog.checkIntake()),
  }));

  return async () => {
    const [ledger, queue] = await Promise.all([readLedger(), readIntake()]);
    for (const one of gauges) one.reset();
    // A gauge with no labels resets to 0.
    events.remove({});
    for (const [redis, reading] of Object.entries({ ledger, queue })) {
      redisUp.set({ redis }, reading?.isWritable ? 1 : 0);
      for (const [one, samples] of reading?.figures ?? []) {
        for (const [labels, value] of samples) one.set(labels, value);
      }
    }
  };
}
