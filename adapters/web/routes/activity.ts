import type { FastifyInstance } from "fastify";
import { z } from "zod";
import type { ActivityLog } from "../../../src/operations/oversight/activity.ts";
import { activityPage } from "../pages/activity.ts";
import { type Site, sendPage } from "../site.ts";
import { optionalText } from "./router.ts";

/** A mistyped address shows every call rather than an error. */
const filter = z.object({
  agent: optionalText.transform((name) => name?.toLowerCase()).catch(undefined),
  verdict: z.enum(["allow", "ask", "block"]).optional().catch(undefined),
});

export function activityRoutes(
  app: FastifyInstance,
  site: Site,
  log: ActivityLog,
): void {
  app.get("/activity", async (request, reply) => {
    const visit = await site.signedIn(request, reply);
    const asked = filter.parse(request.query);
    const activity = await log.read(visit.actor, asked);
    return sendPage(reply, activityPage(visit, activity, asked));
  });
}
