import type { Args } from "../../calls/call.ts";
import { indexOfGroup, rankGroupOf } from "../../desk/rank-groups.ts";
import { evolveFinding, type Finding } from "../../findings/finding.ts";
import type { Handover } from "../../gate/state.ts";
import {
  type AllowedCall,
  evolveAllowedCall,
  idOfAllowedCall,
} from "../../holds/allowed-call.ts";
import { nextDeadline } from "../../holds/deadlines.ts";
import { evolveHold, isOpening, newHold } from "../../holds/events.ts";
import type { Hold } from "../../holds/hold.ts";
import { REPEAT_WINDOW_MS } from "../../holds/hold.ts";
import {
  evolvePauses,
  evolveRewind,
  NO_PAUSES,
  type Pauses,
} from "../../holds/pauses.ts";
import { evolveToken, type Token } from "../../team/tokens.ts";
import {
  isAbout,
  isHoldEvent,
  isPassEvent,
  type LedgerEvent,
} from "../events.ts";
import { grantKinds, grantOrigins, grants } from "./grants.ts";
import { tallies } from "./limits.ts";
import { inRedis, type View } from "./table.ts";

/** Every open hold, by its next deadline. */
export const OPEN_HOLDS = "open";
/** An agent's open holds: the pending by expiry, the approved at 0. */
export const holdsOf = (agent: string) => `agent:${agent}`;
/** The findings of a source's latest run, by age. */
export const findingsOf = (source: string) => `source:${source}`;
/** Findings deferred to a date, by that date. */
export const DEFERRED = "deferred";

export const holds: View<Hold> = {
  key: "desk:view:holds",
  moves: "needed",
  idOf: (event) => (isHoldEvent(event) ? event.hold : undefined),
  starts: isOpening,
  evolve(hold, event) {
    if (!isHoldEvent(event)) return hold;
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

/** A view in which an event sets one record outright. */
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

const isPassing = (event: LedgerEvent) => event.type === "call.passed";

/** The masked arguments of each hold and each pass. */
export const holdArgs: View<Args> = {
  ...lookup("args", (event) => {
    if (isPassing(event)) return [event.pass.id, event.args];
    return isOpening(event) ? [event.hold, event.args] : undefined;
  }),
  moves: "needed",
  starts: () => true,
};

export const passes: View<AllowedCall> = {
  key: "desk:view:passes",
  moves: "optional",
  idOf: (event) => (isPassEvent(event) ? idOfAllowedCall(event) : undefined),
  starts: isPassing,
  evolve: (pass, event) =>
    isPassEvent(event) ? evolveAllowedCall(pass, event) : pass,
};

/** The latest pass of each Idempotency-Key. */
export const passKeys = lookup(
  "pass-keys",
  (event) =>
    isPassing(event) && event.pass.key
      ? [event.pass.key, event.pass.id]
      : undefined,
  "optional",
);

/** The passes of each scope that a retry could still ask for, so that a block can end them all. */
export const repeatablePasses: View<Pick<AllowedCall, "id" | "at">[]> = {
  key: "desk:view:repeatable-passes",
  moves: "optional",
  idOf: (event) =>
    isPassing(event) && event.isRepeatable ? event.pass.scope : undefined,
  evolve(earlier = [], event) {
    if (!isPassing(event)) return earlier;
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

/** The hold of each queued job, by its agent and that runtime's execution id. */
export const executions = lookup(
  "executions",
  (event) => {
    if (!isOpening(event) || !event.opening.queue) return undefined;
    const { agent, queue } = event.opening;
    return [executionKey(agent, queue.executionId), event.hold];
  },
  "needed",
);

/** By a call's digest, the latest hold that would run it under another scope: a job on the queue, or a call edited into it. */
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

/** The latest yes that a hook handed over for each call, by the call's digest. */
export const handovers = lookup<Handover>(
  "handovers",
  (event) => {
    if (isRelease(event) && event.handsOver)
      return [event.handsOver, { id: event.hold }];
    if (isPassing(event) && event.handsOver)
      return [event.handsOver, { id: event.pass.id }];
    if (event.type !== "call.repeated" || !event.takenOver) return undefined;
    const { digest, key } = event.takenOver;
    return [digest, { id: event.id, takenBy: key }];
  },
  "optional",
);

/** The hold that each Idempotency-Key used, which need not be its scope's latest any more. */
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

export const tokens: View<Token> = {
  key: "desk:view:tokens",
  idOf: (event) => (isAbout("token", event) ? event.hash : undefined),
  evolve: (token, event) =>
    isAbout("token", event) ? evolveToken(token, event) : token,
};

/** The id of the one record that holds every pause. */
export const ALL_PAUSES = "all";

export const pauses: View<Pauses> = {
  key: "desk:view:pauses",
  idOf: (event) =>
    isAbout("pause", event) || isAbout("history", event)
      ? ALL_PAUSES
      : undefined,
  evolve(record = NO_PAUSES, event) {
    if (isAbout("history", event)) return evolveRewind(record, event);
    return isAbout("pause", event) ? evolvePauses(record, event) : record;
  },
};

export const findings: View<Finding> = {
  key: "desk:view:findings",
  moves: "needed",
  idOf: (event) => (isAbout("finding", event) ? event.finding : undefined),
  evolve: (finding, event) =>
    isAbout("finding", event) ? evolveFinding(finding, event) : finding,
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

/** The desk's own findings never move, so a fault can be raised whatever state the archive is in. */
export const faults = inRedis(findings);

export const VIEWS: View<unknown>[] = [
  holds,
  holdArgs,
  passes,
  passKeys,
  repeatablePasses,
  grants,
  grantKinds,
  grantOrigins,
  tallies,
  scopes,
  executions,
  twins,
  uses,
  handovers,
  sources,
  fileHashes,
  tokens,
  pauses,
  findings,
];
