// Long polling: a request with `?wait=` stays open until its hold or finding changes.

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
/** No event says that a session has gone on, or has gained an item, so its listener looks this often. */
const SESSION_CHECK_MS = 3 * SECOND;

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

interface Wait {
  context: Context;
  tail: Tail;
  reply: FastifyReply;
  seconds: number;
}

/** Whether the caller has hung up, or the server is stopping. */
const isCutOff = ({ reply, tail }: Wait) =>
  reply.raw.destroyed || tail.isClosed;

/** Keeps a request open while its hold is pending. `askAgain` is called whenever the answer may have changed. */
export async function whilePending<T extends Answer>(
  first: T,
  wait: Wait,
  askAgain: (id: string) => Promise<T>,
): Promise<T> {
  const { context } = wait;
  const end = performance.now() + wait.seconds * SECOND;
  let hasSeenResume = false;
  async function isUnchanged(id: string) {
    const [hold, pauses] = await Promise.all([
      context.ledger.get(holds, id),
      readPauses(context.ledger),
    ]);
    if (hold?.state.status !== "pending") return false;
    // When the pause that held a call ends, the hold stays as it is but the answer may change.
    const isResumed =
      hold.ruling.reason.rule === PAUSE_RULE &&
      !activePause(pauses, hold, context.now());
    if (!isResumed || hasSeenResume) return true;
    hasSeenResume = true;
    return false;
  }

  let answer = first;
  while (answer.status === "pending_approval" && performance.now() < end) {
    if (isCutOff(wait)) break;
    const { execution_id: id = "", expires_at: expiry = "" } = answer;
    const untilExpiry = Date.parse(expiry) - context.now();
    const ms = Math.min(end - performance.now(), untilExpiry);
    await nextChange(wait, [id], ms, () => isUnchanged(id));
    // Asking again can use up the approval, which must not be spent on a caller who has gone.
    if (!isCutOff(wait)) answer = await askAgain(id);
  }
  return answer;
}

/** Keeps a request open until one of these findings leaves the desk. Those that have left already do not count. */
export async function untilAnswered(awaited: Finding[], wait: Wait) {
  const { context } = wait;
  const end = performance.now() + wait.seconds * SECOND;
  const isOpen = (finding: Finding) => isOnDesk(finding, context.now());
  const ids = awaited.filter(isOpen).map(({ id }) => id);
  if (ids.length === 0) return;
  async function areAllOpen() {
    const current = await context.ledger.getMany(findings, ids);
    return current.filter(isOpen).length === ids.length;
  }
  while (performance.now() < end && !isCutOff(wait)) {
    await nextChange(wait, ids, end - performance.now(), areAllOpen);
    if (!(await areAllOpen())) return;
  }
}

/** Keeps a session's request open until `report` gives news. It is called again whenever there may be some. */
export async function untilNews<
  T extends { news: unknown[]; awaits: string[]; isListening: boolean },
>(wait: Wait, report: () => Promise<T>): Promise<T> {
  const end = performance.now() + wait.seconds * SECOND;
  let result = await report();
  const goesOn = () =>
    result.news.length === 0 && result.isListening && !isCutOff(wait);
  while (goesOn() && performance.now() < end) {
    const ms = Math.min(end - performance.now(), SESSION_CHECK_MS);
    await nextChange(wait, result.awaits, ms, async () => true);
    // News is given once, so it must not be spent on a caller who has gone.
    if (!isCutOff(wait)) result = await report();
  }
  return result;
}

/** Resolves when one of the items has an event, `ms` have passed, or the caller hangs up. */
async function nextChange(
  { tail, reply }: Wait,
  ids: string[],
  ms: number,
  isUnchanged: () => Promise<boolean>,
) {
  let wake = () => {};
  const woken = new Promise<void>((resolve) => {
    wake = resolve;
  });
  const watches = ids.map((id) => tail.watch(id, wake));
  // Timers round down, so the extra millisecond makes sure that the time has really passed.
  const timer = setTimeout(wake, ms + 1);
  reply.raw.once("close", wake);
  try {
    // The change may have come before the watch began.
    if (await isUnchanged()) await woken;
  } finally {
    for (const unwatch of watches) unwatch();
    clearTimeout(timer);
    reply.raw.off("close", wake);
  }
}
