import cookie from "@fastify/cookie";
import csrf from "@fastify/csrf-protection";
import formbody from "@fastify/formbody";
import helmet from "@fastify/helmet";
import type { FastifyInstance, FastifyRequest } from "fastify";
import type { Tail } from "../../src/ledger/tail.ts";
import type { Context } from "../../src/operations/context.ts";
import { Refusal } from "../../src/refusal.ts";
import { addAssets } from "./assets.ts";
import { addErrorPages } from "./errors.ts";
import { liveRoute } from "./live.ts";
import { answerRoutes } from "./routes/answers.ts";
import { auditRoutes } from "./routes/audit.ts";
import { deskRoutes } from "./routes/desk.ts";
import { editRoutes } from "./routes/edit.ts";
import { insightRoutes } from "./routes/insights.ts";
import { oversightRoutes } from "./routes/oversight.ts";
import { resumeRoutes } from "./routes/resume.ts";
import { createRouter } from "./routes/router.ts";
import { signInRoutes } from "./routes/sign-in.ts";
import { Site } from "./site.ts";

const LARGEST_FORM = 64 * 1024;

/** Pages load only the desk's own files, and run nothing inline. */
const CONTENT_POLICY = {
  defaultSrc: ["'none'"],
  scriptSrc: ["'self'"],
  connectSrc: ["'self'"],
  styleSrc: ["'self'"],
  imgSrc: ["'self'"],
  formAction: ["'self'"],
  frameAncestors: ["'none'"],
  baseUri: ["'none'"],
};

/** Another port or a sibling domain can plant a CSRF cookie, but it cannot forge this header. */
async function refuseOtherOrigins({ method, headers }: FastifyRequest) {
  const site = headers["sec-fetch-site"] ?? "none";
  if (method !== "POST" || site === "same-origin" || site === "none") return;
  throw new Refusal(
    "forbidden",
    "That form came from another site, so nothing was done.",
  );
}

/** A Fastify scope of its own, so that session cookies never work on the API, and tokens never work here. */
export async function webPages(
  app: FastifyInstance,
  context: Context,
  tail: Tail,
): Promise<void> {
  const site = new Site(context);
  app.addHook("onRoute", (route) => {
    route.schema = { ...route.schema, hide: true };
  });
  await app.register(helmet, {
    contentSecurityPolicy: { useDefaults: false, directives: CONTENT_POLICY },
    frameguard: { action: "deny" },
    hsts: site.isSecure && { includeSubDomains: false },
  });
  await app.register(cookie);
  await app.register(formbody, { bodyLimit: LARGEST_FORM });
  // The CSRF secret is in the browser's cookie, so any process can check a form that another one
  // rendered.
  await app.register(csrf, {
    cookieKey: site.cookieName("csrf"),
    cookieOpts: site.cookieOptions,
  });
  app.addHook("onRequest", refuseOtherOrigins);
  app.addHook("preHandler", (request, reply, next) => {
    if (request.method === "POST") app.csrfProtection(request, reply, next);
    else next();
  });

  addErrorPages(app, site);
  addAssets(app);
  liveRoute(app, site, tail);
  signInRoutes(app, site);
  resumeRoutes(app, site);
  const router = createRouter(app, site);
  deskRoutes(router);
  answerRoutes(router);
  editRoutes(router);
  oversightRoutes(router, context);
  insightRoutes(router);
  auditRoutes(router);
}
