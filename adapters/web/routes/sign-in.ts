import type { FastifyInstance } from "fastify";
import { z } from "zod";
import { readFields } from "../../../src/input/fields.ts";
import {
  SECOND_CLICK,
  SESSION_LIFE,
  signIn,
  signOut,
} from "../../../src/operations/access/sign-in.ts";
import { signInPage } from "../pages/sign-in.ts";
import { SignedOut, type Site, sendPage } from "../site.ts";
import { HOLD_PATH } from "../trouble.ts";

const link = z.object({ code: z.string().min(1).max(200) });

export function signInRoutes(app: FastifyInstance, site: Site): void {
  app.get("/login", async (request, reply) => {
    const code = link.safeParse(request.query).data?.code;
    if (!code) throw new SignedOut();
    return sendPage(reply, signInPage(site.visit(reply), code));
  });

  app.post("/login", async (request, reply) => {
    const { code } = readFields(link, request.body, "The form");
    const browser = site.readCookie(request, "csrf");
    const secret = await signIn(site.context, code, browser);
    const replaced = site.readCookie(request, "session");
    if (replaced) await signOut(site.context, replaced);
    site.setCookie(reply, "session", secret, SESSION_LIFE);
    const next = site.readCookie(request, "next") ?? "";
    if (next) site.setCookie(reply, "next", next, SECOND_CLICK);
    return site.goTo(reply, HOLD_PATH.test(next) ? next : "/");
  });

  app.post("/logout", async (request, reply) => {
    const secret = site.readCookie(request, "session");
    if (secret) await signOut(site.context, secret);
    site.clearCookie(reply, "session");
    return site.goTo(reply, "/");
  });
}
