import type { CookieSerializeOptions } from "@fastify/cookie";
import type { FastifyReply, FastifyRequest } from "fastify";
import { inForce } from "../../src/holds/pauses.ts";
import { asPerson } from "../../src/operations/access/identify.ts";
import { readPauses } from "../../src/operations/access/in-force.ts";
import { actorOfSession } from "../../src/operations/access/sign-in.ts";
import type { Context } from "../../src/operations/context.ts";
import { deskOf } from "../../src/operations/desk/read.ts";
import { knownAgents } from "../../src/operations/oversight/activity.ts";
import { Refusal } from "../../src/refusal.ts";
import type { WebActor } from "../../src/team/actor.ts";
import { isManager } from "../../src/team/team.ts";
import { currentPath, withQuery } from "./here.ts";
import type { Html } from "./html.ts";
import type { Viewer, Visit } from "./pages/frame.ts";
import { pauseBanner } from "./pages/pause.ts";
import { privatePathOf } from "./private-path.ts";

/**
 * Other ports of the host get, and can set, all but `session`. `resume` is the session's id, `wanted`
 * the page that a browser is resuming to, and `next` the call that someone opened before signing in.
 */
type Cookie = "session" | "csrf" | "resume" | "wanted" | "next";

export class SignedOut extends Error {}

export interface SignedIn extends Visit {
  actor: WebActor;
  viewer: Viewer;
  here: string;
}

/** Where the pages are served, and who is looking at them. */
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
    // Lax, since a Strict cookie is not sent with a link followed from chat.
    this.cookieOptions = {
      path: "/",
      httpOnly: true,
      sameSite: "lax",
      secure: this.isSecure,
    };
  }

  cookieName(cookie: Cookie): string {
    // Browsers take a __Host- cookie only for the path "/".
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
    const maxAge = lifeMs / 1000;
    reply.setCookie(this.cookieName(cookie), value, {
      ...this.cookieOptions,
      maxAge,
      path,
    });
  }

  clearCookie(reply: FastifyReply, cookie: Cookie, path = "/") {
    reply.clearCookie(this.cookieName(cookie), { ...this.cookieOptions, path });
  }

  /** The session that this browser says it has. That proves nothing. */
  sessionIdOf(request: FastifyRequest): string | undefined {
    return this.readCookie(request, "resume")?.match(/^\w{1,64}$/)?.[0];
  }

  /** What the links and redirects of an answer to this request begin with. */
  baseOf(request: FastifyRequest): string {
    return this.base + privatePathOf(request);
  }

  visit(reply: FastifyReply): Visit {
    return {
      base: this.baseOf(reply.request),
      csrf: reply.generateCsrf(),
      now: this.context.now(),
    };
  }

  /** Looks the person up afresh, so a revoked token or a removal ends their session at once. */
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
    const { total: waiting } = await deskOf(context, name, {
      limit: 1,
      batches: true,
    });
    const { team } = context.config;
    const timezone = team.people.get(name)?.timezone ?? "UTC";
    const manages = isManager(team, name);
    const viewer = {
      name,
      timezone,
      isManager: manages,
      waiting,
      agents: manages ? await knownAgents(context) : [],
    };
    const pauses = inForce(await readPauses(context.ledger), context.now());
    const isSettling =
      request.method === "POST" || /[?&](answered|pressed)=/.test(request.url);
    const [path] = request.url.split("?");
    const here = currentPath(request);
    const visit = {
      ...this.visit(reply),
      actor,
      viewer,
      here,
      pauses,
      isSettling,
      path,
    };
    return { ...visit, banner: pauseBanner(visit) };
  }

  /** After a form, so that reloading the page does not send it again. `?pressed=1` guards against a double tap. */
  goTo(reply: FastifyReply, path: string) {
    return reply.redirect(this.baseOf(reply.request) + path, 303);
  }

  /** After a form that stands on several pages. */
  goBack(reply: FastifyReply, { here }: SignedIn) {
    return this.goTo(reply, withQuery(here, { pressed: 1 }));
  }
}

export function sendPage(reply: FastifyReply, page: Html, status = 200) {
  return reply
    .code(status)
    .header("cache-control", "no-store")
    .type("text/html; charset=utf-8")
    .send(page.markup);
}
