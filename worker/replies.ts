// Publishes the decision on a queued call to its agent's queue. It goes through a queue of our own
// first, so that cards are not delayed while the agent's Redis is down.
import type { Queue } from "bullmq";
import pTimeout from "p-timeout";
import { decisionsQueue } from "../src/calls/queue-names.ts";
import {
  type AllowedCall,
  answerOfAllowedCall,
  isHold,
} from "../src/holds/allowed-call.ts";
import { type Answer, answerOfHold } from "../src/holds/answer.ts";
import type { Hold } from "../src/holds/hold.ts";
import type { LedgerEvent } from "../src/ledger/events.ts";
import { unmaskTyped } from "../src/operations/access/typed-secrets.ts";
import type { Context } from "../src/operations/context.ts";
import {
  clearFailure,
  reportFailure,
  withFailureReport,
} from "../src/operations/findings/failures.ts";
import type { Fault } from "../src/operations/findings/faults.ts";
import { holdsMask } from "../src/secrets/mask.ts";
import { DAY, MINUTE, SECOND } from "../src/time/duration.ts";
import { type Handler, holdEventsIn } from "./follower.ts";
import { Lease } from "./lease.ts";
import { REMASK_QUEUE, REPLIES_QUEUE } from "./queue-names.ts";
import { type Queues, RETRY } from "./queues.ts";

/** An approval is valid for only minutes, so the delay between tries must not grow. */
const RETRY_STEADILY = {
  ...RETRY,
  backoff: { type: "fixed", delay: 5 * SECOND },
};
const SLOW_AFTER_MS = 5 * SECOND;
const CLEAN_LIMIT = 100;
/** How long a reason stays unmasked. With the longest wait for an AOF rewrite, it is off the disk within an hour. */
const REMASK_AFTER_MS = 20 * MINUTE;

const ENDINGS = new Set<LedgerEvent["type"]>([
  "hold.used",
  "hold.denied",
  "hold.blocked",
  "hold.expired",
  "hold.cancelled",
  "job.blocked",
]);

/** An approval may be published only once it is recorded as used. */
const hasEnded = (call: Hold | AllowedCall) =>
  !isHold(call) ||
  !["pending", "approved", "lapsed"].includes(call.state.status);

function answerOf(call: Hold | AllowedCall, deskUrl: string): Answer {
  // An outcome may be reported before the decision is published, and must not rename it.
  if (!isHold(call)) return { ...answerOfAllowedCall(call), status: "allowed" };
  const answer = answerOfHold(call, deskUrl);
  return "use" in call.state ? { ...answer, status: "approved" } : answer;
}

function decisionOf(call: Hold | AllowedCall, deskUrl: string) {
  const answer = answerOf(call, deskUrl);
  return {
    execution_id: call.queue?.executionId,
    hold_id: call.id,
    status: answer.status,
    scope: call.scope,
    requester: call.requester,
    decided_by: answer.decided_by ?? null,
    reason: answer.reason ?? null,
    decided_at: answer.decided_at,
    valid_until: answer.valid_until,
    grant: answer.grant,
    edits: answer.status === "approved" ? answer.edits : undefined,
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

/** By default BullMQ keeps a consumer's finished jobs for ever. Each new decision deletes some that are older than `keep`. */
async function clearFinished({ config, log }: Context, queue: Queue) {
  const { keep } = config.team;
  if (keep === undefined) return;
  // Keep them for at least a day, because a job's id stops its decision from being published twice.
  const age = Math.max(keep, DAY);
  await Promise.all([
    queue.clean(age, CLEAN_LIMIT, "completed"),
    queue.clean(age, CLEAN_LIMIT, "failed"),
  ]).catch((err) => log.warn({ err }, "cannot clear finished decisions"));
}

/** While the queue's Redis is down or frozen, `work` waits and does not fail. So report the fault if it is slow. */
function reportIfSlow<T>(
  context: Context,
  fault: Fault,
  work: Promise<T>,
): Promise<T> {
  const fallback = async () => {
    await reportFailure(context, fault, "the queue's Redis does not answer");
    return work;
  };
  return pTimeout(work, { milliseconds: SLOW_AFTER_MS, fallback });
}

/** Reads the decision again, because a failover may have lost the one in the job, and another may have been made. */
async function currentDecision(context: Context, id: string) {
  const call = await context.ledger.callToPublish(id);
  return call && hasEnded(call) ? decisionOf(call, context.url) : undefined;
}

/** The agent gets a reason as it was typed. Mask it again later, since the consumer may keep its jobs for ever. */
function remaskLater(queues: Queues, reply: Reply) {
  const options = {
    ...RETRY,
    delay: REMASK_AFTER_MS,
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
  agentQueues: Queues,
  reply: Reply,
  isEmbedded: boolean,
) {
  const fault = faultOf(reply);
  const lease = new Lease();
  const decision = await currentDecision(context, reply.decision.hold_id);
  const reason = await unmaskTyped(
    context,
    reply.decision.hold_id,
    decision?.reason,
  );
  lease.check();
  if (!decision) return clearFailure(context, fault.key);
  await withFailureReport(context, fault, async () => {
    const queue = agentQueues.queue(decisionsQueue(reply.agent));
    const options = { jobId: decision.hold_id };
    const adding = queue.add(decision.status, { ...decision, reason }, options);
    await reportIfSlow(context, fault, adding);
    if (isEmbedded && holdsMask(decision.reason)) {
      await remaskLater(agentQueues, { agent: reply.agent, decision });
    }
    await clearFinished(context, queue);
  });
}

/** `agentQueues` are those on the Redis that agents use, which may be the ledger's. */
export function startReplies(
  context: Context,
  queues: Queues,
  agentQueues: Queues,
): Handler {
  const isEmbedded =
    agentQueues === queues && context.ledger.files !== undefined;
  if (isEmbedded) {
    queues.work<Reply>(REMASK_QUEUE, ({ data }) => remask(queues, data));
  }
  queues.work<Reply>(REPLIES_QUEUE, async ({ data }) => {
    // Wait for Redis before reading the decision. During the wait, history could be lost and the call denied.
    const connecting = agentQueues.whenConnected();
    const connected = await reportIfSlow(context, faultOf(data), connecting);
    await connected.addDurably(() =>
      publish(context, connected, data, isEmbedded),
    );
  });

  return async (batch) => {
    const ended = holdEventsIn(batch)
      .filter(({ event }) => ENDINGS.has(event.type))
      .map(({ hold }) => hold);
    const allowed = batch.entries.flatMap(({ event }) =>
      event.type === "call.passed" ? event.pass : [],
    );
    const jobs = [...ended, ...allowed].flatMap((call) => {
      if (!call.queue) return [];
      const { agent } = call.queue;
      const data: Reply = { agent, decision: decisionOf(call, context.url) };
      const opts = { ...RETRY_STEADILY, jobId: call.id };
      return { name: "reply", data, opts };
    });
    if (jobs.length > 0) await queues.queue(REPLIES_QUEUE).addBulk(jobs);
  };
}
