// The views: for each kind of record, which events change it and how, and which indexes list it.
import type { Args } from "../../calls/call.ts";
import { indexOfGroup, rankGroupOf } from "../../desk/rank-groups.ts";
import { evolveFinding, type Finding } from "../../findings/finding.ts";
import type { Handover } from "../../gate/state.ts";
import {
  type AllowedCall,
  type AllowedCallEvent,
  evolveAllowedCall,
  idOfAllowedCall,
} from "../../holds/allowed-call.ts";
import { nextDeadline } from "../../holds/deadlines.ts";
import {
  evolveHold,
  type HoldEvent,
  isOpening,
  newHold,
} from "../../holds/events.ts";
import { type Hold, REPEAT_WINDOW_MS } from "../../holds/hold.ts";
import {
  evolvePauses,
  evolveRewind,
  NO_PAUSES,
  type Pauses,
} from "../../holds/pauses.ts";
import { type Absence, evolveAbsences } from "../../team/away.ts";
import { evolveToken, type Token } from "../../team/tokens.ts";
import {
  type EventAbout,
  isAbout,
  isAllowedCallEvent,
  isHoldEvent,
  type LedgerEvent,
} from "../events.ts";
import { grantKinds, grantOrigins, grants, limitUsages } from "./grants.ts";
import { inRedis, type Table, type View } from "./table.ts";

/** The index of all open holds, scored by their next deadline. */
export const OPEN_HOLDS = "open";
/** The index of an agent's open holds. Pending ones are scored by their expiry, and approved ones 0. */
export const holdsOf = (agent: string) => `agent:${agent}`;
/** The index of the findings in a source's latest run, scored by when they were first seen. */
export const findingsOf = (source: string) => `source:${source}`;
/** The index of the findings that are deferred to a date, scored by that date. */
export const DEFERRED = "deferred";

export const holds: View<Hold, HoldEvent> = {
  key: "desk:view:holds",
  moves: "needed",
  idOf: (event) => (isHoldEvent(event) ? event.hold : undefined),
  creates: isOpening,
  evolve(hold, event) {
    if (isOpening(event)) return newHold(event);
    return hold && evolveHold(hold, event, event.at);
  },
  indexes(hold) {
    const deadline = nextDeadline(hold);
    if (deadline === undefined) return [];
    const isPending = hold.state.status === "pending";
    return [
      [OPEN_HOLDS, deadline],
      [holdsOf(hold.agent), isPending ? hold.expiresAt : 0],
    ];
  },
};

/** Makes a view in which an event gives a whole record, whatever was there before. */
function lookup<T>(
  name: string,
  entryOf: (event: LedgerEvent) => [id: string, record: T] | undefined,
  moves?: View<T>["moves"],
): View<T> {
  return {
    key: `desk:view:${name}`,
    moves,
    replaces: true,
    idOf: (event) => entryOf(event)?.[0],
    evolve: (_record, event) => entryOf(event)?.[1],
  };
}

const isCallPassed = (event: LedgerEvent) => event.type === "call.passed";

/** The masked arguments of each hold and each call in `allowedCalls`. */
export const holdArgs: View<Args> = {
  ...lookup("args", (event) => {
    if (isCallPassed(event)) return [event.pass.id, event.args];
    return isOpening(event) ? [event.hold, event.args] : undefined;
  }),
  moves: "needed",
  creates: () => true,
};

/** The calls that ran without a hold but must be on record, as under a grant or a limit. */
export const allowedCalls: View<AllowedCall, AllowedCallEvent> = {
  key: "desk:view:passes",
  moves: "optional",
  idOf: (event) =>
    isAllowedCallEvent(event) ? idOfAllowedCall(event) : undefined,
  creates: isCallPassed,
  evolve: evolveAllowedCall,
};

/** The hold or the allowed call that this event stores, if it is the first event of one. */
export function storedCallIn(event: LedgerEvent) {
  if (isCallPassed(event)) return event.pass;
  return isOpening(event) ? event.opening : undefined;
}

/** An id does not show whether it is a hold's or an allowed call's, so both are looked up. */
export async function readStoredCall(
  records: { get<T>(table: Table<T>, id: string): Promise<T | undefined> },
  id: string,
): Promise<Hold | AllowedCall | undefined> {
  return (await records.get(holds, id)) ?? records.get(allowedCalls, id);
}

/** Maps an Idempotency-Key to the latest call in `allowedCalls` that had it. */
export const allowedCallKeys = lookup(
  "pass-keys",
  (event) =>
    isCallPassed(event) && event.pass.key
      ? [event.pass.key, event.pass.id]
      : undefined,
  "optional",
);

/** For each scope, the calls in `allowedCalls` that a retry could still repeat, so that a block can end them all. */
export const repeatableCalls: View<Pick<AllowedCall, "id" | "at">[]> = {
  key: "desk:view:repeatable-passes",
  moves: "optional",
  idOf: (event) =>
    isCallPassed(event) && event.isRepeatable ? event.pass.scope : undefined,
  evolve(earlier = [], event) {
    if (!isCallPassed(event)) return earlier;
    const { id, at } = event.pass;
    const recent = earlier.filter((one) => at - one.at < REPEAT_WINDOW_MS);
    return [...recent, { id, at }];
  },
};

/** The latest hold of each scope. */
export const scopes = lookup(
  "scopes",
  (event) => (isOpening(event) ? [event.opening.scope, event.hold] : undefined),
  "optional",
);

export const executionKey = (agent: string, id: string) => `${agent} ${id}`;

/** The hold or the allowed call of each queued job, by its agent and that runtime's execution id. */
export const executions = lookup(
  "executions",
  (event) => {
    const call = storedCallIn(event);
    if (!call?.queue) return undefined;
    return [executionKey(call.agent, call.queue.executionId), call.id];
  },
  "needed",
);

/** Maps a call's digest to the latest hold that would run that call in another scope: a queued job, or an edited call. */
export const twins = lookup(
  "twins",
  (event) => {
    if (event.type === "hold.edited" && event.edited.digest)
      return [event.edited.digest, event.hold];
    if (event.type !== "hold.opened") return undefined;
    const { queue, digest } = event.opening;
    return queue && digest ? [digest, event.hold] : undefined;
  },
  "optional",
);

const isRelease = (event: LedgerEvent) =>
  event.type === "hold.used" || event.type === "hold.allowed";

/** Maps a call's digest to the latest release that a hook left for the MCP proxy to take over. */
export const handovers = lookup<Handover>(
  "handovers",
  (event) => {
    if (isRelease(event) && event.handsOver)
      return [event.handsOver, { id: event.hold }];
    if (isCallPassed(event) && event.handsOver)
      return [event.handsOver, { id: event.pass.id }];
    if (event.type !== "call.repeated" || !event.takenOver) return undefined;
    const { digest, key } = event.takenOver;
    return [digest, { id: event.id, takenBy: key }];
  },
  "optional",
);

/** Maps an Idempotency-Key to the hold that it used, which may no longer be the latest in its scope. */
export const uses = lookup(
  "uses",
  (event) =>
    isRelease(event) && event.key ? [event.key, event.hold] : undefined,
  "optional",
);

/** The owner of each source. */
export const sources = lookup("sources", (event) =>
  event.type === "source.claimed" ? [event.source, event.owner] : undefined,
);

/** The hash of the latest policy and team file, by the type of their event. */
export const fileHashes = lookup("files", (event) =>
  event.type === "policy.changed" || event.type === "team.changed"
    ? [event.type, event.hash]
    : undefined,
);

export const tokens: View<Token, EventAbout<"token">> = {
  key: "desk:view:tokens",
  idOf: (event) => (isAbout("token", event) ? event.hash : undefined),
  evolve: evolveToken,
};

/** The id of the one record that holds every pause. */
export const ALL_PAUSES = "all";

export const pauses: View<Pauses, EventAbout<"pause" | "history">> = {
  key: "desk:view:pauses",
  idOf: (event) =>
    isAbout("pause", event) || isAbout("history", event)
      ? ALL_PAUSES
      : undefined,
  evolve(record = NO_PAUSES, event) {
    if (isAbout("history", event)) return evolveRewind(record, event);
    return evolvePauses(record, event);
  },
};

/** The id of the one record that lists everyone who is away. */
export const ALL_ABSENCES = "all";

export const absences: View<Absence[], EventAbout<"person">> = {
  key: "desk:view:absences",
  idOf: (event) => (isAbout("person", event) ? ALL_ABSENCES : undefined),
  evolve: evolveAbsences,
};

export const findings: View<Finding, EventAbout<"finding">> = {
  key: "desk:view:findings",
  moves: "needed",
  idOf: (event) => (isAbout("finding", event) ? event.finding : undefined),
  evolve: evolveFinding,
  indexes(finding) {
    if (!finding.present) return [];
    const { source, firstSeen, answer } = finding;
    const entries: [string, number][] = [
      [findingsOf(source), firstSeen],
      [indexOfGroup(rankGroupOf(finding)), firstSeen],
    ];
    if (answer?.until) entries.push([DEFERRED, answer.until]);
    return entries;
  },
};

/** The desk's own findings are never archived, so a fault can be raised whatever state the archive is in. */
export const faults = inRedis(findings);

export const VIEWS: View<unknown>[] = [
  holds,
  holdArgs,
  allowedCalls,
  allowedCallKeys,
  repeatableCalls,
  grants,
  grantKinds,
  grantOrigins,
  limitUsages,
  scopes,
  executions,
  twins,
  uses,
  handovers,
  sources,
  fileHashes,
  tokens,
  pauses,
  absences,
  findings,
];
