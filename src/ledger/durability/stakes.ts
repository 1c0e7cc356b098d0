// What the ledger does for a transaction follows from its events. No operation declares any of it.
import { OWN_SOURCE } from "../../findings/finding.ts";
import type { LedgerEvent } from "../events.ts";

/**
 * What is lost if Redis forgets what an answer rests on. A `release` could be given again, and a
 * `brake` would no longer stop anything, so neither is acknowledged on trust. The rest is `news`.
 */
export type Stake = "news" | "brake" | "release";

function stakeOfEvent(event: LedgerEvent): Stake {
  switch (event.type) {
    case "hold.used":
    case "hold.allowed":
    case "call.passed":
    case "call.repeated":
      return "release";
    case "hold.denied":
    case "hold.withdrawn":
    case "hold.cancelled":
    case "pause.began":
    case "token.revoked":
    case "history.rewound":
      return "brake";
    case "hold.reopened":
      return event.cause === "undo" ? "brake" : "news";
    case "grant.ended":
      return event.cause === "revoked" ? "brake" : "news";
    default:
      return "news";
  }
}

export function stakeOf(events: readonly LedgerEvent[]): Stake {
  const stakes = events.map(stakeOfEvent);
  if (stakes.includes("release")) return "release";
  return stakes.includes("brake") ? "brake" : "news";
}

/** The desk's own faults, what is in force whether or not there is room to record it, and a yes that needs no new ground. */
function isHousekeeping(event: LedgerEvent): boolean {
  switch (event.type) {
    case "policy.changed":
    case "team.changed":
    case "finding.left":
    case "finding.taken":
    case "hold.expired":
    case "hold.allowed":
    case "call.repeated":
      return true;
    case "finding.reported":
      return event.source === OWN_SOURCE;
    case "attempt.refused":
      // A denial that is sent again must hear that it counted, and not that Redis is full.
      return event.by.person !== undefined;
    default:
      return false;
  }
}

/** Whether the events are stored even when Redis is at `maxmemory`. */
export function passesWhenFull(events: readonly LedgerEvent[]): boolean {
  if (stakeOf(events) === "brake") return true;
  // A notice goes along with the fault that it tells of.
  const causes = events.filter(({ type }) => type !== "notice.due");
  if (causes.length === 0) return events.length === 0;
  return causes.every(isHousekeeping);
}

/** Names a count that many calls change at once. After a clash over it, they take turns. */
export function contestedBy(events: readonly LedgerEvent[]) {
  for (const event of events) {
    if (event.type === "limit.spent") return event.tally;
    if (event.type === "grant.used") return event.id;
  }
  return undefined;
}
