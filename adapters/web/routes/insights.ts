import { z } from "zod";
import { listGrants } from "../../../src/operations/oversight/grants.ts";
import {
  readInsights,
  readSources,
} from "../../../src/operations/oversight/insights.ts";
import { readLimits } from "../../../src/operations/oversight/limits.ts";
import { insightsPage, PERIODS } from "../pages/insights/insights.ts";
import { withQuery } from "../paths.ts";
import type { PageRequest, Router } from "./router.ts";

/** A mistyped period shows the default one rather than an error. */
const period = z.object({
  days: z.coerce
    .number()
    .refine((days) => PERIODS.includes(days))
    .catch(30),
});

/**
 * The script reloads a page whenever the desk changes. These pages send it to `?live=1`, which skips
 * the slow reading of the ledger.
 */
export const withLiveAddress = (visit: PageRequest): PageRequest => ({
  ...visit,
  address: withQuery(visit.here, { live: 1 }),
});
const liveQuery = z.object({ live: z.literal("1") });
export const isLive = ({ query }: PageRequest) =>
  liveQuery.safeParse(query).success;

export function insightRoutes(router: Router): void {
  router.page("/insights", async (visit) => {
    const { context, actor } = visit;
    const { days } = period.parse(visit.query);
    const [insights, grants, limits, sources] = await Promise.all([
      isLive(visit) ? undefined : readInsights(context, actor, days),
      listGrants(context, actor),
      readLimits(context, actor),
      readSources(context, actor),
    ]);
    const overview = { days, insights, grants, limits, sources };
    return insightsPage(withLiveAddress(visit), overview);
  });
}
