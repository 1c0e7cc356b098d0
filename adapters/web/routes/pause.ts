import type { FastifyInstance } from "fastify";
import { z } from "zod";
import { readFields } from "../../../src/input/fields.ts";
import { pause, resume } from "../../../src/operations/oversight/pause.ts";
import { pausePage } from "../pages/pause.ts";
import { type Site, sendPage } from "../site.ts";
import { refusedPress } from "../trouble.ts";
import { typed } from "./typed.ts";

const brake = z.object({
  agent: typed,
  connector: typed,
  for: typed,
  block: z.coerce.boolean().optional(),
});
const release = z.object({ pause: z.string().min(1) });

export function pauseRoutes(app: FastifyInstance, site: Site): void {
  const { context } = site;

  app.post("/pause", async (request, reply) => {
    const visit = await site.signedIn(request, reply);
    const given = readFields(brake, request.body, "The form");
    try {
      await pause(context, visit.actor, given);
    } catch (error) {
      const { news, status } = refusedPress(error);
      const sent = z.record(z.string(), z.string()).catch({});
      const page = pausePage(visit, news, sent.parse(request.body));
      return sendPage(reply, page, status);
    }
    return site.goTo(reply, "/?pressed=1");
  });

  app.post("/resume", async (request, reply) => {
    const { actor } = await site.signedIn(request, reply);
    const { pause: id } = readFields(release, request.body, "The form");
    await resume(context, actor, { id });
    return site.goTo(reply, "/?pressed=1");
  });
}
