import type { PlatformName } from "../team/team.ts";
import { wakeDeferred } from "./answer-finding.ts";
import type { Desk } from "./desk.ts";
import { sendDueDigests } from "./digests.ts";
import { releaseHeldBack } from "./notices.ts";
import { endTimedPauses } from "./pause.ts";
import { recordConfig } from "./record-config.ts";
import { reviewOpenHolds } from "./review-hold.ts";
import { watchPlatforms, watchSources } from "./watch-over.ts";

/**
 * Once a minute: asks what has come due. Each step is safe to repeat and to run in two workers at
 * once, and one that fails does not keep the others from their turn.
 */
export async function tick(
  desk: Desk,
  platforms: PlatformName[],
): Promise<void> {
  const steps = [
    recordConfig,
    endTimedPauses,
    reviewOpenHolds,
    wakeDeferred,
    watchSources,
    () => watchPlatforms(desk, platforms),
    sendDueDigests,
    releaseHeldBack,
  ];
  for (const step of steps) {
    await step(desk).catch((err) => desk.log.error({ err }, "a tick failed"));
  }
}
