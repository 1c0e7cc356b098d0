// Takes a signed-in browser from a public address, such as a card's link, to its private path:
//
//   /calls/ID  →  /resume/SESSION  →  /s/KEY/resume  →  /s/KEY/calls/ID
//
// Whatever a request to a public address carries, another port has received too. So the desk gives
// the second redirect only once, at sign-in, and the browser repeats it from its cache, which is
// kept for each port. Where the cache fails, `assets/address.js` has the path in local storage.
import type { FastifyInstance, FastifyReply, FastifyRequest } from "fastify";
import {
  LINK_LIFE,
  SESSION_LIFE,
  takePrivatePath,
} from "../../../src/operations/access/sign-in.ts";
import { SECOND } from "../../../src/time/duration.ts";
import { localPath, withQuery } from "../here.ts";
import { signedOutPage } from "../pages/sign-in.ts";
import { type Site, sendPage } from "../site.ts";

export const HOLD_PATH = /^\/(calls|batches)\/\w{1,64}$/;

/** A person in a browser. Programs, and anyone under /v1, get the API's JSON. */
export function wantsPage({ method, url, headers }: FastifyRequest): boolean {
  const acceptsHtml = headers.accept?.includes("text/html") ?? false;
  return method === "GET" && acceptsHtml && !url.startsWith("/v1/");
}

const isResuming = ({ url }: FastifyRequest) => url.startsWith("/resume");

/** The page that the browser is on its way to. */
function wantedBy(site: Site, request: FastifyRequest): string {
  return localPath.parse(
    isResuming(request) ? site.readCookie(request, "wanted") : request.url,
  );
}

/** Whether it opens a page in a browser that has signed in. */
export function mayResume(site: Site, request: FastifyRequest): boolean {
  const isOwnPath = localPath.parse(request.url) === request.url;
  return (
    wantsPage(request) && isOwnPath && site.sessionIdOf(request) !== undefined
  );
}

/** `isLost` has the page's script look for the private path. */
function askToSignIn(site: Site, reply: FastifyReply, isLost = false) {
  const { request } = reply;
  const [path = ""] = wantedBy(site, request).split("?");
  if (HOLD_PATH.test(path) && !reply.hasHeader("refresh"))
    site.setCookie(reply, "next", path, LINK_LIFE);
  const visit = { base: site.base, csrf: "", now: site.context.now(), isLost };
  return sendPage(reply, signedOutPage(visit, request.method === "POST"), 401);
}

/** Answers a request that came without a session. */
export function resumeOrAskToSignIn(site: Site, reply: FastifyReply) {
  const { request } = reply;
  if (!mayResume(site, request) || isResuming(request))
    return askToSignIn(site, reply);
  const wanted = wantedBy(site, request);
  site.setCookie(reply, "wanted", wanted, LINK_LIFE);
  // A reload would ask the desk for the cached redirect too, and so lose it.
  if (/max-age=0|no-cache/.test(request.headers["cache-control"] ?? ""))
    return sendLostPage(site, reply);
  // Tabs that open together share the cookie. The fragment survives redirects, and is each tab's own.
  const resume = `${site.base}/resume/${site.sessionIdOf(request)}#${wanted}`;
  return reply.header("cache-control", "no-store").redirect(resume, 303);
}

/** A link from another site has a cache of its own. With scripts off, one more try from here finds ours. */
function sendLostPage(site: Site, reply: FastifyReply) {
  const wanted = wantedBy(site, reply.request);
  const again = withQuery(wanted, { again: 1 });
  if (again !== wanted) reply.header("refresh", `0; url=${site.base}${again}`);
  return askToSignIn(site, reply, true);
}

export function resumeRoutes(app: FastifyInstance, site: Site): void {
  app.get<{ Params: { id: string } }>("/resume/:id", async (request, reply) => {
    const { id } = request.params;
    const path = await takePrivatePath(site.context, id);
    if (!path) return sendLostPage(site, reply);
    // Only now may other ports learn the id, since it leads nowhere any more.
    site.setCookie(reply, "resume", id, SESSION_LIFE);
    return reply
      .header("cache-control", `private, max-age=${SESSION_LIFE / SECOND}`)
      .redirect(`${site.base}${path}/resume`, 302);
  });

  app.get("/resume", async (request, reply) => {
    await site.personOf(request);
    const wanted = withQuery(wantedBy(site, request), { again: undefined });
    return site.goTo(reply, wanted);
  });
}
