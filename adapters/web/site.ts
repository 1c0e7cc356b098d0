import type { CookieSerializeOptions } from "@fastify/cookie";
import type { FastifyReply, FastifyRequest } from "fastify";
import { inForce } from "../../src/holds/pauses.ts";
import { asPerson } from "../../src/operations/access/identify.ts";
import { readPauses, readTeam } from "../../src/operations/access/in-force.ts";
import { actorOfSession } from "../../src/operations/access/sign-in.ts";
import type { Context } from "../../src/operations/context.ts";
import { deskOf } from "../../src/operations/desk/read.ts";
import { knownAgents } from "../../src/operations/oversight/activity.ts";
import { Refusal } from "../../src/refusal.ts";
import type { WebActor } from "../../src/team/actor.ts";
import { isManager } from "../../src/team/team.ts";
import type { Html } from "./html.ts";
import type { Viewer, Visit } from "./pages/elements.ts";
import { currentPath } from "./paths.ts";
import { privatePathOf } from "./private-path.ts";

/**
 * Other ports of the same host can read and set every cookie but `session`. `resume` holds the
 * session's id, `wanted` the page that the browser is being redirected to, and `next` the call that
 * someone opened before they signed in.
 */
type Cookie = "session" | "csrf" | "resume" | "wanted" | "next";

export class SignedOut extends Error {}

export interface SignedIn extends Visit {
  context: Context;
  actor: WebActor;
  viewer: Viewer;
  here: string;
}

/** The base path, the cookies and the sessions of the web pages. */
export class Site {
  readonly context: Context;
  readonly base: string;
  readonly isSecure: boolean;
  readonly cookieOptions: CookieSerializeOptions;

  constructor(context: Context) {
    const { pathname, protocol } = new URL(context.url);
    this.context = context;
    this.base = pathname.replace(/\/$/, "");
    this.isSecure = protocol === "https:";
    // A Strict cookie would not be sent with a link that is followed from chat.
    this.cookieOptions = {
      path: "/",
      httpOnly: true,
      sameSite: "lax",
      secure: this.isSecure,
    };
  }

  cookieName(cookie: Cookie): string {
    // Browsers accept a __Host- cookie only for the path "/".
    const prefix = cookie === "session" ? "__Secure-" : "__Host-";
    return `${this.isSecure ? prefix : ""}desk_${cookie}`;
  }

  readCookie(request: FastifyRequest, cookie: Cookie): string | undefined {
    return request.cookies[this.cookieName(cookie)];
  }

  setCookie(
    reply: FastifyReply,
    cookie: Cookie,
    value: string,
    lifeMs: number,
    path = "/",
  ) {
    const options = { ...this.cookieOptions, maxAge: lifeMs / 1000, path };
    reply.setCookie(this.cookieName(cookie), value, options);
  }

  clearCookie(reply: FastifyReply, cookie: Cookie, path = "/") {
    reply.clearCookie(this.cookieName(cookie), { ...this.cookieOptions, path });
  }

  /** The id of the session that this browser claims to have. It is not proof of a sign-in. */
  sessionIdOf(request: FastifyRequest): string | undefined {
    return this.readCookie(request, "resume")?.match(/^\w{1,64}$/)?.[0];
  }

  /** The prefix of the links and redirects in the response to this request. */
  baseOf(request: FastifyRequest): string {
    return this.base + privatePathOf(request);
  }

  /** For a page that has no forms, and must not reveal a private path. */
  publicVisit(): Visit {
    return { base: this.base, csrf: "", now: this.context.now() };
  }

  visit(reply: FastifyReply): Visit {
    return {
      base: this.baseOf(reply.request),
      csrf: reply.generateCsrf(),
      now: this.context.now(),
    };
  }

  /**
   * Checks the person on every request, so that revoking their token or removing them ends the
   * session at once.
   */
  async personOf(request: FastifyRequest) {
    const { context } = this;
    const secret = this.readCookie(request, "session");
    const actor = secret && (await actorOfSession(context, secret));
    if (!actor) throw new SignedOut();
    const { person: name } = await asPerson(context, actor).catch((error) => {
      const isGone = error instanceof Refusal && error.code !== "unavailable";
      throw isGone ? new SignedOut() : error;
    });
    return { actor, name };
  }

  async signedIn(
    request: FastifyRequest,
    reply: FastifyReply,
  ): Promise<SignedIn> {
    const { context } = this;
    const { actor, name } = await this.personOf(request);
    const team = await readTeam(context);
    const { timezone = "UTC", cover, away } = team.people.get(name) ?? {};
    const manages = isManager(team, name);
    const desk = await deskOf(context, name, { limit: 1, batches: true });
    return {
      ...this.visit(reply),
      context,
      actor,
      viewer: {
        name,
        timezone,
        cover,
        away,
        isManager: manages,
        waiting: desk.total,
        agents: manages ? await knownAgents(context) : [],
      },
      here: currentPath(request),
      path: request.url.split("?")[0],
      pauses: inForce(await readPauses(context.ledger), context.now()),
      followsPress:
        request.method === "POST" ||
        /[?&](answered|pressed)=/.test(request.url),
    };
  }

  /** Redirects after a form, so that a reload does not submit it again. */
  goTo(reply: FastifyReply, path: string) {
    return reply.redirect(this.baseOf(reply.request) + path, 303);
  }
}

export function sendPage(reply: FastifyReply, page: Html, status = 200) {
  return reply
    .code(status)
    .header("cache-control", "no-store")
    .type("text/html; charset=utf-8")
    .send(page.markup);
}
