import { evolveGrant, type Grant } from "../../grants/grant.ts";
import { evolveUsage, type LimitUsage } from "../../grants/limit-usage.ts";
import { type EventAbout, isAbout } from "../events.ts";
import type { View } from "./table.ts";

/** The index of the grants whose end is not recorded yet, scored by their expiry. */
export const OPEN_GRANTS = "grants";

export const grants: View<Grant, EventAbout<"grant">> = {
  key: "desk:view:grants",
  moves: "needed",
  idOf: (event) => (isAbout("grant", event) ? event.id : undefined),
  creates: (event) => event.type === "grant.made",
  evolve: evolveGrant,
  indexes: (grant) => (grant.ended ? [] : [[OPEN_GRANTS, grant.until]]),
};

/** The ids of the open grants, by the kind of call that they cover. */
export const grantKinds: View<string[], EventAbout<"grant">> = {
  key: "desk:view:grant-kinds",
  idOf(event) {
    if (event.type === "grant.made") return event.grant.offer.kind;
    return event.type === "grant.ended" ? event.kind : undefined;
  },
  evolve(ids = [], event) {
    if (event.type === "grant.made") return [...ids, event.id];
    const left = ids.filter((id) => id !== event.id);
    return left.length > 0 ? left : undefined;
  },
};

/** Maps a call's digest to the unexpired grants that were made from its card. */
export const grantOrigins: View<Pick<Grant, "id" | "until">[]> = {
  key: "desk:view:grant-origins",
  moves: "optional",
  idOf: (event) =>
    event.type === "grant.made" ? event.grant.digest : undefined,
  evolve(made = [], event) {
    if (event.type !== "grant.made") return made;
    const { id, until } = event.grant;
    return [...made.filter((one) => one.until > event.at), { id, until }];
  },
};

/** The index of all usage records, scored by when their last call leaves the limit's window. */
export const LIMIT_USAGES = "tallies";

/** How much of each limit has been used. */
export const limitUsages: View<LimitUsage, EventAbout<"limit">> = {
  key: "desk:view:tallies",
  idOf: (event) => (isAbout("limit", event) ? event.tally : undefined),
  evolve: evolveUsage,
  indexes: ({ until }) => [[LIMIT_USAGES, until]],
};
