import type { Hold } from "./hold.ts";

/** What stands for the rule when the policy allows a call that a person has refused. */
export const REFUSED_RULE = "(refused before)";

/** Whether people approved this very call, and not an edit of it or, with a grant, its kind. */
export function isApprovedAsSent({ state, edited }: Hold): boolean {
  return "approval" in state && !state.approval.under && !edited;
}

/** Whether a person took back a vote or a decision on it, or on an earlier hold of the same call. */
export function wasUndone(hold: Hold): boolean {
  const { reopened, round, withdrawn, earlierUndo } = hold;
  // A recount replaces the cause of a reopening, so in a later round it may hide an undo.
  const mayHideUndo = reopened?.cause === "recount" && round > 1;
  return Boolean(
    reopened?.cause === "undo" || mayHideUndo || withdrawn || earlierUndo,
  );
}

/**
 * Whether a person has said no to this very call: by denying it, by editing it or by an undo. Lost
 * or unreadable history counts too, since a no may be in it. Only an approval of the call as sent ends that.
 */
export function wasRefused(hold: Hold): boolean {
  const { state, earlierDenial } = hold;
  if (hold.edited) return true;
  if ("approval" in state || state.status === "allowed") return false;
  return (
    state.status === "denied" ||
    (earlierDenial !== undefined && !earlierDenial.differs) ||
    hold.earlierEdit !== undefined ||
    hold.rewound !== undefined ||
    hold.hasUnknownPast === true ||
    wasUndone(hold)
  );
}
