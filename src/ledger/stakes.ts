import type { LedgerEvent } from "./events.ts";

/**
 * What is lost if Redis forgets what an answer rests on. A `release` could be given again, and a
 * `brake` would no longer stop anything, so neither is acknowledged on trust. The rest is `news`.
 */
export type Stake = "news" | "brake" | "release";

function stakeOfEvent(event: LedgerEvent): Stake {
  switch (event.type) {
    case "hold.used":
    case "call.passed":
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

const HIGHEST_FIRST: Stake[] = ["release", "brake", "news"];

export function highestStake(events: readonly LedgerEvent[], declared?: Stake) {
  const stakes = [declared, ...events.map(stakeOfEvent)];
  return HIGHEST_FIRST.find((stake) => stakes.includes(stake));
}
