import type { FastifyInstance, FastifyRequest } from "fastify";
import { z } from "zod";
import { readFields } from "../../../src/input/fields.ts";
import {
  keepPrivatePath,
  LINK_LIFE,
  SECOND_CLICK,
  SESSION_LIFE,
  sessionIdOf,
  signIn,
  signOut,
} from "../../../src/operations/access/sign-in.ts";
import { signInPage } from "../pages/sign-in.ts";
import { newPrivatePath, privatePathOf } from "../private-path.ts";
import { SignedOut, type Site, sendPage } from "../site.ts";
import { ITEM_PATH } from "./resume.ts";

const loginFields = z.object({ code: z.string().min(1).max(200) });

/**
 * Only browsers need a private path: other clients have no redirect cache, and no page can send
 * them to another port.
 */
function isBrowser({ headers }: FastifyRequest): boolean {
  const agent = headers["user-agent"] ?? "";
  return "sec-fetch-dest" in headers || agent.startsWith("Mozilla/");
}

/** The id of the session whose secret came with the request. */
function provenSessionId(site: Site, request: FastifyRequest) {
  const secret = site.readCookie(request, "session");
  return secret ? sessionIdOf(secret) : undefined;
}

export function signInRoutes(app: FastifyInstance, site: Site): void {
  app.get("/login", async (request, reply) => {
    const code = loginFields.safeParse(request.query).data?.code;
    if (!code) throw new SignedOut();
    return sendPage(reply, signInPage(site.visit(reply), code));
  });

  app.post("/login", async (request, reply) => {
    const { code } = readFields(loginFields, request.body, "The form");
    const browser = site.readCookie(request, "csrf");
    const secret = await signIn(site.context, code, browser);
    const replaced =
      site.sessionIdOf(request) ?? provenSessionId(site, request);
    if (replaced) await signOut(site.context, replaced);
    const next = site.readCookie(request, "next") ?? "";
    if (next) site.setCookie(reply, "next", next, SECOND_CLICK);
    const wanted = ITEM_PATH.test(next) ? next : "/";
    if (!isBrowser(request)) {
      site.setCookie(reply, "session", secret, SESSION_LIFE);
      return site.goTo(reply, wanted);
    }
    const [id, path] = [sessionIdOf(secret), newPrivatePath()];
    await keepPrivatePath(site.context, id, path);
    site.setCookie(reply, "session", secret, SESSION_LIFE, site.base + path);
    site.setCookie(reply, "wanted", wanted, LINK_LIFE);
    return reply.redirect(`${site.base}/resume/${id}`, 303);
  });

  app.post("/logout", async (request, reply) => {
    const id = provenSessionId(site, request);
    if (id) await signOut(site.context, id);
    if (id === site.sessionIdOf(request)) site.clearCookie(reply, "resume");
    const path = privatePathOf(request) ? site.baseOf(request) : "/";
    site.clearCookie(reply, "session", path);
    return reply.redirect(`${site.base}/`, 303);
  });
}
