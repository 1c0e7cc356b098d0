import type { EarlierRejection, Hold } from "./hold.ts";

/** What stands for the rule when the policy allows a call that a person has refused. */
export const REJECTED_RULE = "(refused before)";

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
export function wasRejected(hold: Hold): boolean {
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

export function denialOf({ id, state }: Hold): EarlierRejection | undefined {
  if (state.status !== "denied") return undefined;
  const { person, at, reason } = state.denial;
  return { person, at, reason, hold: id };
}

function editOrUndoOf(hold: Hold): EarlierRejection | undefined {
  const { id, edited, reopened } = hold;
  if (edited)
    return {
      person: edited.by.person,
      at: edited.by.at,
      hold: id,
      how: "edited",
    };
  if (reopened?.cause !== "undo" || "approval" in hold.state) return undefined;
  return { person: reopened.by, at: reopened.at, hold: id, how: "undone" };
}

/** The no to tell of on the card of the call with this digest. One to the very same call says more than one to a similar call. */
export function rejectionToShow(holds: Hold[], digest?: string) {
  const refusals = holds.flatMap((hold): EarlierRejection[] => {
    const refusal = denialOf(hold) ?? editOrUndoOf(hold);
    if (!refusal) return [];
    const isSame = digest !== undefined && hold.digest === digest;
    return [isSame ? refusal : { ...refusal, differs: true }];
  });
  return refusals.find(({ differs }) => !differs) ?? refusals[0];
}
