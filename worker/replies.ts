// The end of a queued hold goes to its agent's queue. It passes through a queue of ours first,
// so that an outside Redis that is down delays no card.
import { answerOfHold } from "../src/calls/answer.ts";
import type { Hold } from "../src/calls/hold.ts";
import { isHoldEvent, type LedgerEvent } from "../src/ledger/events.ts";
import type { Desk } from "../src/operations/desk.ts";
import type { Effect } from "./follower.ts";
import { decisionsQueue, REPLIES_QUEUE } from "./queue-names.ts";
import { type Queues, RETRY } from "./queues.ts";

const ENDINGS = new Set<LedgerEvent["type"]>([
  "hold.used",
  "hold.denied",
  "hold.blocked",
  "hold.expired",
  "hold.cancelled",
  "job.blocked",
]);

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

export function startReplies(
  desk: Desk,
  queues: Queues,
  outside: Queues,
): Effect {
  queues.work<Reply>(REPLIES_QUEUE, async ({ data: { agent, decision } }) => {
    const queue = outside.queue(decisionsQueue(agent));
    await queue.add(decision.status, decision, { jobId: decision.hold_id });
  });

  return async ({ entries, holds }) => {
    const jobs = entries.flatMap(({ event }) => {
      const ends = isHoldEvent(event) && ENDINGS.has(event.type);
      const hold = ends ? holds.get(event.hold) : undefined;
      if (!hold?.queue) return [];
      const agent = hold.queue.agent;
      const data: Reply = { agent, decision: decisionOf(hold, desk.url) };
      return { name: "reply", data, opts: { ...RETRY, jobId: hold.id } };
    });
    if (jobs.length > 0) await queues.queue(REPLIES_QUEUE).addBulk(jobs);
  };
}
