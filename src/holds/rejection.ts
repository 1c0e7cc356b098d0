// A rejection is a person's no to a call as its agent sent it: a denial, an edit, or the undo of a
// decision. It is remembered in two places. The call's own holds carry it from one to the next
// until someone approves the call. A short list for each agent and tool lets it reach similar calls
// too.

import type { Args } from "../calls/call.ts";
import { type Act, TERMINAL } from "../team/actor.ts";
import { HOUR } from "../time/duration.ts";
import type { HoldEvent } from "./events.ts";
import type { EarlierRejection, Hold } from "./hold.ts";
import { PAUSE_RULE } from "./pauses.ts";

/** The rule name that a hold shows when the policy allows its call but a person has rejected it. */
export const REJECTED_RULE = "(refused before)";

/** How long a rejection stays in the list. */
const LISTED_FOR_MS = 4 * HOUR;
const MAX_LISTED = 50;

/** One entry in the list. Ledger format 2 stored only `hold` and `at`. */
export interface Rejection {
  hold: string;
  at: number;
  /** Counts from 1, which orders rejections against a yes without comparing clocks. */
  number?: number;
  scope?: string;
  digest?: string;
  /** The policy allowed the call, so no rule would stop a copy of it. */
  wasAllowed?: boolean;
  /** It is a denial in the agent's own dialog. */
  atTerminal?: true;
  /**
   * Where a person has approved the same call since. Either value frees that call. "here" means in
   * the rejected hold's own scope, and frees similar calls too.
   */
  approvedSince?: "here" | "elsewhere";
}

/** A rejected call, with its masked arguments. */
export interface RejectedCall extends Pick<Rejection, "at" | "wasAllowed"> {
  hold: Hold;
  args: Args;
}

/** Only the agent's hook vouches for such a yes, so it overrules no rejection but one from a terminal. */
export const isApprovedAtTerminal = ({ votes }: Hold) =>
  votes.at(-1)?.surface === TERMINAL;

/** Whether people approved this exact call on its card, rather than an edit of it or a grant that covers it. */
export function isApprovedAsSent(hold: Hold): boolean {
  const { state, edited } = hold;
  if (edited || isApprovedAtTerminal(hold)) return false;
  return "approval" in state && !state.approval.under;
}

export function isReopenedByUndo({ reopened, round }: Hold): boolean {
  if (reopened?.cause !== "recount") return reopened?.cause === "undo";
  // Ledger format 2 did not store `afterUndo`, so any round but the first may have begun with one.
  return reopened.afterUndo ?? round > 1;
}

/** Whether a person took back a vote or a decision on this hold, or on an earlier hold of its call. */
export function wasUndone(hold: Hold): boolean {
  return Boolean(isReopenedByUndo(hold) || hold.withdrawn || hold.earlierUndo);
}

/**
 * Whether a person has rejected this hold's call, and nobody has approved it as sent since. Lost or
 * unreadable history counts as a rejection, because one could be in it.
 */
export function wasRejected(hold: Hold): boolean {
  const { state, earlierDenial } = hold;
  if (hold.edited || hold.overtook?.denial) return true;
  const isReleased = "approval" in state || state.status === "allowed";
  if (isReleased && !hold.overtook) return false;
  return (
    state.status === "denied" ||
    (earlierDenial !== undefined && !earlierDenial.differs) ||
    hold.earlierEdit !== undefined ||
    hold.rewound !== undefined ||
    hold.hasUnknownPast === true ||
    wasUndone(hold)
  );
}

/** Whether the call was held only because of a pause, an earlier rejection or its runtime's choice. */
export function wasAllowedByPolicy({ ruling }: Hold): boolean {
  const { isAllowPassedOver = false, reason } = ruling;
  return isAllowPassedOver || [PAUSE_RULE, REJECTED_RULE].includes(reason.rule);
}

/** A denial that came too late to stop its call still counts against the next one. */
export function denialOf(hold: Hold): EarlierRejection | undefined {
  const { id, state, overtook } = hold;
  const denial = state.status === "denied" ? state.denial : overtook?.denial;
  if (!denial) return undefined;
  const { person, at, reason, surface } = denial;
  const atTerminal = surface === TERMINAL || undefined;
  return { person, at, reason, hold: id, atTerminal };
}

function editOrUndoOf(hold: Hold): EarlierRejection | undefined {
  const { id, edited, reopened } = hold;
  if (edited) {
    const { person, at } = edited.by;
    return { person, at, hold: id, how: "edited" };
  }
  if (reopened?.cause !== "undo" || "approval" in hold.state) return undefined;
  return { person: reopened.by, at: reopened.at, hold: id, how: "undone" };
}

/** Picks the rejection for the card of the call with this digest. One of the same call is preferred. */
export function rejectionToShow(holds: Hold[], digest?: string) {
  const rejections = holds.flatMap((hold): EarlierRejection[] => {
    const rejection = denialOf(hold) ?? editOrUndoOf(hold);
    if (!rejection) return [];
    const isSameCall = digest !== undefined && hold.digest === digest;
    return [isSameCall ? rejection : { ...rejection, differs: true }];
  });
  return rejections.find(({ differs }) => !differs) ?? rejections[0];
}

/** The entries that still count, newest first. */
export function recentRejections(list: Rejection[] = [], now: number) {
  return list.filter(({ at }) => now - at < LISTED_FOR_MS);
}

/** The list after a person has rejected `hold`. */
export function withRejection(
  list: Rejection[],
  hold: Hold,
  { at, surface }: Pick<Act, "at" | "surface">,
) {
  const wasRejectedOnCard = list.some(
    (one) => one.hold === hold.id && !one.atTerminal,
  );
  const added: Rejection = {
    hold: hold.id,
    at,
    number: (list[0]?.number ?? 0) + 1,
    scope: hold.scope,
    digest: hold.digest,
    wasAllowed: wasAllowedByPolicy(hold),
    atTerminal: (surface === TERMINAL && !wasRejectedOnCard) || undefined,
  };
  const others = recentRejections(list, at).filter(
    (one) => one.hold !== hold.id,
  );
  return [added, ...others].slice(0, MAX_LISTED);
}

/** The list after the approval of `hold` is used. It does not overrule a later rejection elsewhere. */
export function withApproval(list: Rejection[], hold: Hold): Rejection[] {
  const approvedAt = hold.votes.at(-1)?.at ?? 0;
  return list.map((one) => {
    if (isApprovedAtTerminal(hold) && !one.atTerminal) return one;
    if (one.hold === hold.id || one.scope === hold.scope)
      return { ...one, approvedSince: "here" };
    const isSameCall = one.digest !== undefined && one.digest === hold.digest;
    return isSameCall && one.at <= approvedAt
      ? { approvedSince: "elsewhere", ...one }
      : one;
  });
}

/** Whether the call with this digest may have been rejected after entry number `seen`, even if it was then approved. */
export function isRejectedSince(list: Rejection[], digest: string, seen = 0) {
  const later = list.filter(({ number = 0 }) => number > seen);
  return mayBeIncomplete(later) || later.some((one) => one.digest === digest);
}

/** A full list may have dropped entries, so any call could be similar to a rejected one. */
export function mayBeIncomplete(list: Rejection[]): boolean {
  return list.length >= MAX_LISTED;
}

/** The person who, with this event, denies the hold or takes back a decision on it. */
export function whoDeniedOrUndid(
  event: HoldEvent,
  before?: Hold,
): Act | undefined {
  switch (event.type) {
    case "hold.denied":
      return event.vote;
    case "hold.reopened":
      return event.cause === "undo" ? event.by : undefined;
    case "hold.withdrawn":
      return before?.state.status === "approved" ? event.by : undefined;
    default:
      return undefined;
  }
}

/** Judges the event alone, so it does not count a withdrawn vote, which is a rejection only after an approval. */
export function isRejection(event: HoldEvent): boolean {
  return event.type === "hold.edited" || whoDeniedOrUndid(event) !== undefined;
}
