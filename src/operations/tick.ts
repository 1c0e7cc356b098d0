import type { PlatformName } from "../team/team.ts";
import { wakeDeferred } from "./answer-finding.ts";
import type { Desk } from "./desk.ts";
import { sendDueDigests } from "./digests.ts";
import { releaseHeldBack } from "./notices.ts";
import { endTimedPauses } from "./pause.ts";
import { recordConfig } from "./record-config.ts";
import { reviewOpenHolds } from "./review-hold.ts";
import { watched } from "./setbacks.ts";
import { watchPlatforms, watchSources } from "./watch-over.ts";

/**
 * Once a minute: asks what has come due. Each step is safe to repeat and to run in two workers at
 * once, and one that fails does not keep the others from their turn.
 */
export async function tick(
  desk: Desk,
  platforms: PlatformName[],
): Promise<void> {
  const steps = {
    "record a change of policy or team": recordConfig,
    "end timed pauses": endTimedPauses,
    "review the held calls": reviewOpenHolds,
    "bring back deferred findings": wakeDeferred,
    "watch the sources": watchSources,
    "watch the chat connections": () => watchPlatforms(desk, platforms),
    "send digests": sendDueDigests,
    "send what quiet hours held back": releaseHeldBack,
  };
  for (const [job, step] of Object.entries(steps)) {
    const fault = {
      key: `tick:${job}`,
      title: `The desk cannot ${job}`,
      detail:
        "It tries again every minute. Run `desk doctor`, and see the worker's log.",
    };
    await watched(desk, fault, () => step(desk)).catch(() => {});
  }
}
