// What the policy says about a held call after a person has edited it.

import type { Call } from "../../calls/call.ts";
import { withEdits } from "../../calls/edit.ts";
import { approversOf, stillCounts, whomToAsk } from "../../holds/deciders.ts";
import type { HoldChange } from "../../holds/events.ts";
import type { Edited, Hold } from "../../holds/hold.ts";
import type { Policy } from "../../policy/policy.ts";
import { type Reason, sentenceOf } from "../../policy/verdict.ts";
import { Refusal } from "../../refusal.ts";
import type { Team } from "../../team/team.ts";
import { isUnmasked, judgeMasked } from "./rejudge.ts";

type Editing = Pick<Edited, "edits" | "by">;

/** An approved call is not charged to any limit, so an edited call is judged as if every limit were spent. */
export function verdictAsEdited(
  hold: Hold,
  original: Call,
  { edits }: Editing,
  policy: Policy,
) {
  const call = { ...original, args: withEdits(original.args, edits) };
  const why = "an edited call does not run under a limit";
  const heldFor: Reason = { ...hold.ruling.reason, limit: true, why };
  const { queue } = hold;
  const { judged, isUnsure } = judgeMasked(call, { policy, queue, heldFor });
  // Over HTTP the edit is judged again on the real arguments, when the agent collects it. A job's never is.
  const isUnchecked = queue && isUnsure && !isUnmasked(hold, original);
  return { ...judged, isUnchecked };
}

const refuse = (cause: string) =>
  new Refusal("forbidden", `${cause}. Nothing was approved.`);

/**
 * The rule that fits the edited call, or a refusal if the editor alone may not approve it. Earlier
 * votes and grants do not count.
 */
export function judgeEdited(
  hold: Hold,
  original: Call,
  editing: Editing,
  { policy, team }: { policy: Policy; team: Team },
): Reason | Refusal {
  const { edits, by } = editing;
  const { editable = [] } = hold.ruling.terms;
  const unlisted = edits.find(({ path }) => !editable.includes(path));
  if (unlisted) return refuse(`${unlisted.path} is no longer editable`);
  const judged = verdictAsEdited(hold, original, editing, policy);
  const { verdict, reason, terms } = judged;
  if (judged.isUnchecked) {
    return refuse(
      "A rule reads a masked argument of this queued call, so an edit of it cannot be checked. Approve it as it is, or deny it with a reason",
    );
  }
  if (verdict === "allow") return reason;
  const rule = sentenceOf(reason);
  if (verdict === "block")
    return refuse(`The edited call is blocked by ${rule}`);
  if (terms.quorum > 1) {
    return refuse(
      `The edited call needs a quorum of ${terms.quorum} approvals, and an edit has only yours. See ${rule}`,
    );
  }
  const asked = { ...hold, ruling: { terms } };
  const approvers = approversOf(asked, team, by.at);
  if (approvers.includes(by.person) || stillCounts(by, asked, team))
    return reason;
  const whom = whomToAsk(approvers, asked, team, by.at) || "someone else";
  return refuse(`The edited call needs the approval of ${whom}. See ${rule}`);
}

/** Takes back the approval of an edited call if the policy or the team no longer permits it. */
export function recheckEdit(
  hold: Hold,
  original: Call,
  config: { policy: Policy; team: Team },
): HoldChange[] {
  if (!hold.edited || hold.state.status !== "approved") return [];
  if (judgeEdited(hold, original, hold.edited, config) instanceof Refusal)
    return [{ type: "hold.recounted", votes: [] }];
  return [];
}
