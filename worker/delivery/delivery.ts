import { SEVERITIES } from "../../src/calls/severity.ts";
import { DeliveryError, type Platform } from "../../src/cards/platform.ts";
import type { NoticeEvent } from "../../src/desk/notice.ts";
import { severityOfHold } from "../../src/desk/ranking.ts";
import type { Hold } from "../../src/holds/hold.ts";
import { isAbout, isHoldEvent } from "../../src/ledger/events.ts";
import { findings, holds, OPEN_HOLDS } from "../../src/ledger/views.ts";
import type { Context } from "../../src/operations/context.ts";
import {
  clearSetback,
  raiseSetback,
} from "../../src/operations/findings/setbacks.ts";
import type { Effect } from "../follower.ts";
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
}

/** A card that still offers Approve after the end misleads, so mending it comes before any new one. */
async function cardJob(
  { sender }: Lane,
  hold: Hold,
): Promise<DeliveryJob & { isPosted: boolean }> {
  const isPosted = (await sender.copiesOf(hold.id).all()).some(
    (copy) => copy.id,
  );
  const priority = isPosted
    ? PRIORITY.correction
    : PRIORITY.card + SEVERITIES.indexOf(severityOfHold(hold));
  return { kind: "card", id: hold.id, priority, isPosted };
}

/** Sends cards and direct messages. Each platform has its own queue, so one's trouble never delays the other. */
export async function startDelivery(
  context: Context,
  queues: Queues,
  platforms: Platform[],
): Promise<Effect> {
  if (platforms.length === 0) return async () => {};
  const lanes: Lane[] = platforms.map((platform) => ({
    sender: new Sender(context, platform),
    queue: new DeliveryQueue(queues, platform.name),
  }));

  /** Where a person can be reached, best first. */
  function lanesOf(name: string): Lane[] {
    const person = context.config.team.people.get(name);
    return lanes.filter(({ sender }) => person?.chatIds[sender.platform.name]);
  }

  async function run(lane: Lane, job: DeliveryJob): Promise<void> {
    if (job.kind === "card" || job.kind === "question") {
      const show = job.kind === "card" ? showCard : showQuestion;
      const wait = await show(lane.sender, job.id);
      if (wait !== undefined) await lane.queue.addLater(job, wait);
      return;
    }
    const failure = await sendNotice(lane.sender, job);
    if (!failure) return;
    const ways = lanesOf(job.person);
    const next = failure.isLasting ? ways[ways.indexOf(lane) + 1] : undefined;
    await (next
      ? next.queue.add([job])
      : lane.queue.addLater(job, failure.retryIn));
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
      const isRateLimit = error instanceof DeliveryError;
      if (!isRateLimit) await raiseSetback(context, fault, error);
      throw error;
    }
    await clearSetback(context, fault.key);
  }

  async function queueCards(
    ids: Iterable<string>,
    { unpostedOnly = false } = {},
  ): Promise<void> {
    const all = await context.ledger.getMany(holds, [...ids]);
    for (const lane of lanes) {
      const jobs = await Promise.all(all.map((hold) => cardJob(lane, hold)));
      await lane.queue.add(
        jobs.filter(({ isPosted }) => !(unpostedOnly && isPosted)),
      );
    }
  }

  async function queueQuestions(ids: Set<string>): Promise<void> {
    if (ids.size === 0) return;
    const jobs = (await context.ledger.getMany(findings, [...ids]))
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
    await lane.sender
      .copiesOf(notice.hold)
      .request({ person, occasion: notice.kind });
    await queueCards([notice.hold]);
  }

  // Calls held before a platform was turned on get their cards now.
  await queueCards(await context.ledger.ids(OPEN_HOLDS), {
    unpostedOnly: true,
  });
  for (const lane of lanes) lane.queue.work((job) => runWatched(lane, job));

  return async ({ entries }) => {
    const changed = new Set<string>();
    const changedFindings = new Set<string>();
    for (const { id, event } of entries) {
      if (isHoldEvent(event) && !UNSEEN.has(event.type))
        changed.add(event.hold);
      if (
        isAbout("finding", event) &&
        (!("report" in event) || event.report.posted)
      )
        changedFindings.add(event.finding);
      if (event.type === "notice.due") await queueNotice(id, event);
      if (event.type === "team.changed") {
        await clearFaultsOfFormerIds(context);
        for (const open of await context.ledger.ids(OPEN_HOLDS))
          changed.add(open);
      }
    }
    await queueCards(changed);
    await queueQuestions(changedFindings);
  };
}
