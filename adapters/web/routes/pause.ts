import type { FastifyInstance } from "fastify";
import { z } from "zod";
import { readFields } from "../../../src/input/fields.ts";
import {
  type ActivityLog,
  withActive,
} from "../../../src/operations/oversight/activity.ts";
import { pause, resume } from "../../../src/operations/oversight/pause.ts";
import { refusedPress } from "../errors.ts";
import { pausePage } from "../pages/pause.ts";
import { type Site, sendPage } from "../site.ts";
import { typed } from "./typed.ts";

const brake = z.object({
  agent: typed.transform((name) => name?.toLowerCase()),
  connector: typed,
  for: typed,
  block: z.coerce.boolean().optional(),
  unseen: z.coerce.boolean().optional(),
});
const release = z.object({ pause: z.string().min(1) });

export function pauseRoutes(
  app: FastifyInstance,
  site: Site,
  log: ActivityLog,
): void {
  const { context } = site;

  app.post("/pause", async (request, reply) => {
    const visit = await site.signedIn(request, reply);
    const given = readFields(brake, request.body, "The form");
    try {
      await pause(context, visit.actor, given, { isPress: true });
    } catch (error) {
      const { news, status } = refusedPress(error);
      const again = pausePage(
        { ...visit, address: visit.here },
        withActive(visit.viewer.agents, await log.read(visit.actor)),
        given,
        news,
      );
      return sendPage(reply, again, status);
    }
    return site.goBack(reply, visit);
  });

  app.post("/resume", async (request, reply) => {
    const visit = await site.signedIn(request, reply);
    const id = readFields(release, request.body, "The form").pause;
    await resume(context, visit.actor, { id });
    return site.goBack(reply, visit);
  });
}
