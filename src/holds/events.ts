// The events in a hold's life, and how each changes the hold. Event types and fields are stored
// names.

import type { Args } from "../calls/call.ts";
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
  | { type: "hold.shortened"; expiresAt: number }
  | ({ type: "hold.voted" } & Cast)
  /** A similar call was rejected while this one was pending. */
  | { type: "hold.warned"; refusal: EarlierRejection }
  /**
   * The editor's vote and approval follow in the same transaction. `rule` is the one that fits the
   * edited call.
   */
  | { type: "hold.edited"; edited: Edited; rule: string; policy: string }
  /** A person took back their own vote. The other votes stay, and the hold is pending. */
  | { type: "hold.withdrawn"; by: Act }
  | ({ type: "hold.approved"; by: string[]; isEdited?: true } & Omit<
      Approval,
      "at"
    >)
  | ({ type: "hold.denied" } & Cast)
  /** Only these votes still count, and the hold is pending. */
  | { type: "hold.recounted"; votes: Vote[] }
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

export function newHold({ type, opening }: OpeningEvent): Hold {
  const state: HoldState =
    type === "hold.opened"
      ? { status: "pending" }
      : {
          status: "blocked",
          at: opening.openedAt,
          reason: opening.ruling.reason,
        };
  // A spread with more keys after it is several times slower on Node 20.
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

function stateAfter(hold: Hold, change: HoldChange, at: number): HoldState {
  switch (change.type) {
    case "hold.ruled":
    case "hold.shortened":
    case "hold.warned":
    case "hold.voted":
    case "hold.edited":
    case "hold.escalated":
    case "hold.reminded":
      return hold.state;
    case "hold.withdrawn":
    case "hold.recounted":
    case "hold.reopened":
      return { status: "pending" };
    case "hold.approved": {
      const { validUntil, pausesSeen, made, under } = change;
      const approval = { at, validUntil, pausesSeen, made, under };
      return { status: "approved", approval };
    }
    case "hold.denied":
      return { status: "denied", denial: change.vote };
    case "hold.used": {
      const { approval } = stateIn(hold, "approved");
      return { status: "used", approval, use: useOf(change, at) };
    }
    case "hold.allowed": {
      const { reason, policy } = change;
      const use = useOf(change, at);
      return { status: "allowed", ruling: { reason, policy }, use };
    }
    case "hold.sealed": {
      const { state } = hold;
      const yes = state.status === "allowed" ? state : stateIn(hold, "used");
      return { ...yes, use: { ...yes.use, key: undefined } };
    }
    case "hold.reported": {
      if (hold.state.status === "allowed") {
        const { ok, detail } = change;
        return { ...hold.state, outcome: { at, ok, detail } };
      }
      const { approval, use } = stateIn(hold, "used");
      const status = change.ok ? "succeeded" : "failed";
      return { status, approval, use, outcome: { at, detail: change.detail } };
    }
    case "hold.lapsed":
      return { ...stateIn(hold, "approved"), status: "lapsed" };
    case "hold.blocked":
      return { status: "blocked", at, reason: change.reason };
    case "hold.expired":
      return { status: "expired", at: hold.expiresAt };
    case "hold.cancelled":
      return { status: "cancelled", at };
  }
}

/** What a change sets besides the state. */
function fieldsAfter(
  hold: Hold,
  change: HoldChange,
  at: number,
): Partial<Hold> | undefined {
  switch (change.type) {
    case "hold.ruled":
      return { ruling: change.ruling };
    case "hold.shortened":
      return { expiresAt: change.expiresAt };
    case "hold.warned":
      return { earlierDenial: change.refusal };
    case "hold.edited":
      return { votes: [], edited: change.edited };
    case "hold.voted":
      return { votes: [...hold.votes, change.vote] };
    case "hold.withdrawn": {
      const { person } = change.by;
      return {
        votes: hold.votes.filter((vote) => vote.person !== person),
        withdrawn: [...new Set(hold.withdrawn).add(person)],
      };
    }
    case "hold.recounted":
      return { votes: change.votes, reopened: { cause: "recount", at } };
    case "hold.reopened":
      return {
        votes: change.votes ?? [],
        round: hold.round + 1,
        reopened: { cause: change.cause, at, by: change.by?.person },
        rewound: change.rewind ?? hold.rewound,
      };
    case "hold.escalated":
      return { escalated: true };
    case "hold.reminded":
      return { reminded: true };
    default:
      return undefined;
  }
}

/** Changes the hold in place. Reports use this, because copying it for each event is slow. */
export function changeHold(hold: Hold, change: HoldChange, at: number): Hold {
  const wasPending = hold.state.status === "pending";
  hold.state = stateAfter(hold, change, at);
  // A hold that is pending again goes back to the original call, which its editor never voted for.
  if (hold.edited && hold.state.status === "pending" && !wasPending) {
    const { person, at } = hold.edited.by;
    hold.earlierEdit = { person, at };
    hold.edited = undefined;
  }
  return Object.assign(hold, fieldsAfter(hold, change, at));
}

export function evolveHold(before: Hold, change: HoldChange, at: number): Hold {
  return changeHold({ ...before }, change, at);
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
