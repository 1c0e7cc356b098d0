import { evolveUsage, type LimitUsage } from "../../grants/limit-usage.ts";
import { isAbout } from "../events.ts";
import type { View } from "./table.ts";

/** Every tally, by when its last spend leaves the window. */
export const TALLIES = "tallies";

export const tallies: View<LimitUsage> = {
  key: "desk:view:tallies",
  idOf: (event) => (isAbout("limit", event) ? event.tally : undefined),
  evolve: (tally, event) =>
    isAbout("limit", event) ? evolveUsage(tally, event) : tally,
  indexes: ({ until }) => [[TALLIES, until]],
};
