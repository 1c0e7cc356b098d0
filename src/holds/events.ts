// The events in a hold's life, and how each changes the hold. Event types and fields are stored names.

import type { Args } from "../calls/call.ts";
import type { Severity } from "../calls/severity.ts";
import type { Reason } from "../policy/verdict.ts";
import type { Act } from "../team/actor.ts";
import type {
  Approval,
  EarlierRejection,
  Edited,
  Hold,
  HoldState,
  Opening,
  StoredVerdict,
  Unheard,
  Use,
  Vote,
} from "./hold.ts";

/** A vote, with the rule and the hash of the policy that it was cast under. */
export interface Cast {
  vote: Vote;
  rule: string;
  policy: string;
}

/** What is stored about the request that receives a yes. */
export interface Release extends Omit<Use, "at"> {
  /** Set if a proxy may take this yes over: the digest of the call as the proxy will see it. */
  handsOver?: string;
}

/** One step in a hold's life. */
export type HoldChange =
  /** The policy changed, and the call is now held under another rule or other terms. */
  | { type: "hold.ruled"; ruling: StoredVerdict }
  | ({ type: "hold.shortened" } & Pick<Hold, "expiresAt" | "isCutShort">)
  | { type: "hold.raised"; severity: Severity }
  | ({ type: "hold.voted" } & Cast)
  /** A similar call was rejected while this one was pending. */
  | { type: "hold.warned"; refusal: EarlierRejection }
  /** The editor's vote and approval follow in the same transaction. `rule` is the one that fits the edited call. */
  | { type: "hold.edited"; edited: Edited; rule: string; policy: string }
  /** A person took back their own vote. The other votes stay, and the hold is pending. */
  | { type: "hold.withdrawn"; by: Act }
  /** `covered` are the people in whose place some of `by` voted. */
  | ({
      type: "hold.approved";
      by: string[];
      covered?: string[];
      isEdited?: true;
    } & Omit<Approval, "at">)
  | ({ type: "hold.denied" } & Cast)
  /** Only these votes still count, and the hold is pending. */
  | { type: "hold.recounted"; votes: Vote[]; afterUndo?: boolean }
  | {
      type: "hold.reopened";
      cause: "undo" | "pause" | "grant" | "rewind";
      by?: Act;
      /** The votes that stay, when a person undoes only their own denial. */
      votes?: Vote[];
      /** The rewind's number. */
      rewind?: number;
    }
  | ({ type: "hold.used" } & Release)
  /** Nobody decided, but the policy now allows the call, as when a pause has ended. */
  | ({ type: "hold.allowed" } & Release &
      Pick<StoredVerdict, "reason" | "policy">)
  /** A block came after the yes. This deletes the request's key, so that a retry cannot replay the yes. */
  | { type: "hold.sealed" }
  | ({ type: "hold.shown" } & Pick<Hold, "dialog">)
  /** The call ran, as it was sent, on a yes at the terminal. The desk learned that too late to accept or refuse the yes. */
  | { type: "hold.overtaken"; vote: Vote; pausesSeen: number }
  | { type: "hold.left"; unheard: Unheard }
  /** The session has been told, or has asked again. An unused approval now lasts until `validUntil`. */
  | { type: "hold.heard"; validUntil?: number }
  | { type: "hold.reported"; ok: boolean; detail?: string }
  | { type: "hold.blocked"; reason: Reason }
  | { type: "hold.expired" | "hold.lapsed" | "hold.cancelled" }
  | { type: "hold.escalated" | "hold.reminded" };

/** The first event of a hold. */
export interface OpeningEvent {
  /** `job.blocked` is a queued job that the policy blocks. It needs a reply, but gets no card. */
  type: "hold.opened" | "job.blocked";
  opening: Opening;
  args: Args;
}

export type HoldEvent = (OpeningEvent | HoldChange) & {
  hold: string;
  at: number;
};

export function isOpening<T extends { type: string }>(
  event: T,
): event is T & OpeningEvent {
  return event.type === "hold.opened" || event.type === "job.blocked";
}

const PENDING = { status: "pending" } as const;

export function newHold({ type, opening }: OpeningEvent): Hold {
  const { openedAt: at, ruling } = opening;
  const blocked = { status: "blocked", at, reason: ruling.reason } as const;
  const state = type === "hold.opened" ? PENDING : blocked;
  // On Node 20, Object.assign is several times faster than a spread with more keys after it.
  return Object.assign({}, opening, { state, votes: [], round: 1 });
}

function stateIn<Status extends "approved" | "used">(
  hold: Hold,
  status: Status,
) {
  if (hold.state.status !== status) {
    throw new Error(`Hold ${hold.id} is ${hold.state.status}, not ${status}.`);
  }
  return hold.state as Extract<HoldState, { status: Status }>;
}

function useOf({ key, pausesSeen, denialsSeen }: Release, at: number): Use {
  return { at, key, pausesSeen, denialsSeen };
}

/** An approval from a grant keeps its time, which depends on the grant's. */
function lastingUntil({ state }: Hold, time: number | undefined): HoldState {
  if (state.status !== "approved" || state.approval.under || !time)
    return state;
  return { ...state, approval: { ...state.approval, validUntil: time } };
}

/** How long an approval lasts. While its agent cannot hear of it, that is as long as a hold does. */
export function timeToCollect({ ruling, unheard }: Hold): number {
  const { collectWithin, ttl } = ruling.terms;
  return unheard ? Math.max(collectWithin, ttl) : collectWithin;
}

/** The fields of the hold that a change sets. */
function fieldsSetBy(
  hold: Hold,
  change: HoldChange,
  at: number,
): Partial<Hold> {
  switch (change.type) {
    case "hold.ruled":
      return { ruling: change.ruling };
    case "hold.shortened":
      return { expiresAt: change.expiresAt, isCutShort: change.isCutShort };
    case "hold.raised":
      return { severity: change.severity };
    case "hold.warned":
      return { earlierDenial: change.refusal };
    case "hold.escalated":
      return { escalated: true };
    case "hold.reminded":
      return { reminded: true };
    case "hold.edited":
      return { votes: [], edited: change.edited };
    case "hold.voted":
      return { votes: [...hold.votes, change.vote] };
    case "hold.withdrawn": {
      const { person } = change.by;
      return {
        ...pendingAgain(hold),
        votes: hold.votes.filter((vote) => vote.person !== person),
        withdrawn: [...new Set(hold.withdrawn).add(person)],
      };
    }
    case "hold.recounted": {
      const { votes, afterUndo } = change;
      const reopened = { cause: "recount", at, afterUndo } as const;
      return { ...pendingAgain(hold), votes, reopened };
    }
    case "hold.reopened":
      return {
        ...pendingAgain(hold),
        votes: change.votes ?? [],
        round: hold.round + 1,
        reopened: { cause: change.cause, at, by: change.by?.person },
        rewound: change.rewind ?? hold.rewound,
      };
    case "hold.approved": {
      const { validUntil, pausesSeen, made, under } = change;
      const approval = { at, validUntil, pausesSeen, made, under };
      return { state: { status: "approved", approval } };
    }
    case "hold.denied":
      return { state: { status: "denied", denial: change.vote } };
    case "hold.used": {
      const { approval } = stateIn(hold, "approved");
      return { state: { status: "used", approval, use: useOf(change, at) } };
    }
    case "hold.allowed": {
      const ruling = { reason: change.reason, policy: change.policy };
      return { state: { status: "allowed", ruling, use: useOf(change, at) } };
    }
    case "hold.sealed": {
      const { state } = hold;
      const yes = state.status === "allowed" ? state : stateIn(hold, "used");
      return { state: { ...yes, use: { ...yes.use, key: undefined } } };
    }
    case "hold.shown":
      return { dialog: change.dialog };
    case "hold.overtaken": {
      const { state } = hold;
      const { vote, pausesSeen } = change;
      const approval = { at, validUntil: at, pausesSeen };
      const denial = state.status === "denied" ? state.denial : undefined;
      return {
        ...pendingAgain(hold),
        state: { status: "used", approval, use: { at, pausesSeen } },
        votes: [vote],
        edited: undefined,
        unheard: undefined,
        overtook: { status: state.status, denial },
      };
    }
    case "hold.left": {
      const { unheard } = change;
      const since = "approval" in hold.state ? hold.state.approval.at : at;
      const until = since + timeToCollect({ ...hold, unheard });
      return {
        unheard,
        dialog: hold.dialog === "open" ? "closed" : hold.dialog,
        state: hold.unheard ? hold.state : lastingUntil(hold, until),
      };
    }
    case "hold.heard":
      return {
        unheard: undefined,
        state: lastingUntil(hold, change.validUntil),
      };
    case "hold.reported": {
      const { ok, detail } = change;
      if (hold.state.status === "allowed")
        return { state: { ...hold.state, outcome: { at, ok, detail } } };
      const { approval, use } = stateIn(hold, "used");
      const status = ok ? "succeeded" : "failed";
      return { state: { status, approval, use, outcome: { at, detail } } };
    }
    case "hold.lapsed":
      return { state: { ...stateIn(hold, "approved"), status: "lapsed" } };
    case "hold.blocked":
      return { state: { status: "blocked", at, reason: change.reason } };
    case "hold.expired":
      return { state: { status: "expired", at: hold.expiresAt } };
    case "hold.cancelled":
      return { state: { status: "cancelled", at } };
  }
}

/** A hold that becomes pending again goes back to the original call, which its editor never voted for. */
function pendingAgain({ edited, state }: Hold): Partial<Hold> {
  if (!edited || state.status === "pending") return { state: PENDING };
  const { person, at } = edited.by;
  return { state: PENDING, earlierEdit: { person, at }, edited: undefined };
}

export function evolveHold(hold: Hold, change: HoldChange, at: number): Hold {
  return Object.assign({}, hold, fieldsSetBy(hold, change, at));
}

export function applyChanges(
  hold: Hold,
  changes: HoldChange[],
  at: number,
): Hold {
  return changes.reduce((now, change) => evolveHold(now, change, at), hold);
}

export function eventsOf({ id }: Hold, changes: HoldChange[], at: number) {
  return changes.map((change): HoldEvent => ({ ...change, hold: id, at }));
}
