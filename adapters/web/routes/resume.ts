// Takes a signed-in browser from a public address, such as a card's link, to its private path:
//
//   /calls/ID  →  /resume/SESSION  →  /s/KEY/resume  →  /s/KEY/calls/ID
//
// Other ports of the host receive every cookie that a public address does, so no cookie can prove
// who may learn the private path. The desk therefore sends the second redirect only once, at sign-in.
// After that the browser repeats it from its cache, which is separate for each port. If the cache has
// lost it, `assets/address.js` finds the path in local storage.
import type { FastifyInstance, FastifyReply, FastifyRequest } from "fastify";
import {
  LINK_LIFE,
  SESSION_LIFE,
  takePrivatePath,
} from "../../../src/operations/access/sign-in.ts";
import { SECOND } from "../../../src/time/duration.ts";
import { signedOutPage } from "../pages/sign-in.ts";
import { localPath, withQuery } from "../paths.ts";
import { type Site, sendPage } from "../site.ts";

/** The address of one item, which a sign-in returns to. */
export const ITEM_PATH =
  /^\/(?:(?:calls|batches)\/\w{1,64}(?:\/edit)?|\?open=\w{1,64})$/;

/** True for a browser. Programs, and all requests under /v1, get the API's JSON. */
export function wantsPage({ method, url, headers }: FastifyRequest): boolean {
  const acceptsHtml = headers.accept?.includes("text/html") ?? false;
  return method === "GET" && acceptsHtml && !url.startsWith("/v1/");
}

const isResuming = ({ url }: FastifyRequest) => url.startsWith("/resume");

/** The page that the browser should end up on. */
function wantedPath(site: Site, request: FastifyRequest): string {
  return localPath.parse(
    isResuming(request) ? site.readCookie(request, "wanted") : request.url,
  );
}

/** Whether the request is for a page, from a browser that has signed in before. */
export function mayResume(site: Site, request: FastifyRequest): boolean {
  const isLocal = localPath.parse(request.url) === request.url;
  return (
    wantsPage(request) && isLocal && site.sessionIdOf(request) !== undefined
  );
}

function askToSignIn(site: Site, reply: FastifyReply, mayHaveSession = false) {
  const { request } = reply;
  const { pathname, searchParams } = new URL(
    wantedPath(site, request),
    "http://desk",
  );
  const open = pathname === "/" ? searchParams.get("open") : undefined;
  const path = withQuery(pathname, { open: open ?? undefined });
  if (ITEM_PATH.test(path) && !reply.hasHeader("refresh"))
    site.setCookie(reply, "next", path, LINK_LIFE);
  const visit = { ...site.publicVisit(), mayHaveSession };
  return sendPage(reply, signedOutPage(visit, request.method === "POST"), 401);
}

/** Answers a request that came without a session. */
export function resumeOrAskToSignIn(site: Site, reply: FastifyReply) {
  const { request } = reply;
  if (!mayResume(site, request) || isResuming(request))
    return askToSignIn(site, reply);
  const wanted = wantedPath(site, request);
  site.setCookie(reply, "wanted", wanted, LINK_LIFE);
  // A reload would bypass the cache for the redirect too, and the browser would then drop it.
  if (/max-age=0|no-cache/.test(request.headers["cache-control"] ?? ""))
    return retryResume(site, reply);
  // Tabs that open together share the cookie, so the path also goes in the fragment, which survives
  // redirects.
  const resume = `${site.base}/resume/${site.sessionIdOf(request)}#${wanted}`;
  return reply.header("cache-control", "no-store").redirect(resume, 303);
}

/**
 * A link from another site uses a separate cache. Without scripts, one refresh from this page finds
 * the right one.
 */
function retryResume(site: Site, reply: FastifyReply) {
  const wanted = wantedPath(site, reply.request);
  const again = withQuery(wanted, { again: 1 });
  if (again !== wanted) reply.header("refresh", `0; url=${site.base}${again}`);
  return askToSignIn(site, reply, true);
}

export function resumeRoutes(app: FastifyInstance, site: Site): void {
  app.get<{ Params: { id: string } }>("/resume/:id", async (request, reply) => {
    const { id } = request.params;
    const path = await takePrivatePath(site.context, id);
    if (!path) return retryResume(site, reply);
    // The id has now been used up, so it is safe for other ports to see it.
    site.setCookie(reply, "resume", id, SESSION_LIFE);
    return reply
      .header("cache-control", `private, max-age=${SESSION_LIFE / SECOND}`)
      .redirect(`${site.base}${path}/resume`, 302);
  });

  app.get("/resume", async (request, reply) => {
    await site.personOf(request);
    const wanted = withQuery(wantedPath(site, request), { again: undefined });
    return site.goTo(reply, wanted);
  });
}
