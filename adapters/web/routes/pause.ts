import type { FastifyInstance } from "fastify";
import { z } from "zod";
import { readFields } from "../../../src/input/fields.ts";
import { oneTypoFrom } from "../../../src/input/spelling.ts";
import {
  type ActivityLog,
  withActive,
} from "../../../src/operations/oversight/activity.ts";
import { pause, resume } from "../../../src/operations/oversight/pause.ts";
import { Refusal } from "../../../src/refusal.ts";
import { pausePage } from "../pages/pause.ts";
import { type Site, sendPage } from "../site.ts";
import { refusedPress } from "../trouble.ts";
import { typed } from "./typed.ts";

const brake = z.object({
  agent: typed.transform((name) => name?.toLowerCase()),
  connector: typed,
  for: typed,
  block: z.coerce.boolean().optional(),
});
const release = z.object({ pause: z.string().min(1) });

function noSuchAgent(agent: string, known: string[]): Refusal {
  const meant = oneTypoFrom(agent, known);
  const fix = meant ? `Did you mean ${meant}?` : "Choose one from the list.";
  return new Refusal(
    "invalid",
    `No agent is named ${agent}, so nothing was paused. ${fix}`,
  );
}

export function pauseRoutes(
  app: FastifyInstance,
  site: Site,
  log: ActivityLog,
): void {
  const { context } = site;

  app.post("/pause", async (request, reply) => {
    const visit = await site.signedIn(request, reply);
    const given = readFields(brake, request.body, "The form");
    const { agent } = given;
    const known = visit.viewer.agents;
    const allNames = async () => withActive(known, await log.read(visit.actor));
    try {
      // The brake waits for the log only when the name is known from nowhere else.
      if (agent && !known.includes(agent)) {
        const names = await allNames();
        if (!names.includes(agent)) throw noSuchAgent(agent, names);
      }
      await pause(context, visit.actor, given, { isPress: true });
    } catch (error) {
      const { news, status } = refusedPress(error);
      const again = pausePage(
        { ...visit, address: visit.here },
        await allNames(),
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
