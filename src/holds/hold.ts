import type { Call, Risk } from "../calls/call.ts";
import type { Display } from "../calls/display.ts";
import type { Edit } from "../calls/edit.ts";
import type { Reason, Terms } from "../policy/verdict.ts";
import type { Act } from "../team/actor.ts";
import type { Membership } from "../team/chat-groups.ts";
import { MINUTE } from "../time/duration.ts";
import type { Offer } from "./offer.ts";

export interface Vote extends Act {
  reason?: string;
  /** Set when only a chat group gave them a say. */
  through?: Membership;
}

export interface Approval {
  at: number;
  /** The approval lapses unless it is collected before this. */
  validUntil: number;
  /** How many pauses had been made. A later one voids the approval. */
  pausesSeen: number;
  /** The grant that was made with it. */
  made?: { id: string; until: number };
  /** The id of the grant that gave it, and with whose end it is void. */
  under?: string;
}

/** The request that was told yes. */
export interface Use {
  at: number;
  /** The hash of its Idempotency-Key. A block deletes it, which ends every repeat of the answer. */
  key?: string;
  pausesSeen: number;
  /** The number of the latest denial of its agent's use of the tool, if there was one. */
  denialsSeen?: number;
}

/** How a call went, as its agent reports. */
export interface Outcome {
  at: number;
  detail?: string;
}

export type HoldState =
  | { status: "pending" }
  | { status: "approved"; approval: Approval }
  | { status: "lapsed"; approval: Approval }
  | { status: "used"; approval: Approval; use: Use }
  | {
      status: "succeeded" | "failed";
      approval: Approval;
      use: Use;
      outcome: Outcome;
    }
  /** Nobody decided: the policy allowed it by the time that its agent asked again. */
  | {
      status: "allowed";
      ruling: Pick<StoredVerdict, "reason" | "policy">;
      use: Use;
      outcome?: Outcome & { ok: boolean };
    }
  | { status: "denied"; denial: Vote }
  | { status: "expired" | "cancelled"; at: number }
  | { status: "blocked"; at: number; reason: Reason };

export type HoldStatus = HoldState["status"];

/** What the rule in force says about a held call. */
export interface StoredVerdict {
  risk: Risk;
  reason: Reason;
  terms: Terms;
  /** The hash of the policy file. */
  policy: string;
  /** For a queued call: the hash of the rules for its tool, which shows whether an edit of the policy touched them. */
  route?: string;
  offer?: Offer;
}

/** A no to the same call, or to one like it. A card leaves out who and why, unless its readers could see that card too. */
export interface EarlierRejection
  extends Partial<Pick<Vote, "person" | "reason">> {
  at: number;
  hold?: string;
  /** Absent for a denial. */
  how?: "edited" | "undone";
  /** Set when that call was only like this one. */
  differs?: true;
}

/** What is known of a hold from its start. Agent text in it is masked but not escaped. */
export interface Opening extends Omit<Call, "args"> {
  id: string;
  scope: string;
  /** Nothing that the scope covers is masked. */
  isWhole?: true;
  /** Equal for the same call in any workspace and on the queue. Absent before ledger format 3. */
  digest?: string;
  /** One line of the decisive arguments, for lists. */
  preview: string;
  /** How the policy put this tool's calls into words when the hold opened. */
  display?: Display;
  /** Those words, for lists. */
  headline?: string;
  /** Its caller runs the arguments that come with the approval. */
  acceptsEdits?: true;
  /** The agent's own words, which nobody has checked. */
  session?: string;
  context?: string;
  summary?: string;
  /** Set when a runtime holds the call itself and sent it over the queue. */
  queue?: {
    executionId: string;
    /** As the job spelled it, which names the queue for its decision. */
    agent: string;
    url?: string;
  };
  /** The verdict that holds it, under its stored name. */
  ruling: StoredVerdict;
  openedAt: number;
  expiresAt: number;
  /** Earlier than `openedAt` when holds of this scope went unanswered before. */
  firstSeen: number;
  /** The hold of its scope before it, whose yes a block may have to end. */
  follows?: string;
  /** When the same call was last released, and how it went. */
  lastRun?: { at: number; status: "used" | "succeeded" | "failed" };
  /** Who last edited the same call, if nobody has since let it go as it was sent. */
  earlierEdit?: Pick<Act, "person" | "at">;
  /** Set if a decision on the same call was undone, and nobody has approved it since. */
  earlierUndo?: true;
  earlierDenial?: EarlierRejection;
  /** Set if its earlier holds were in a part of the archive that could not be read. */
  hasUnknownPast?: true;
  /** Another hold of the same call that was still open, such as a job with another execution id or a call edited into this one. */
  twin?: string;
  /** The number of the last rewind that the call was open in. */
  rewound?: number;
}

/** What its one approver changed. It lasts only as long as their approval. */
export interface Edited
  extends Pick<Opening, "preview" | "headline" | "digest"> {
  by: Act;
  edits: Edit[];
}

/** A held call. Its masked arguments are stored apart, as they can be large. */
export interface Hold extends Opening {
  state: HoldState;
  /** The approving votes of this round. */
  votes: Vote[];
  /** From 1, and one more after each undo or pause. A button votes only in its own round. */
  round: number;
  /** Why it is pending again. */
  reopened?: {
    cause: "undo" | "pause" | "recount" | "grant" | "rewind";
    at: number;
    by?: string;
  };
  /** Who has taken back a vote. */
  withdrawn?: string[];
  edited?: Edited;
  escalated?: true;
  reminded?: true;
}

/** As much of a hold as says who may decide it. */
export interface Asked extends Pick<Hold, "requester" | "openedAt"> {
  ruling: Pick<StoredVerdict, "terms">;
}

/** What the agent has reported of a call that was released. */
export function outcomeOf({ state }: Hold) {
  if (state.status === "allowed") return state.outcome;
  if (!("outcome" in state)) return undefined;
  return { ...state.outcome, ok: state.status === "succeeded" };
}

/** How a released call went, as far as its agent has said. */
export function resultOf(hold: Hold): "succeeded" | "failed" | undefined {
  const outcome = outcomeOf(hold);
  return outcome && (outcome.ok ? "succeeded" : "failed");
}

/** How long a use or a denial answers for repeats of the same call. */
export const REPEAT_WINDOW_MS = 15 * MINUTE;

export function isOpen({ state }: Hold): boolean {
  return state.status === "pending" || state.status === "approved";
}
