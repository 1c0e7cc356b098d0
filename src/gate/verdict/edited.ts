// What the policy says about a held call after a person has edited it.

import type { Call } from "../../calls/call.ts";
import { type Edit, withEdits } from "../../calls/edit.ts";
import { approversOf, whomToAsk } from "../../holds/deciders.ts";
import type { HoldChange } from "../../holds/events.ts";
import type { Hold } from "../../holds/hold.ts";
import type { Policy } from "../../policy/policy.ts";
import { type Reason, sentenceOf } from "../../policy/verdict.ts";
import type { Act } from "../../team/actor.ts";
import type { Team } from "../../team/team.ts";
import { judge } from "./judge.ts";

/** An approved call is not charged to any limit, so an edited call is judged as if every limit were spent. */
function verdictAsEdited(
  hold: Hold,
  original: Call,
  edits: Edit[],
  policy: Policy,
) {
  const call = { ...original, args: withEdits(original.args, edits) };
  const heldFor: Reason = {
    ...hold.ruling.reason,
    limit: true,
    why: "an edited call does not run under a limit",
  };
  return judge(call, { policy, heldFor });
}

/** Whether the hold was edited into a call that the policy now blocks. */
export function isBlockedAsEdited(hold: Hold, original: Call, policy: Policy) {
  if (!hold.edited) return false;
  const { verdict } = verdictAsEdited(
    hold,
    original,
    hold.edited.edits,
    policy,
  );
  return verdict === "block";
}

export interface EditVerdict {
  /** The rule that fits the edited call. */
  reason: Reason;
  /** Why the editor's approval is not enough, if it is not. */
  bar?: string;
}

/** Whether the editor alone may approve the edited call. Earlier votes and grants do not count. */
export function judgeEdited(
  hold: Hold,
  original: Call,
  { edits, by }: { edits: Edit[]; by: Act },
  { policy, team }: { policy: Policy; team: Team },
): EditVerdict {
  const { verdict, reason, terms } = verdictAsEdited(
    hold,
    original,
    edits,
    policy,
  );
  const barred = (bar: string) => ({ reason, bar });
  const unlisted = edits.find(
    ({ path }) => !hold.ruling.terms.editable?.includes(path),
  );
  if (unlisted) return barred(`${unlisted.path} is no longer editable`);
  if (verdict === "allow") return { reason };
  const rule = sentenceOf(reason);
  if (verdict === "block")
    return barred(`The edited call is blocked by ${rule}`);
  if (terms.quorum > 1) {
    return barred(
      `The edited call needs a quorum of ${terms.quorum} approvals, and an edit has only yours. See ${rule}`,
    );
  }
  const asked = { ...hold, ruling: { ...hold.ruling, terms } };
  const approvers = approversOf(asked, team, by.at);
  if (approvers.includes(by.person)) return { reason };
  return barred(
    `The edited call needs the approval of ${whomToAsk(approvers, asked, team, by.at) || "someone else"}. See ${rule}`,
  );
}

/** Takes back the approval of an edited call if the policy or the team no longer permits it. */
export function recheckEdit(
  hold: Hold,
  original: Call,
  config: { policy: Policy; team: Team },
): HoldChange[] {
  if (!hold.edited || hold.state.status !== "approved") return [];
  const { bar } = judgeEdited(hold, original, hold.edited, config);
  return bar ? [{ type: "hold.recounted", votes: [] }] : [];
}
