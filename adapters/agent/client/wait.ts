import { Refusal } from "../../../src/refusal.ts";
import { parseDuration, SECOND } from "../../../src/time/duration.ts";

/** Under the 600 seconds after which a coding agent gives up on a hook and runs the tool. */
export const HOOK_WAIT = "540";
/** Short enough for any load balancer in between. */
export const LONGEST_POLL = 25 * SECOND;
export const BETWEEN_POLLS = SECOND / 2;

/** Milliseconds in a wait given as seconds, or as `90m` or `8h`. */
export function waitIn(text: string): number | undefined {
  return parseDuration(/^[\d.]+$/.test(text) ? `${text}s` : text);
}

export function parseWait(wait: string | number): number {
  if (typeof wait === "number" && wait >= 0) return wait * SECOND;
  const text = String(wait).trim();
  const ms = waitIn(text);
  if (ms !== undefined) return ms;
  throw new Refusal(
    "invalid",
    `${JSON.stringify(text)} is no time to wait. Give seconds, or a time such as 90m or 8h.`,
  );
}

/** Ends early, and quietly, when the signal fires. */
export async function pause(ms: number, signal?: AbortSignal): Promise<void> {
  if (ms <= 0) return;
  const { setTimeout } = process.getBuiltinModule("node:timers/promises");
  await setTimeout(ms, undefined, { signal }).catch(() => {});
}
