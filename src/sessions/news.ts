// What a session is told of a decision that it did not wait for.

import { type Args, toolOf } from "../calls/call.ts";
import { describeEdits } from "../calls/edit.ts";
import { type Finding, statusOf } from "../findings/finding.ts";
import { answerOfHold } from "../holds/answer.ts";
import type { Hold } from "../holds/hold.ts";
import { shorten } from "../text/shorten.ts";
import { SESSIONS_SOURCE } from "./session.ts";

const MAX_CALL_LENGTH = 450;

/** `reason` is the person's, as they typed it. Undefined if there is nothing to tell. */
export function newsOfHold(hold: Hold, args: Args, reason?: string) {
  const shown = shorten(JSON.stringify(args), MAX_CALL_LENGTH);
  const call = `your call ${hold.id} (${toolOf(hold)} ${shown})`;
  const { decided_by: by, edits } = answerOfHold(hold, "");
  const why = reason ? ` They wrote: ${reason}` : "";
  switch (hold.state.status) {
    case "approved": {
      const edited = edits
        ? `, with changes that apply when you repeat it (${describeEdits(edits, 300)})`
        : "";
      // An agent may warn its model not to take a notification for an approval.
      return `${by} approved ${call}${edited}. It has not run. If it is still wanted, repeat it now with the same arguments, and the desk will check the approval itself.${why}`;
    }
    case "denied":
      return `${by} denied ${call}. Do not try to get the same effect another way.${why}`;
    case "blocked":
      return `The policy now blocks ${call}, and it did not run.`;
    case "expired":
    case "lapsed":
      return `The time for ${call} has run out, and it did not run. If it is still needed, repeat it to ask again.`;
    default:
      return undefined;
  }
}

/** `note` is the person's, as they typed it. */
export function newsOfFinding(finding: Finding, now: number, note?: string) {
  const { report, answer } = finding;
  if (!answer) return undefined;
  const { by, choice, action } = answer;
  if (finding.source === SESSIONS_SOURCE) {
    const reply = `${by.person} replied to the last message of the session: ${note}`;
    return action === "resolve" ? reply : undefined;
  }
  const title = JSON.stringify(shorten(report.title, 200));
  const chose = choice ? ` and chose ${JSON.stringify(choice)}` : "";
  return `${by.person} ${statusOf(finding, now)} your ${title}${chose}${note ? `: ${note}` : "."}`;
}
