import type { FastifyReply } from "fastify";
import { z } from "zod";
import { type Finding, isOnDesk } from "../../src/findings/finding.ts";
import type { Answer } from "../../src/holds/answer.ts";
import { activePause, PAUSE_RULE } from "../../src/holds/pauses.ts";
import type { Tail } from "../../src/ledger/tail.ts";
import { findings, holds } from "../../src/ledger/views/views.ts";
import { readPauses } from "../../src/operations/access/in-force.ts";
import type { Context } from "../../src/operations/context.ts";
import { SECOND } from "../../src/time/duration.ts";

const MAX_WAIT = 60;

export function waitQuery(meaning: string) {
  return z.object({
    wait: z.coerce
      .number(`must be a number of seconds, up to ${MAX_WAIT}`)
      .min(0)
      .max(MAX_WAIT)
      .default(0)
      .describe(meaning),
  });
}

interface Waiter {
  context: Context;
  tail: Tail;
  reply: FastifyReply;
  seconds: number;
}

interface Wait<T> extends Waiter {
  /** Asks again about the hold with that id. */
  again: (id: string) => Promise<T>;
}

/** Resolves when one of the items changes, the time is up or the caller hangs up. */
async function nextChange(
  { tail, reply }: Waiter,
  ids: string[],
  ms: number,
  stillWaits: () => Promise<boolean>,
) {
  let wake = () => {};
  const woken = new Promise<void>((resolve) => {
    wake = resolve;
  });
  const watches = ids.map((id) => tail.watch(id, wake));
  const timer = setTimeout(wake, ms);
  reply.raw.once("close", wake);
  try {
    // It may have changed before we began to watch.
    if (await stillWaits()) await woken;
  } finally {
    for (const unwatch of watches) unwatch();
    clearTimeout(timer);
    reply.raw.off("close", wake);
  }
}

/** Keeps a request open until one of these findings that is on the desk leaves it. */
export async function untilAnswered(awaited: Finding[], waiter: Waiter) {
  const { context, tail, reply } = waiter;
  const end = performance.now() + waiter.seconds * SECOND;
  const isOpen = (finding: Finding) => isOnDesk(finding, context.now());
  const ids = awaited.filter(isOpen).map(({ id }) => id);
  const stillWaits = async () =>
    (await context.ledger.getMany(findings, ids)).filter(isOpen).length ===
    ids.length;
  if (ids.length === 0) return;
  while (performance.now() < end && !reply.raw.destroyed && !tail.isClosed) {
    await nextChange(waiter, ids, end - performance.now() + 1, stillWaits);
    if (!(await stillWaits())) return;
  }
}

/** Long polling: keeps a request open while its hold is pending. */
export async function whilePending<T extends Answer>(first: T, wait: Wait<T>) {
  const { context, tail, reply } = wait;
  const end = performance.now() + wait.seconds * SECOND;
  const hasLeft = () => reply.raw.destroyed || tail.isClosed;
  let answer = first;
  let hasSeenResume = false;
  const stillWaits = async (id: string) => {
    const [hold, pauses] = await Promise.all([
      context.ledger.get(holds, id),
      readPauses(context.ledger),
    ]);
    if (hold?.state.status !== "pending") return false;
    // The end of the pause that held it does not change the hold, but may change the answer.
    const isResumed =
      hold.ruling.reason.rule === PAUSE_RULE &&
      !activePause(pauses, hold, context.now());
    if (!isResumed || hasSeenResume) return true;
    hasSeenResume = true;
    return false;
  };
  while (
    answer.status === "pending_approval" &&
    performance.now() < end &&
    !hasLeft()
  ) {
    const { execution_id: id = "", expires_at: expiry = "" } = answer;
    const untilExpiry = Date.parse(expiry) - context.now();
    await nextChange(
      wait,
      [id],
      Math.min(end - performance.now(), untilExpiry) + 1,
      () => stillWaits(id),
    );
    // Asking again can use the approval, which must not be spent on a caller who has gone.
    if (!hasLeft()) answer = await wait.again(id);
  }
  return answer;
}
