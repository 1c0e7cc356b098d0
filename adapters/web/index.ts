import cookie from "@fastify/cookie";
import csrf from "@fastify/csrf-protection";
import formbody from "@fastify/formbody";
import helmet from "@fastify/helmet";
import type { FastifyInstance, FastifyRequest } from "fastify";
import type { Tail } from "../../src/ledger/tail.ts";
import type { Context } from "../../src/operations/context.ts";
import { ActivityLog } from "../../src/operations/oversight/activity.ts";
import { Refusal } from "../../src/refusal.ts";
import { addAssets } from "./assets.ts";
import { troubleHandler } from "./errors.ts";
import { liveRoute } from "./live.ts";
import { activityRoutes } from "./routes/activity.ts";
import { batchRoutes } from "./routes/batch.ts";
import { deskRoutes } from "./routes/desk.ts";
import { editRoutes } from "./routes/edit.ts";
import { grantRoutes } from "./routes/grants.ts";
import { holdRoutes } from "./routes/hold.ts";
import { insightRoutes } from "./routes/insights.ts";
import { pauseRoutes } from "./routes/pause.ts";
import { resumeRoutes } from "./routes/resume.ts";
import { signInRoutes } from "./routes/sign-in.ts";
import { wrongAddressRoute } from "./routes/wrong-address.ts";
import { Site } from "./site.ts";

const LARGEST_FORM = 64 * 1024;

/** Only our own files run, and nothing inline. */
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

/** Another port or a sibling domain can plant a CSRF cookie, but cannot make the browser lie here. */
async function refuseOtherOrigins({ method, headers }: FastifyRequest) {
  const site = headers["sec-fetch-site"] ?? "none";
  if (method !== "POST" || site === "same-origin" || site === "none") return;
  throw new Refusal(
    "forbidden",
    "That form came from another site, so nothing was done.",
  );
}

/** The web page, in a scope of its own: its cookies never reach the API, nor tokens the page. */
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
  // The secret stays in the browser's cookie, so any process can check a form that another drew.
  await app.register(csrf, {
    cookieKey: site.cookieName("csrf"),
    cookieOpts: site.cookieOptions,
  });
  app.addHook("onRequest", refuseOtherOrigins);
  app.addHook("preHandler", (request, reply, next) => {
    if (request.method === "POST") app.csrfProtection(request, reply, next);
    else next();
  });
  app.setErrorHandler(troubleHandler(site));

  addAssets(app);
  liveRoute(app, site, tail);
  const activity = new ActivityLog(context);
  activityRoutes(app, site, activity);
  pauseRoutes(app, site, activity);
  insightRoutes(app, site);
  wrongAddressRoute(app, site);
  signInRoutes(app, site);
  resumeRoutes(app, site);
  deskRoutes(app, site);
  holdRoutes(app, site);
  editRoutes(app, site);
  grantRoutes(app, site);
  batchRoutes(app, site);
}
