import type { Call } from "../calls/call.ts";
import { type Edit, withEdits } from "../calls/edit.ts";
import { approversOf, whomToAsk } from "../holds/deciders.ts";
import type { Hold } from "../holds/hold.ts";
import type { Policy } from "../policy/policy.ts";
import { type Reason, sentenceOf } from "../policy/verdict.ts";
import type { Act } from "../team/actor.ts";
import type { Team } from "../team/team.ts";
import { judge } from "./judge.ts";

export interface EditVerdict {
  /** The rule that the edited call meets. */
  reason: Reason;
  /** Why this person's yes is not enough for it, if it is not. */
  bar?: string;
  isBlocked: boolean;
}

/**
 * What the policy says of a held call once it is edited. It stands on one person's yes: no earlier
 * vote and no grant counts, and nor does a limit, since an approved call is not charged to one.
 */
export function judgeEdited(
  hold: Hold,
  original: Call,
  { edits, by }: { edits: Edit[]; by: Act },
  { policy, team }: { policy: Policy; team: Team },
): EditVerdict {
  const call = { ...original, args: withEdits(original.args, edits) };
  const heldFor: Reason = {
    ...hold.ruling.reason,
    limit: true,
    why: "an edited call does not run under a limit",
  };
  const { verdict, reason, terms } = judge(call, { policy, heldFor });
  const met = { reason, isBlocked: verdict === "block" };
  const barred = (bar: string) => ({ ...met, bar });
  const unlisted = edits.find(
    ({ path }) => !hold.ruling.terms.editable?.includes(path),
  );
  if (unlisted) return barred(`${unlisted.path} is no longer editable`);
  if (verdict === "allow") return met;
  const rule = sentenceOf(reason);
  if (met.isBlocked) return barred(`The edited call is blocked by ${rule}`);
  if (terms.quorum > 1) {
    return barred(
      `The edited call needs a quorum of ${terms.quorum} approvals, and an edit has only yours. See ${rule}`,
    );
  }
  const asked = { ...hold, ruling: { ...hold.ruling, terms } };
  const approvers = approversOf(asked, team, by.at);
  if (approvers.includes(by.person)) return met;
  return barred(
    `The edited call needs the approval of ${whomToAsk(approvers, asked, team, by.at) || "someone else"}. See ${rule}`,
  );
}
