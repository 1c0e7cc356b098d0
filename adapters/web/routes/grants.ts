import type { FastifyInstance } from "fastify";
import {
  listGrants,
  revokeGrant,
} from "../../../src/operations/oversight/grants.ts";
import { refusedPress } from "../errors.ts";
import { grantsPage } from "../pages/grants.ts";
import { type Site, sendPage } from "../site.ts";

export function grantRoutes(app: FastifyInstance, site: Site): void {
  const { context } = site;

  app.get("/grants", async (request, reply) => {
    const visit = await site.signedIn(request, reply);
    const all = await listGrants(context, visit.actor);
    return sendPage(reply, grantsPage(visit, all));
  });

  app.post<{ Params: { id: string } }>(
    "/grants/:id/revoke",
    async (request, reply) => {
      const visit = await site.signedIn(request, reply);
      try {
        await revokeGrant(context, visit.actor, request.params.id);
      } catch (error) {
        const { news, status } = refusedPress(error);
        const all = await listGrants(context, visit.actor);
        return sendPage(
          reply,
          grantsPage({ ...visit, address: "/grants" }, all, news),
          status,
        );
      }
      return site.goBack(reply, visit);
    },
  );
}
