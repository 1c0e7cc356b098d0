// The record of a held call. It is stored as JSON, so these field names are part of the ledger's format.

import type { Call, Risk } from "../calls/call.ts";
import type { Display } from "../calls/display.ts";
import type { Edit } from "../calls/edit.ts";
import type { Severity } from "../calls/severity.ts";
import type { Reason, Terms } from "../policy/verdict.ts";
import type { Act } from "../team/actor.ts";
import type { Membership } from "../team/chat-groups.ts";
import { MINUTE } from "../time/duration.ts";
import type { Offer } from "./offer.ts";

export interface Vote extends Act {
  reason?: string;
  /** Set if the person could vote only as a member of this chat group. */
  through?: Membership;
  /** Set if they voted in the place of this person, who was away. */
  covers?: string;
}

export interface Approval {
  at: number;
  /** The approval lapses unless the agent uses it before this time. */
  validUntil: number;
  /** The number of the latest pause at the time. A pause with a higher number voids the approval. */
  pausesSeen: number;
  /** The grant that was made together with this approval. */
  made?: { id: string; until: number };
  /** The id of the grant that gave this approval. The approval is void once that grant ends. */
  under?: string;
}

/** What is remembered of the request that received a yes, to decide whether the yes may be repeated. */
export interface Use {
  at: number;
  /** The hash of its Idempotency-Key. A block deletes it, so that a retry cannot replay the yes. */
  key?: string;
  pausesSeen: number;
  /** The number of the latest rejection for this agent and tool at the time, if there was one. */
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
  /** Nobody decided it, but the policy allowed the call when its agent asked again. */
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
  /** The grant that can be made from the call. */
  offer?: Offer;
  /** Its rule lists editable arguments, but the edited call would need a quorum too. */
  noEditPasses?: true;
  /** An allow rule fits the call, and was passed over because its job did not accept that. */
  isAllowPassedOver?: true;
}

/** A rejection of the same call or a similar one, which the card warns of. */
export interface EarlierRejection
  extends Partial<Pick<Vote, "person" | "reason">> {
  at: number;
  hold?: string;
  /** Absent for a denial. */
  how?: "edited" | "undone";
  /** Set if the rejected call was only similar to this one. */
  differs?: true;
  /** Set for a denial in the agent's own dialog. */
  atTerminal?: true;
}

/** What a job on the queue says besides its call. */
export interface QueueJob {
  executionId: string;
  /** As the job spelled it. The queue for the decision is named after this. */
  agent: string;
  url?: string;
  /** The runtime runs a call that the policy allows, so no person has to be asked. */
  acceptsAllow?: true;
}

/** What a shell command runs. */
export interface Programs {
  /** Such as `git add, git push`. */
  names: string;
  /** A hash that is equal for commands with the same programs and effects. */
  kind: string;
}

/** What is known of a hold when it opens. Text from the agent is masked but not escaped. */
export interface Opening extends Omit<Call, "args"> {
  id: string;
  /** The hash of everything that an approval covers. See `scopeOf`. */
  scope: string;
  /** Set if the call has no masked values. */
  isWhole?: true;
  /** Identifies the call across workspaces and on the queue. Absent before ledger format 3. */
  digest?: string;
  /** The most important arguments on one line, for lists. */
  preview: string;
  /** The policy's headlines and formats for this tool when the hold opened. */
  display?: Display;
  /** The filled-in headline, for lists. */
  headline?: string;
  /** The desk's own few words for a call in a workspace: "shop: push 3 commits to fix/tax". */
  gist?: string;
  /** The first line of what the user asked for, as the agent's hook reports it. */
  userRequest?: string;
  programs?: Programs;
  /** The caller runs the arguments that come back with the approval, so an approver may edit them. */
  acceptsEdits?: true;
  /** This, `context` and `summary` are the agent's own words, which nobody has checked. */
  session?: string;
  context?: string;
  summary?: string;
  /** Set when a runtime holds the call itself and sent it over the queue. */
  queue?: QueueJob;
  /** What the queue or a relay gave. It counts only where it is above the rule's. */
  severity?: Severity;
  /** The verdict that the call is held under. */
  ruling: StoredVerdict;
  openedAt: number;
  expiresAt: number;
  /** Earlier than `openedAt` when holds of this scope went unanswered before. */
  firstSeen: number;
  /** The previous hold of this scope. A block follows these links to end every recent yes. */
  follows?: string;
  /** When the same call was last released, and how it went. */
  lastRun?: { at: number; status: "used" | "succeeded" | "failed" };
  /** Who last edited the same call, unless someone has since approved it as it was sent. */
  earlierEdit?: Pick<Act, "person" | "at">;
  /** Set if a decision on the same call was undone, and nobody has approved it since. */
  earlierUndo?: true;
  earlierDenial?: EarlierRejection;
  /** Set if its earlier holds were in a part of the archive that could not be read. */
  hasUnknownPast?: true;
  /** Another hold of the same call that was open when this one opened, such as a job with another execution id. */
  twin?: string;
  /** The number of the last rewind (see rewind.ts) that happened while the call was open. */
  rewound?: number;
  /** Set if its agent shows it in a dialog too (see dialog.ts). It is `expected` until the hook has said so. */
  dialog?: "expected" | "open" | "closed";
}

/** A session has stopped waiting for a hold, and is to be told how it ends. */
export interface Unheard {
  /** The command that resumes the session. */
  resume?: string;
  isGone?: true;
}

/** What the approver changed. It is dropped if their approval is taken back. */
export interface Edited
  extends Pick<Opening, "preview" | "headline" | "digest"> {
  by: Omit<Vote, "reason">;
  edits: Edit[];
}

/** A held call. Its masked arguments are stored apart, because they can be large. */
export interface Hold extends Opening {
  state: HoldState;
  /** The approving votes of this round. */
  votes: Vote[];
  /** Starts at 1 and goes up each time the hold is reopened. A button counts only in the round that it was drawn in. */
  round: number;
  /** Why it is pending again. */
  reopened?: {
    cause: "undo" | "pause" | "recount" | "grant" | "rewind";
    at: number;
    by?: string;
    /** For a recount: whether the round that it fell in began with an undo. */
    afterUndo?: boolean;
  };
  /** Who has taken back a vote. */
  withdrawn?: string[];
  edited?: Edited;
  /** Set if a later request left it only a few minutes. */
  isCutShort?: true;
  escalated?: true;
  reminded?: true;
  unheard?: Unheard;
  /** Set if it ran on a yes at the terminal that the desk could not accept. Any rejection of the call stands. */
  overtook?: { status: HoldStatus; denial?: Vote };
}

/** The part of a hold that determines who may decide it. */
export interface Asked extends Pick<Hold, "requester" | "openedAt"> {
  ruling: Pick<StoredVerdict, "terms">;
}

/** What the agent has reported of a call that was released. */
export function outcomeOf({ state }: Hold) {
  if (state.status === "allowed") return state.outcome;
  if (!("outcome" in state)) return undefined;
  return { ...state.outcome, ok: state.status === "succeeded" };
}

/** Undefined until the agent reports an outcome. */
export function resultOf(hold: Hold): "succeeded" | "failed" | undefined {
  const outcome = outcomeOf(hold);
  return outcome && (outcome.ok ? "succeeded" : "failed");
}

/** Whether people approved the call, and it then failed or was never collected. */
export function isSetback({ state }: Hold): boolean {
  return state.status === "failed" || state.status === "lapsed";
}

/** For this long after a hold is used or denied, the same call gets that hold's answer and opens no new one. */
export const REPEAT_WINDOW_MS = 15 * MINUTE;

/** Whether it is a job whose runtime has chosen to ask, so that no rule or grant may answer it. */
export function mustAskPerson({ queue }: { queue?: Partial<QueueJob> }) {
  return queue !== undefined && !queue.acceptsAllow;
}

export function isOpen({ state }: Hold): boolean {
  return state.status === "pending" || state.status === "approved";
}
