// How carefully a transaction is stored follows from its events, so no operation has to say.
import { OWN_SOURCE } from "../../findings/finding.ts";
import type { LedgerEvent } from "../events.ts";

/**
 * - "release" lets a call run. If Redis forgot it, the call could run again.
 * - "stop" keeps calls from running: a denial, undo, cancel, pause, revocation or the end of a cover. If Redis forgot
 *   it, they could run after all.
 * - "routine" is everything else. Unlike the other two, it succeeds even if no replica confirms it.
 */
export type DurabilityLevel = "release" | "stop" | "routine";

function levelOfEvent(event: LedgerEvent): DurabilityLevel {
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
    case "person.back":
    case "history.rewound":
      return "stop";
    case "hold.reopened":
      return event.cause === "undo" ? "stop" : "routine";
    case "grant.ended":
      return event.cause === "revoked" ? "stop" : "routine";
    default:
      return "routine";
  }
}

export function levelOf(events: readonly LedgerEvent[]): DurabilityLevel {
  const levels = events.map(levelOfEvent);
  if (levels.includes("release")) return "release";
  return levels.includes("stop") ? "stop" : "routine";
}

function isNeededWhenFull(event: LedgerEvent): boolean {
  switch (event.type) {
    // These record what is true whether or not there is room to store it.
    case "policy.changed":
    case "team.changed":
    case "hold.expired":
    case "hold.overtaken":
    case "hold.heard":
    // These give a yes that the policy or an earlier release already covers.
    case "hold.allowed":
    case "call.repeated":
    // These and the next keep the desk's own faults up to date, such as that Redis is full.
    case "finding.left":
    case "finding.taken":
      return true;
    case "finding.reported":
      return event.source === OWN_SOURCE;
    case "attempt.refused":
      // Someone who denies twice must hear that the first denial counted, and not that Redis is full.
      return event.by.person !== undefined;
    default:
      return false;
  }
}

/** Whether a transaction with these events is stored even when Redis is at `maxmemory`. */
export function isStoredWhenFull(events: readonly LedgerEvent[]): boolean {
  // With no events, it writes only side tables, such as where a card was posted.
  if (events.length === 0 || levelOf(events) === "stop") return true;
  // A notice is stored only along with the event that it is about.
  const others = events.filter(({ type }) => type !== "notice.due");
  return others.length > 0 && others.every(isNeededWhenFull);
}
