// The pages for errors and for unknown addresses.
import type { FastifyError, FastifyInstance } from "fastify";
import { Refusal, type RefusalCode } from "../../src/refusal.ts";
import { visible } from "../../src/text/visible.ts";
import { HTTP_STATUS } from "../http/problems.ts";
import { html } from "./html.ts";
import { linkButton, type Visit, withCommands } from "./pages/elements.ts";
import { messagePage } from "./pages/frame.ts";
import { mayResume, resumeOrAskToSignIn, wantsPage } from "./routes/resume.ts";
import { SignedOut, type Site, sendPage } from "./site.ts";

const WITH_TRAILING_SLASH = /^((?:\/[\w.-]+)+)\/+(\?.*)?$/;
const NOTHING_DONE = "Nothing was done";
const TITLES: Partial<Record<RefusalCode, string>> = {
  unauthenticated: "Not signed in",
  forbidden: "Not allowed",
  not_found: "Not found",
  unavailable: "The desk cannot be reached",
};

function errorPage(visit: Visit, title: string, message: string) {
  return messagePage(visit, title, [
    html`<p role="alert">${withCommands(message)}</p>`,
    linkButton(visit, "/", "Go to your desk"),
  ]);
}

function explain(
  error: FastifyError,
): [status: number, title: string, message: string] {
  if (error instanceof Refusal) {
    const { code, message } = error as Refusal;
    return [HTTP_STATUS[code], TITLES[code] ?? NOTHING_DONE, visible(message)];
  }
  const { code, statusCode = 500, message } = error;
  if (code?.startsWith("FST_CSRF")) {
    const why = "That page was out of date, or cookies are off. Open it again.";
    return [403, NOTHING_DONE, why];
  }
  if (statusCode < 500)
    return [
      statusCode,
      NOTHING_DONE,
      `That form could not be read: ${message}.`,
    ];
  const where = "Decision Desk failed. Its log has the cause.";
  return [500, "Something went wrong", where];
}

export function addErrorPages(app: FastifyInstance, site: Site): void {
  app.setErrorHandler(async (error: FastifyError, request, reply) => {
    if (error instanceof SignedOut) return resumeOrAskToSignIn(site, reply);
    const [status, title, message] = explain(error);
    if (status === 500) {
      const route = request.routeOptions.url;
      site.context.log.error({ err: error, route }, "a page failed");
    }
    // Where possible the page keeps its tabs and the banner of a pause.
    const signedIn =
      status < 500 && (await site.signedIn(request, reply).catch(() => {}));
    const visit = signedIn || site.publicVisit();
    return sendPage(reply, errorPage(visit, title, message), status);
  });

  app.get("/*", async (request, reply) => {
    const [, path, query = ""] = WITH_TRAILING_SLASH.exec(request.url) ?? [];
    if (path && !path.startsWith("/v1")) return site.goTo(reply, path + query);
    if (!wantsPage(request)) return reply.callNotFound();
    const visit = await site.signedIn(request, reply).catch((error) => {
      if (error instanceof SignedOut && !mayResume(site, request))
        return site.visit(reply);
      throw error;
    });
    const message = "There is no page at this address. Check the link.";
    return sendPage(reply, errorPage(visit, "Not found", message), 404);
  });
}
