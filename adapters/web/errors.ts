import type { FastifyError, FastifyReply, FastifyRequest } from "fastify";
import { RepeatedPress } from "../../src/holds/votes.ts";
import { Refusal, type RefusalCode } from "../../src/refusal.ts";
import { visible } from "../../src/text/visible.ts";
import { HTTP_STATUS } from "../http/problems.ts";
import { notice, withCommands } from "./pages/frame.ts";
import { troublePage } from "./pages/sign-in.ts";
import { resumeOrAskToSignIn } from "./routes/resume.ts";
import { SignedOut, type Site, sendPage } from "./site.ts";

const TITLES: Partial<Record<RefusalCode, string>> = {
  unauthenticated: "Not signed in",
  forbidden: "Not allowed",
  not_found: "Not found",
  unavailable: "The desk cannot be reached",
};

/** A message begins with the flag or the key at fault, which a form has as a label. */
function inFormWords(message: string): string {
  return message.replace(
    /^(?:--)?(for|until)\b/,
    (_flag, name: string) => `“${name === "for" ? "For" : "Until"}”`,
  );
}

/** A refused press, to be shown on the page where it was made. Any other error goes on its way. */
export function refusedPress(error: unknown) {
  if (!(error instanceof Refusal) || error.code === "unavailable") throw error;
  if (error instanceof RepeatedPress)
    return { news: notice("good", visible(error.message)), status: 200 };
  const news = notice("bad", withCommands(visible(inFormWords(error.message))));
  return { news, status: HTTP_STATUS[error.code] };
}

function explain(
  error: FastifyError,
): [status: number, title: string, words: string] {
  if (error instanceof Refusal) {
    const { code, message } = error as Refusal;
    return [
      HTTP_STATUS[code],
      TITLES[code] ?? "Nothing was done",
      visible(message),
    ];
  }
  if (error.code?.startsWith("FST_CSRF")) {
    return [
      403,
      "Nothing was done",
      "That page was out of date, or cookies are off. Open it again.",
    ];
  }
  if (error.statusCode && error.statusCode < 500) {
    return [
      error.statusCode,
      "Nothing was done",
      `That form could not be read: ${error.message}.`,
    ];
  }
  return [
    500,
    "Something went wrong",
    "Decision Desk failed. Its log has the cause.",
  ];
}

export function troubleHandler(site: Site) {
  return async (
    error: FastifyError,
    request: FastifyRequest,
    reply: FastifyReply,
  ) => {
    if (error instanceof SignedOut) return resumeOrAskToSignIn(site, reply);
    const visit = { base: site.base, csrf: "", now: site.context.now() };
    const [status, title, words] = explain(error);
    if (status === 500) {
      site.context.log.error(
        { err: error, route: request.routeOptions.url },
        "a page failed",
      );
    }
    // With its frame, the page still has the tabs and shows a pause.
    const framed =
      status < 500 &&
      (await site.signedIn(request, reply).catch(() => undefined));
    return sendPage(reply, troublePage(framed || visit, title, words), status);
  };
}
