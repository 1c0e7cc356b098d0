import type { FastifyReply } from "fastify";
import type { Answer } from "../../src/holds/answer.ts";
import type { Tail } from "../../src/ledger/tail.ts";
import { holds } from "../../src/ledger/views.ts";
import type { Context } from "../../src/operations/context.ts";
import { SECOND } from "../../src/time/duration.ts";

interface Wait<T> {
  context: Context;
  tail: Tail;
  reply: FastifyReply;
  seconds: number;
  /** Asks again about the hold with that id. */
  again: (id: string) => Promise<T>;
}

/** Resolves when the hold changes, the time is up or the caller hangs up. */
async function nextChange(
  { context, tail, reply }: Wait<unknown>,
  id: string,
  ms: number,
) {
  let wake = () => {};
  const woken = new Promise<void>((resolve) => {
    wake = resolve;
  });
  const unwatch = tail.watch(id, wake);
  const timer = setTimeout(wake, ms);
  reply.raw.once("close", wake);
  try {
    // It may have changed before we began to watch.
    const hold = await context.ledger.get(holds, id);
    if (hold?.state.status === "pending") await woken;
  } finally {
    unwatch();
    clearTimeout(timer);
    reply.raw.off("close", wake);
  }
}

/** Long polling: keeps a request open while its hold is pending. */
export async function whilePending<T extends Answer>(first: T, wait: Wait<T>) {
  const { context, tail, reply } = wait;
  const end = performance.now() + wait.seconds * SECOND;
  const hasLeft = () => reply.raw.destroyed || tail.isClosed;
  let answer = first;
  while (
    answer.status === "pending_approval" &&
    performance.now() < end &&
    !hasLeft()
  ) {
    const { execution_id: id = "", expires_at: expiry = "" } = answer;
    const untilExpiry = Date.parse(expiry) - context.now();
    await nextChange(
      wait,
      id,
      Math.min(end - performance.now(), untilExpiry) + 1,
    );
    // Asking again can use the approval, which must not be spent on a caller who has gone.
    if (!hasLeft()) answer = await wait.again(id);
  }
  return answer;
}
