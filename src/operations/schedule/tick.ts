import { endAbsences } from "../access/away.ts";
import { archiveWhenDue, watchArchive } from "../archive/archive.ts";
import type { Context } from "../context.ts";
import { sendDueDigests } from "../desk/digests.ts";
import { reindexFindings } from "../desk/reindex.ts";
import { wakeDeferred } from "../findings/answer.ts";
import { withFailureReport } from "../findings/failures.ts";
import { clearAgentsWithRoom } from "../holds/max-open.ts";
import { watchApprovers } from "../holds/missing-approvers.ts";
import { tellNewcomers } from "../holds/newcomers.ts";
import { refreshOpenHolds } from "../holds/refresh.ts";
import { releaseHeldBack } from "../notices.ts";
import { showUnsettledLoss } from "../oversight/history-loss.ts";
import { clearStaleUsage } from "../oversight/limits.ts";
import { endTimedPauses } from "../oversight/pause.ts";
import { reviewSessions } from "../sessions/store.ts";
import { recordConfig } from "./record-config.ts";
import { watchPlatforms, watchSources } from "./watchdog.ts";

/**
 * Runs once a minute, and does whatever has come due. Each step is safe to repeat, and to run in two
 * workers at once. A step that fails puts a fault on the desk, and the others still run.
 */
export async function tick(context: Context): Promise<void> {
  // Each name is part of its fault's key, so renaming one leaves an open fault behind.
  const steps = {
    "record a change of policy or team": recordConfig,
    "end timed pauses": endTimedPauses,
    "end absences": endAbsences,
    "review the agents' sessions": reviewSessions,
    "show that history went back": showUnsettledLoss,
    "review the held calls": refreshOpenHolds,
    "see that each call has approvers": watchApprovers,
    "tell people what they can now decide": tellNewcomers,
    "see which agents have room again": clearAgentsWithRoom,
    "rank findings by this release's weights": reindexFindings,
    "bring back deferred findings": wakeDeferred,
    "clear what limits no longer count": clearStaleUsage,
    "watch the sources": watchSources,
    "watch the chat connections": watchPlatforms,
    "send digests": sendDueDigests,
    "send what quiet hours held back": releaseHeldBack,
    "read the archive": watchArchive,
    "archive what is old": archiveWhenDue,
  };
  for (const [job, step] of Object.entries(steps)) {
    const fault = {
      key: `tick:${job}`,
      title: `The desk cannot ${job}`,
      detail:
        "It tries again every minute. Run `desk doctor`, and see the worker's log.",
    };
    await withFailureReport(context, fault, () => step(context)).catch(
      () => {},
    );
  }
}
