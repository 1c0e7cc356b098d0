import type { FastifyInstance } from "fastify";
import { troublePage } from "../pages/sign-in.ts";
import { SignedOut, type Site, sendPage } from "../site.ts";
import { mayResume, wantsPage } from "./resume.ts";

const WITH_LAST_SLASH = /^((?:\/[\w.-]+)+)\/+(\?.*)?$/;

export function wrongAddressRoute(app: FastifyInstance, site: Site): void {
  app.get("/*", async (request, reply) => {
    const [, path, query = ""] = WITH_LAST_SLASH.exec(request.url) ?? [];
    if (path && !path.startsWith("/v1")) return site.goTo(reply, path + query);
    if (!wantsPage(request)) return reply.callNotFound();
    const visit = await site.signedIn(request, reply).catch((error) => {
      if (error instanceof SignedOut && !mayResume(site, request))
        return site.visit(reply);
      throw error;
    });
    const words = "There is no page at this address. Check the link.";
    return sendPage(reply, troublePage(visit, "Not found", words), 404);
  });
}
