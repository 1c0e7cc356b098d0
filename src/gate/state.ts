// What goes into a decision, and what comes out.
import type { GrantEvent, GrantNow } from "../grants/grant.ts";
import type { LimitEvent, LimitUsage } from "../grants/limit-usage.ts";
import type { AllowedCall, AllowedCallEvent } from "../holds/allowed-call.ts";
import type { Answer } from "../holds/answer.ts";
import type { HoldEvent } from "../holds/events.ts";
import type { Hold } from "../holds/hold.ts";
import type { IncomingCall } from "../holds/open.ts";
import type { Pauses } from "../holds/pauses.ts";
import type { Moment } from "../holds/refresh.ts";
import type { Policy } from "../policy/policy.ts";
import type { Refusal } from "../refusal.ts";
import type { Denial, DeniedCall } from "./rejections.ts";
import type { Judged } from "./verdict/judge.ts";

/** A hook's yes, which a proxy behind it may take over. */
export interface Handover {
  /** Of the hold or the pass. */
  id: string;
  /** The key of the one request that has taken it. */
  takenBy?: string;
}

/** All that is stored and bears on one request. */
export interface State {
  policy: Policy;
  pauses: Pauses;
  /** What the policy and the pauses say of the call, before any limit is counted. */
  verdict: Judged;
  /** The hold that the request names or, if it names none, the latest of its scope. */
  hold?: Hold;
  /** What that hold's votes are counted against. */
  moment?: Omit<Moment, "now">;
  /** The latest holds of the same call that came another way: on the queue, or over HTTP. */
  twins: Hold[];
  /** The holds and passes whose yes this request could be asking for again. */
  earlier: (Hold | AllowedCall)[];
  handover?: Handover;
  /** By id, the tallies of the limits that the call meets. */
  tallies: Map<string, LimitUsage | undefined>;
  /** The grants for this kind of call, and those behind the earlier yeses. */
  grants: GrantNow[];
  /** The recent denials of this agent's use of the tool, and the calls that they were for. */
  denials: Denial[];
  deniedCalls: DeniedCall[];
  /** Part of the archive cannot be read, and a refusal of this call could be in it. */
  isHistoryUnreadable: boolean;
}

/** What a pure function cannot make up for itself. */
export interface Occasion {
  now: number;
  /** The id for a new hold or pass, should one be needed. */
  newId: string;
  deskUrl: string;
}

/** An earlier yes that a request may have again. */
export interface Repeat {
  record: Hold | AllowedCall;
  isTakenOver: boolean;
}

/** What each step of a decision looks at. */
export interface Case extends Occasion {
  state: State;
  request: IncomingCall;
  /** With the limits counted. */
  verdict: Judged;
  /** The request's hold, brought up to date. */
  hold?: Hold;
  repeat?: Repeat;
}

/** The yes of the hold or pass `id` is given again. */
export interface RepeatEvent {
  type: "call.repeated";
  at: number;
  id: string;
  /** Set if a proxy took it over: the digest of the call, and the key of the proxy's request. */
  takenOver?: { digest: string; key: string };
}

export type GateEvent =
  HoldEvent | AllowedCallEvent | RepeatEvent | GrantEvent | LimitEvent;

/** The answer may be given only once the events are stored. */
export interface Step {
  answer: Answer | Refusal;
  events: GateEvent[];
}

export interface Decision extends Step {
  verdict: Judged;
}
