// The input and the output of `decide`.

import type { Call } from "../calls/call.ts";
import type { Severity } from "../calls/severity.ts";
import type { CheckedGrant, GrantEvent } from "../grants/grant.ts";
import type { Charge, LimitEvent } from "../grants/limit-usage.ts";
import type { UsageSnapshot } from "../grants/limits.ts";
import type { AllowedCall, AllowedCallEvent } from "../holds/allowed-call.ts";
import type { Answer } from "../holds/answer.ts";
import type { HoldEvent } from "../holds/events.ts";
import type { Hold, QueueJob } from "../holds/hold.ts";
import type { Pauses } from "../holds/pauses.ts";
import type { Snapshot } from "../holds/refresh.ts";
import type { RejectedCall, Rejection } from "../holds/rejection.ts";
import type { Policy } from "../policy/policy.ts";
import type { Judged } from "./verdict/judge.ts";

/** A call with everything that came with it, from HTTP or from the queue. */
export interface IncomingCall {
  /** Unmasked, so it must never be stored. */
  call: Call;
  /** All of `call` but its arguments, masked. */
  maskedNames: Omit<Call, "args">;
  /** The hash that ties an approval to exactly this call. */
  scope: string;
  /** A hash like `scope`, but the same from any workspace, proxy or job. */
  digest: string;
  /** Set if the request names a hold. It then asks about that hold only, and never opens another. */
  holdId?: string;
  session?: string;
  context?: string;
  summary?: string;
  userRequest?: string;
  expiresAt?: number;
  severity?: Severity;
  /** This and the next six are the request's flags, which `callRequest` describes. */
  again?: boolean;
  acceptsEdits?: boolean;
  handsOver?: boolean;
  takesOver?: boolean;
  unlessHeld?: boolean;
  atTerminal?: boolean;
  isPrompted?: boolean;
  /** The hash of the Idempotency-Key header together with the scope. */
  key?: string;
  queue?: QueueJob;
}

/**
 * Marks a yes that a coding agent's hook received. An MCP proxy behind that hook sees the same call
 * a moment later, and may take the yes over instead of opening a second hold.
 */
export interface Handover {
  /** The id of the hold or the allowed call. */
  id: string;
  /** The idempotency key of the one request that took it over. */
  takenBy?: string;
}

/** Everything that is known about one request before it is decided. `loadState` reads it. */
export interface State {
  request: IncomingCall;
  policy: Policy;
  pauses: Pauses;
  /** What the policy and the pauses say about the call. It is loaded as if no limit were spent. */
  verdict: Judged;
  /** The hold that the request names or, if it names none, the latest hold of its scope. */
  hold?: Hold;
  /** What that hold's votes are checked against. */
  snapshot?: Snapshot;
  /** The latest holds of the same call under other scopes, such as a queued job's. */
  twins: Hold[];
  /** The holds and allowed calls whose yes this request might be asking for again. */
  earlier: (Hold | AllowedCall)[];
  handover?: Handover;
  /** What the call adds to its rule's limits if that rule lets it run. */
  charges: Charge[];
  /** What is already spent of those limits. */
  usages: UsageSnapshot["usages"];
  /** The grants for this kind of call, and the grants behind the `earlier` records. */
  grants: CheckedGrant[];
  /** The recent rejections of this agent's calls to this tool, newest first. */
  rejections: Rejection[];
  /** The calls behind those rejections that could affect this one. */
  rejectedCalls: RejectedCall[];
  /** Part of the archive cannot be read, and a rejection of this call could be in it. */
  isHistoryUnreadable: boolean;
}

/** The values that a pure function cannot find out for itself. */
export interface Environment {
  now: number;
  /** The id for a new hold or allowed call, if one is needed. */
  newId: string;
  deskUrl: string;
}

/** What each step of `decide` is given. */
export type Input = State & Environment;

/** Records that the yes of the hold or allowed call `id` was given again. */
export interface RepeatEvent {
  type: "call.repeated";
  at: number;
  id: string;
  /** Set if a proxy took the yes over: the call's digest, and the proxy's idempotency key. */
  takenOver?: { digest: string; key: string };
}

export type GateEvent =
  HoldEvent | AllowedCallEvent | RepeatEvent | GrantEvent | LimitEvent;

/** The answer may be sent only after the events are stored. */
export interface Decision {
  answer: Answer;
  events: GateEvent[];
}
