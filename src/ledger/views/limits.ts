import { evolveUsage, type LimitUsage } from "../../grants/limit-usage.ts";
import { isAbout } from "../events.ts";
import type { View } from "./table.ts";

/** The index of all usage records, scored by when their last call leaves the limit's window. */
export const TALLIES = "tallies";

/** How much of each limit has been used. */
export const tallies: View<LimitUsage> = {
  key: "desk:view:tallies",
  idOf: (event) => (isAbout("limit", event) ? event.tally : undefined),
  evolve: (tally, event) =>
    isAbout("limit", event) ? evolveUsage(tally, event) : tally,
  indexes: ({ until }) => [[TALLIES, until]],
};
