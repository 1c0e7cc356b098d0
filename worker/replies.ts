// The end of a queued hold goes to its agent's queue. It passes through a queue of ours first,
// so that an outside Redis that is down delays no card.
import type { Queue } from "bullmq";
import { answerOfHold } from "../src/holds/answer.ts";
import type { Hold } from "../src/holds/hold.ts";
import { isHoldEvent, type LedgerEvent } from "../src/ledger/events.ts";
import { asTyped } from "../src/operations/access/typed-secrets.ts";
import type { Context } from "../src/operations/context.ts";
import {
  clearFailure,
  reportFailure,
  withFailureReport,
} from "../src/operations/findings/failures.ts";
import type { Fault } from "../src/operations/findings/faults.ts";
import { holdsMask } from "../src/secrets/mask.ts";
import { DAY, MINUTE, SECOND } from "../src/time/duration.ts";
import type { Effect } from "./follower.ts";
import { Lease } from "./lease.ts";
import { decisionsQueue, REMASK_QUEUE, REPLIES_QUEUE } from "./queue-names.ts";
import { type Queues, RETRY } from "./queues.ts";

/** An approval is good for minutes, so the wait between tries must not grow. */
const TRY_AGAIN = { ...RETRY, backoff: { type: "fixed", delay: 5 * SECOND } };
const OVERDUE_AFTER = 5 * SECOND;
const CLEARED_AT_ONCE = 100;
/** With the longest wait for a rewrite of the embedded Redis's files, this is under an hour. */
const TYPED_REASON_FOR = 20 * MINUTE;

const ENDINGS = new Set<LedgerEvent["type"]>([
  "hold.used",
  "hold.denied",
  "hold.blocked",
  "hold.expired",
  "hold.cancelled",
  "job.blocked",
]);

/** As after one of `ENDINGS`. An approval that is not recorded as used is no leave to run. */
const hasEnded = ({ state }: Hold) =>
  !["pending", "approved", "lapsed"].includes(state.status);

function decisionOf(hold: Hold, deskUrl: string) {
  const answer = answerOfHold(hold, deskUrl);
  return {
    execution_id: hold.queue?.executionId,
    hold_id: hold.id,
    status: "use" in hold.state ? "approved" : answer.status,
    scope: hold.scope,
    decided_by: answer.decided_by ?? null,
    reason: answer.reason ?? null,
    decided_at: answer.decided_at,
    valid_until: answer.valid_until,
  };
}

interface Reply {
  agent: string;
  decision: ReturnType<typeof decisionOf>;
}

const faultOf = ({ agent }: Reply): Fault => ({
  key: `reply:${agent}`,
  title: `Decisions cannot be published to ${agent}`,
  detail: `They are kept, and go to ${decisionsQueue(agent)} once they can. Check the queue's Redis: DESK_QUEUE_URL, or else REDIS_URL.`,
});

/** A consumer's finished jobs stay for ever unless it asks otherwise. Each new decision clears some that are past `keep`. */
async function clearFinished({ config, log }: Context, queue: Queue) {
  const { keep } = config.team;
  if (keep === undefined) return;
  // While a job is there, its id keeps the same decision from being published twice.
  const age = Math.max(keep, DAY);
  await Promise.all([
    queue.clean(age, CLEARED_AT_ONCE, "completed"),
    queue.clean(age, CLEARED_AT_ONCE, "failed"),
  ]).catch((err) => log.warn({ err }, "cannot clear finished decisions"));
}

/** While the queue's Redis is away or frozen, nothing fails: it waits. */
async function raisingIfOverdue<T>(
  context: Context,
  fault: Fault,
  work: Promise<T>,
): Promise<T> {
  let raising: Promise<void> | undefined;
  const overdue = setTimeout(() => {
    raising = reportFailure(
      context,
      fault,
      "the queue's Redis does not answer",
    );
  }, OVERDUE_AFTER).unref();
  try {
    return await work;
  } finally {
    clearTimeout(overdue);
    await raising;
  }
}

/** The follower hears of a decision before the replicas do. A failover may have taken it back, and another be made since. */
async function standingDecision(context: Context, id: string) {
  const hold = await context.ledger.holdToPublish(id);
  return hold && hasEnded(hold) ? decisionOf(hold, context.url) : undefined;
}

/** A consumer may keep its finished jobs for ever, and a typed secret must not stay with them. */
function remaskLater(queues: Queues, reply: Reply) {
  const options = {
    ...RETRY,
    delay: TYPED_REASON_FOR,
    jobId: reply.decision.hold_id,
  };
  return queues.queue(REMASK_QUEUE).add("remask", reply, options);
}

async function remask(queues: Queues, { agent, decision }: Reply) {
  const job = await queues
    .queue(decisionsQueue(agent))
    .getJob(decision.hold_id);
  await job?.updateData({ ...job.data, reason: decision.reason });
}

async function publish(
  context: Context,
  there: Queues,
  reply: Reply,
  isEmbedded: boolean,
) {
  const fault = faultOf(reply);
  const lease = new Lease();
  const decision = await standingDecision(context, reply.decision.hold_id);
  const reason = await asTyped(
    context,
    reply.decision.hold_id,
    decision?.reason,
  );
  lease.check();
  if (!decision) return clearFailure(context, fault.key);
  await withFailureReport(context, fault, async () => {
    const queue = there.queue(decisionsQueue(reply.agent));
    const options = { jobId: decision.hold_id };
    const adding = queue.add(decision.status, { ...decision, reason }, options);
    await raisingIfOverdue(context, fault, adding);
    if (isEmbedded && holdsMask(decision.reason)) {
      await remaskLater(there, { agent: reply.agent, decision });
    }
    await clearFinished(context, queue);
  });
}

export function startReplies(
  context: Context,
  queues: Queues,
  outside: Queues,
): Effect {
  const isEmbedded = outside === queues && context.ledger.files !== undefined;
  if (isEmbedded) {
    queues.work<Reply>(REMASK_QUEUE, ({ data }) => remask(queues, data));
  }
  queues.work<Reply>(REPLIES_QUEUE, async ({ data }) => {
    // The decision is read after any wait for Redis: meanwhile history can go back, and the call be denied.
    const there = await raisingIfOverdue(
      context,
      faultOf(data),
      outside.whenConnected(),
    );
    await there.addDurably(() => publish(context, there, data, isEmbedded));
  });

  return async ({ entries, holds }) => {
    const jobs = entries.flatMap(({ event }) => {
      const ends = isHoldEvent(event) && ENDINGS.has(event.type);
      const hold = ends ? holds.get(event.hold) : undefined;
      if (!hold?.queue) return [];
      const agent = hold.queue.agent;
      const data: Reply = { agent, decision: decisionOf(hold, context.url) };
      return { name: "reply", data, opts: { ...TRY_AGAIN, jobId: hold.id } };
    });
    if (jobs.length > 0) await queues.queue(REPLIES_QUEUE).addBulk(jobs);
  };
}
