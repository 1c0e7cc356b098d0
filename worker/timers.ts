// Jobs that run at a set time: each hold's next deadline, and the tick once a minute. Every decision
// checks the clock itself, so a timer only records an expiry. A late or lost one extends nothing.
import { deadlinesOf, nextDeadline } from "../src/holds/deadlines.ts";
import { describeMissingApprovers } from "../src/holds/deciders.ts";
import type { Hold } from "../src/holds/hold.ts";
import { isRejection } from "../src/holds/rejection.ts";
import type { LedgerEvent } from "../src/ledger/events.ts";
import { holds as storedHolds } from "../src/ledger/views/views.ts";
import type { Context } from "../src/operations/context.ts";
import { watchApprovers } from "../src/operations/holds/missing-approvers.ts";
import { refreshHold } from "../src/operations/holds/refresh.ts";
import { warnOfRejections } from "../src/operations/holds/rejections.ts";
import { tick } from "../src/operations/schedule/tick.ts";
import { nextSilence } from "../src/operations/schedule/watchdog.ts";
import { MINUTE } from "../src/time/duration.ts";
import { type Batch, type Handler, holdEventsIn } from "./follower.ts";
import { TIMERS_QUEUE } from "./queue-names.ts";
import { type Queues, RETRY } from "./queues.ts";

/** A job's data says what it is for. With none of these fields, it is a tick. */
interface Timer {
  hold?: string;
  approvers?: true;
  refused?: { agent: string; holds: string[] };
}

/**
 * Most of these can void votes. If a command stored them, nothing has updated the open holds yet, so
 * a tick must. An absence changes which sessions are on a desk.
 */
const NEEDS_TICK = new Set<LedgerEvent["type"]>([
  "person.away",
  "person.back",
  "token.revoked",
  "pause.began",
  "team.changed",
  "history.rewound",
]);

/** The ids of the holds that a person rejected, by their agent. */
function rejectedIn(batch: Batch): Map<string, string[]> {
  const byAgent = new Map<string, string[]>();
  for (const { event, hold } of holdEventsIn(batch)) {
    if (isRejection(event))
      byAgent.set(hold.agent, [hold.id, ...(byAgent.get(hold.agent) ?? [])]);
  }
  return byAgent;
}

export async function startTimers(
  context: Context,
  queues: Queues,
): Promise<Handler> {
  const queue = queues.queue(TIMERS_QUEUE);
  const delayTo = (time: number) => Math.max(time - context.now(), 0);

  queues.work<Timer>(TIMERS_QUEUE, async ({ data }) => {
    if (data.refused) {
      return warnOfRejections(context, data.refused.agent, data.refused.holds);
    }
    if (data.hold) return refreshHold(context, data.hold);
    if (data.approvers) return watchApprovers(context);
    const began = context.now();
    await tick(context);
    // A source that falls silent before the next minute's tick gets one of its own.
    const next = await nextSilence(context, began);
    if (next - began >= MINUTE) return;
    const options = { jobId: `silence-${next}`, delay: delayTo(next) };
    await queue.add("tick", {}, options);
  });
  const scheduleTicks = () =>
    queue.upsertJobScheduler(
      "tick",
      { pattern: "* * * * *" },
      { name: "tick" },
    );
  await scheduleTicks();
  await queue.add("tick", {});

  /** Sets the timer for a hold's next deadline, or removes its timers if it has ended. */
  const setTimer = async (hold: Hold): Promise<void> => {
    const jobIdAt = (time: number) => `${hold.id}-${time}`;
    const next = nextDeadline(hold);
    if (next === undefined) {
      await Promise.all(
        deadlinesOf(hold).map((time) => queue.remove(jobIdAt(time))),
      );
      // After an undo, another worker may have set the very timer that was just removed.
      const latest = await context.ledger.get(storedHolds, hold.id);
      if (latest && nextDeadline(latest) !== undefined) await setTimer(latest);
      return;
    }
    const options = { ...RETRY, jobId: jobIdAt(next), delay: delayTo(next) };
    await queue.add("deadline", { hold: hold.id }, options);
  };

  const lacksApprovers = (hold: Hold) =>
    describeMissingApprovers(hold, context.config.team, context.now());

  return async (batch) => {
    const holds = [...batch.holds.values()];
    await Promise.all(holds.map(setTimer));
    for (const [agent, ids] of rejectedIn(batch))
      await queue.add("warn", { refused: { agent, holds: ids } });
    if (holds.some(lacksApprovers))
      await queue.add("approvers", { approvers: true });
    const events = batch.entries.map(({ event }) => event);
    // Lost history may have taken the schedule with it.
    if (events.some(({ type }) => type === "history.rewound"))
      await scheduleTicks();
    if (events.some(({ type }) => NEEDS_TICK.has(type)))
      await queue.add("tick", {});
    for (const event of events) {
      if (event.type === "pause.began" && event.pause.until)
        await queue.add("tick", {}, { delay: delayTo(event.pause.until) });
    }
  };
}
