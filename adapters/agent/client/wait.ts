import { Refusal } from "../../../src/refusal.ts";
import { parseDuration, SECOND } from "../../../src/time/duration.ts";
import { isTransient } from "./http.ts";

/** In seconds. A coding agent gives up on a hook after 600, and then runs the tool. */
export const HOOK_WAIT = "540";
/** Short enough that a load balancer in between does not close the request. */
export const MAX_LONG_POLL_MS = 25 * SECOND;
const MIN_POLL_INTERVAL_MS = SECOND / 2;

/** Parses seconds, or a time such as `90m` or `8h`, into milliseconds. */
export function waitIn(text: string): number | undefined {
  return parseDuration(/^[\d.]+$/.test(text) ? `${text}s` : text);
}

/** Like `waitIn`, but throws on bad input. With no wait given, there is no limit. */
export function parseWait(wait: string | number = Infinity): number {
  if (typeof wait === "number" && wait >= 0) return wait * SECOND;
  const text = String(wait).trim();
  const ms = waitIn(text);
  if (ms !== undefined) return ms;
  throw new Refusal(
    "invalid",
    `${JSON.stringify(text)} is not a valid time to wait. Give seconds, or a time such as 90m or 8h.`,
  );
}

/** Resolves early, without an error, when the signal fires. */
export async function sleep(ms: number, signal?: AbortSignal): Promise<void> {
  if (ms <= 0) return;
  const { setTimeout } = process.getBuiltinModule("node:timers/promises");
  await setTimeout(ms, undefined, { signal }).catch(() => {});
}

interface LongPoll<State> {
  isOpen(state: State): boolean;
  /** Asks the desk, which may keep the request open for `pollMs`. */
  refresh(pollMs: number): Promise<State>;
  deadline: number;
  signal?: AbortSignal;
  /** Added to the error if the desk is down at the deadline. */
  outageAdvice: string;
}

/**
 * Polls a hold or a question until it is decided, the deadline passes or the signal fires, and
 * returns its latest state. Both survive a restart of the desk, so an outage does not end the wait.
 */
export async function pollWhileOpen<State>(
  first: State,
  { isOpen, refresh, deadline, signal, outageAdvice }: LongPoll<State>,
): Promise<State> {
  let state = first;
  let outage: Refusal | undefined;
  while (isOpen(state) && Date.now() < deadline && !signal?.aborted) {
    const now = Date.now();
    const left = Math.max(deadline - now, 0);
    try {
      state = await refresh(Math.min(left, MAX_LONG_POLL_MS));
      outage = undefined;
    } catch (error) {
      if (!isTransient(error)) throw error;
      outage = error;
    }
    const nextPoll = now + Math.min(left, MIN_POLL_INTERVAL_MS);
    if (isOpen(state)) await sleep(nextPoll - Date.now(), signal);
  }
  if (!outage || signal?.aborted) return state;
  const message = `${outage.message} ${outageAdvice}`;
  throw new Refusal("unavailable", message, { cause: outage });
}
