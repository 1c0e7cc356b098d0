import { SEVERITIES } from "../../src/calls/severity.ts";
import { DeliveryError, type Platform } from "../../src/cards/platform.ts";
import type { NoticeEvent } from "../../src/desk/notice.ts";
import { severityOfHold } from "../../src/desk/ranking.ts";
import { hasOwnCard, isBatchId } from "../../src/holds/batch.ts";
import type { Hold } from "../../src/holds/hold.ts";
import { isAbout, isHoldEvent } from "../../src/ledger/events.ts";
import { ifReadable } from "../../src/ledger/views/table.ts";
import { findings, holds, OPEN_HOLDS } from "../../src/ledger/views/views.ts";
import type { Context } from "../../src/operations/context.ts";
import {
  clearFailure,
  reportFailure,
} from "../../src/operations/findings/failures.ts";
import {
  batchIdOf,
  batchOf,
  gather,
} from "../../src/operations/holds/batches.ts";
import type { Copy } from "../../src/operations/holds/copies.ts";
import { SECOND } from "../../src/time/duration.ts";
import type { Effect } from "../follower.ts";
import { Lease, LeaseLost } from "../lease.ts";
import type { Queues } from "../queues.ts";
import { showCard } from "./card-job.ts";
import { clearFaultsOfFormerIds } from "./faults.ts";
import { sendNotice } from "./notice-job.ts";
import { showQuestion } from "./question-job.ts";
import { type DeliveryJob, DeliveryQueue } from "./queue.ts";
import { Sender } from "./sender.ts";

/** New cards come between these, by severity. */
const PRIORITY = {
  correction: 1,
  alert: 2,
  card: 2,
  digest: 2 + SEVERITIES.length,
};

/** They change nothing that a card shows. A job that the policy blocks outright never had a card. */
const UNSEEN = new Set(["job.blocked", "hold.sealed", "hold.reminded"]);

interface Lane {
  sender: Sender;
  queue: DeliveryQueue;
  /** Until when each batch's card rests. */
  resting: Map<string, number>;
}

/** A batch's card changes with each of its calls, and must not use up a platform's rate limit. */
const BATCH_PACE = SECOND;

async function isPosted({ sender }: Lane, id: string): Promise<boolean> {
  return (await sender.copiesOf(id).all()).some((copy) => copy.id);
}

/** A card that still offers Approve after the end misleads, so mending it comes before any new one. */
async function cardJob(
  lane: Lane,
  id: string,
  hold: Hold,
): Promise<DeliveryJob> {
  const priority = (await isPosted(lane, id))
    ? PRIORITY.correction
    : PRIORITY.card + SEVERITIES.indexOf(severityOfHold(hold));
  return { kind: "card", id, priority };
}

/** Sends cards and direct messages. Each platform has its own queue, so one's trouble never delays the other. */
export async function startDelivery(
  context: Context,
  queues: Queues,
  platforms: Platform[],
): Promise<Effect> {
  // The web page and the terminal show batches too.
  if (platforms.length === 0)
    return ({ entries, holds }) =>
      gather(
        context,
        entries.flatMap(({ event }) =>
          event.type === "hold.opened" ? (holds.get(event.hold) ?? []) : [],
        ),
      );
  const lanes: Lane[] = platforms.map((platform) => ({
    sender: new Sender(context, platform),
    queue: new DeliveryQueue(queues, platform.name),
    resting: new Map(),
  }));

  /** Where a person can be reached, best first. */
  function lanesOf(name: string): Lane[] {
    const person = context.config.team.people.get(name);
    return lanes.filter(({ sender }) => person?.chatIds[sender.platform.name]);
  }

  /** How long a batch's card must still rest. If it need not, its next rest begins. */
  function restOf({ resting }: Lane, id: string): number | undefined {
    if (!isBatchId(id)) return undefined;
    const now = performance.now();
    for (const [one, until] of resting) if (until <= now) resting.delete(one);
    const until = resting.get(id);
    if (until) return until - now;
    resting.set(id, now + BATCH_PACE);
    return undefined;
  }

  async function run(lane: Lane, job: DeliveryJob) {
    const sender = lane.sender.under(new Lease());
    if (job.kind === "card" || job.kind === "question") {
      const show = job.kind === "card" ? showCard : showQuestion;
      const wait = restOf(lane, job.id) ?? (await show(sender, job.id));
      if (wait !== undefined) await lane.queue.handOn(job, wait);
      return;
    }
    const failure = await sendNotice(sender, job);
    if (!failure) return;
    const ways = lanesOf(job.person);
    const next = failure.isLasting ? ways[ways.indexOf(lane) + 1] : undefined;
    await (next
      ? next.queue.handOn(job)
      : lane.queue.handOn(job, failure.retryIn));
  }

  /** The sender reports what a platform refuses. This is for whatever else goes wrong. */
  async function runWatched(lane: Lane, job: DeliveryJob): Promise<void> {
    const { name, title } = lane.sender.platform;
    const what =
      job.kind === "notice"
        ? `A message to ${job.person}`
        : `The card of ${job.id}`;
    const fault = {
      key: `delivery-job:${name}:${job.id}`,
      title: `${what} cannot be prepared for ${title}`,
      detail: "It is tried again. Run `desk doctor`, and see the worker's log.",
    };
    try {
      await run(lane, job);
    } catch (error) {
      if (error instanceof LeaseLost) return await lane.queue.handOn(job);
      const isRateLimit = error instanceof DeliveryError;
      if (!isRateLimit) await reportFailure(context, fault, error);
      throw error;
    }
    await clearFailure(context, fault.key);
  }

  /** The cards that show these holds, each with one of its holds. A card once posted stays. */
  async function cardsOf(all: Hold[]): Promise<Map<string, Hold>> {
    const posted = new Set<Hold>();
    await Promise.all(
      lanes.flatMap((lane) =>
        all.map(
          async (one) => (await isPosted(lane, one.id)) && posted.add(one),
        ),
      ),
    );
    await gather(
      context,
      all.filter((hold) => !posted.has(hold)),
    );
    const cards = new Map<string, Hold>();
    const batches = await Promise.all(
      all.map(({ id }) => batchOf(context, id)),
    );
    for (const [index, hold] of all.entries()) {
      const batch = batches[index];
      if (!batch || posted.has(hold) || hasOwnCard(batch, hold.id))
        cards.set(hold.id, hold);
      if (batch) cards.set(batch.id, hold);
    }
    return cards;
  }

  async function queueCards(
    ids: Iterable<string>,
    { unpostedOnly = false } = {},
  ): Promise<void> {
    const cards = await cardsOf(await context.ledger.getMany(holds, [...ids]));
    for (const lane of lanes) {
      const jobs = await Promise.all(
        [...cards].map(([id, hold]) => cardJob(lane, id, hold)),
      );
      await lane.queue.add(
        jobs.filter(
          ({ priority }) => !(unpostedOnly && priority === PRIORITY.correction),
        ),
      );
    }
  }

  async function queueQuestions(ids: Set<string>): Promise<void> {
    if (ids.size === 0) return;
    const jobs = (await context.ledger.getMany(ifReadable(findings), [...ids]))
      .filter(({ report }) => report.posted)
      .map(
        ({ id, report, answer }): DeliveryJob => ({
          kind: "question",
          id,
          priority: answer
            ? PRIORITY.correction
            : PRIORITY.card + SEVERITIES.indexOf(report.severity),
        }),
      );
    for (const lane of lanes) await lane.queue.add(jobs);
  }

  async function queueNotice(
    id: string,
    { person, notice }: NoticeEvent,
  ): Promise<void> {
    const [lane] = lanesOf(person);
    if (!lane) return;
    if (notice.kind === "digest" || notice.kind === "alert") {
      return lane.queue.add([
        {
          kind: "notice",
          id: `n_${id}`,
          person,
          notice,
          priority: PRIORITY[notice.kind],
        },
      ]);
    }
    await cardsOf(await context.ledger.getMany(holds, [notice.hold]));
    const batch = await batchIdOf(context, notice.hold);
    const copies = lane.sender.copiesOf(batch ?? notice.hold);
    // A batch nudges each person once, for all its calls and on whichever occasion comes first.
    const isNudged = ({ person: to, occasion }: Copy) =>
      to === person && occasion !== undefined;
    if (batch && (await copies.all()).some(isNudged)) return;
    await copies.request({ person, occasion: notice.kind });
    await queueCards([notice.hold]);
  }

  // Calls held before a platform was turned on get their cards now.
  await queueCards(await context.ledger.ids(OPEN_HOLDS), {
    unpostedOnly: true,
  });
  for (const lane of lanes) lane.queue.work((job) => runWatched(lane, job));

  return async ({ entries }) => {
    const changed = new Set<string>();
    const notices: [string, NoticeEvent][] = [];
    const changedFindings = new Set<string>();
    for (const { id, event } of entries) {
      if (isHoldEvent(event) && !UNSEEN.has(event.type))
        changed.add(event.hold);
      if (
        isAbout("finding", event) &&
        (!("report" in event) || event.report.posted)
      )
        changedFindings.add(event.finding);
      if (event.type === "notice.due") notices.push([id, event]);
      if (event.type === "team.changed") {
        await clearFaultsOfFormerIds(context);
        for (const open of await context.ledger.ids(OPEN_HOLDS))
          changed.add(open);
      }
    }
    await queueCards(changed);
    for (const notice of notices) await queueNotice(...notice);
    await queueQuestions(changedFindings);
  };
}
