import type { FastifyInstance, FastifyRequest } from "fastify";
import { troublePage } from "../pages/sign-in.ts";
import { SignedOut, type Site, sendPage } from "../site.ts";

const WITH_LAST_SLASH = /^((?:\/[\w.-]+)+)\/+(\?.*)?$/;

/** A person in a browser. Programs, and anyone under /v1, get the API's JSON. */
export function wantsPage({ method, url, headers }: FastifyRequest): boolean {
  const acceptsHtml = headers.accept?.includes("text/html") ?? false;
  return method === "GET" && acceptsHtml && !url.startsWith("/v1/");
}

export function wrongAddressRoute(app: FastifyInstance, site: Site): void {
  app.get("/*", async (request, reply) => {
    const [, path, query = ""] = WITH_LAST_SLASH.exec(request.url) ?? [];
    if (path && !path.startsWith("/v1")) return site.goTo(reply, path + query);
    if (!wantsPage(request)) return reply.callNotFound();
    const visit = await site.signedIn(request, reply).catch((error) => {
      if (error instanceof SignedOut) return site.visit(reply);
      throw error;
    });
    const words = "There is no page at this address. Check the link.";
    return sendPage(reply, troublePage(visit, "Not found", words), 404);
  });
}
