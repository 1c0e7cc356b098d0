import { evolveGrant, type Grant } from "../../grants/grant.ts";
import { isAbout } from "../events.ts";
import type { View } from "./table.ts";

/** The grants whose end is not recorded, by when their time runs out. */
export const OPEN_GRANTS = "grants";

export const grants: View<Grant> = {
  key: "desk:view:grants",
  moves: "needed",
  idOf: (event) => (isAbout("grant", event) ? event.id : undefined),
  starts: (event) => event.type === "grant.made",
  evolve: (grant, event) =>
    isAbout("grant", event) ? evolveGrant(grant, event) : grant,
  indexes: (grant) => (grant.ended ? [] : [[OPEN_GRANTS, grant.until]]),
};

/** The ids of those same grants, by the kind of call that they cover. */
export const grantKinds: View<string[]> = {
  key: "desk:view:grant-kinds",
  idOf(event) {
    if (event.type === "grant.made") return event.grant.offer.kind;
    return event.type === "grant.ended" ? event.kind : undefined;
  },
  evolve(ids = [], event) {
    if (!isAbout("grant", event)) return ids;
    if (event.type === "grant.made") return [...ids, event.id];
    const left = ids.filter((id) => id !== event.id);
    return left.length > 0 ? left : undefined;
  },
};

/** The grants that were made from each call, by its digest, until their time runs out. */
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
