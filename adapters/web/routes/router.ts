// What the routes for signed-in people share: the session, the form, and the handling of a refusal.
import type { IncomingHttpHeaders } from "node:http";
import type { FastifyInstance, FastifyReply } from "fastify";
import { z } from "zod";
import type { Line } from "../../../src/cards/message/message.ts";
import { RepeatedPress } from "../../../src/holds/votes.ts";
import { readFields } from "../../../src/input/fields.ts";
import {
  readReceipt,
  saveReceipt,
} from "../../../src/operations/desk/receipt.ts";
import { Refusal } from "../../../src/refusal.ts";
import { visible } from "../../../src/text/visible.ts";
import { HTTP_STATUS } from "../../http/problems.ts";
import type { Html } from "../html.ts";
import { notice, withCommands } from "../pages/elements.ts";
import { confirmationNotice } from "../pages/receipt.ts";
import { afterAnswer, withQuery } from "../paths.ts";
import { type SignedIn, type Site, sendPage } from "../site.ts";

/** A signed-in person's request. `id` is the one in the path, for a route that has one. */
export interface PageRequest extends SignedIn {
  id: string;
  query: unknown;
  body: unknown;
  headers: IncomingHttpHeaders;
}

/** A page to show, or a path to redirect to. */
type Outcome = Html | string;

interface FormRoute<Fields> {
  fields: z.ZodType<Fields>;
  bodyLimit?: number;
  submit(visit: PageRequest, fields: Fields): Promise<Outcome>;
  /** Draws the page that the form was on, with the notice of a refusal. Without it, the error page does. */
  redraw?(visit: PageRequest, refusal: Html, fields: Fields): Promise<Html>;
}

/** Rethrows anything but a refusal that a page can show, such as a Redis outage. */
export function asRefusal(error: unknown): Refusal {
  if (error instanceof Refusal && error.code !== "unavailable") return error;
  throw error;
}

function refusalNotice(refusal: Refusal): Html {
  if (refusal instanceof RepeatedPress)
    return notice("good", visible(refusal.message));
  // The message may begin with the name of a flag or key, which the form shows as a label.
  const message = refusal.message
    .replace(/^(--)?for\b/, "“For”")
    .replace(/^(--)?until\b/, "“Until”");
  return notice("bad", withCommands(visible(message)));
}

const drawnFor = z.object({ viewer: z.string().optional() }).catch({});

/** A browser has one session, so a sign-in in another tab changes whose press this would be. */
function checkViewer({ body, viewer }: PageRequest): void {
  const { viewer: shown = viewer.name } = drawnFor.parse(body);
  if (shown === viewer.name) return;
  throw new Refusal(
    "conflict",
    `That page was opened by ${shown}, and this browser has since signed in as ${viewer.name}.`,
  );
}

/** The path with a confirmation, which the page at that path then shows. */
export async function confirmed(
  { context, viewer }: PageRequest,
  path: string,
  words: Line,
) {
  const { id } = await saveReceipt(context, viewer.name, [words]);
  return withQuery(path, { pressed: 1, done: id });
}

async function readConfirmation(visit: SignedIn, query: unknown) {
  const { done } = afterAnswer.parse(query);
  const receipt = done && (await readReceipt(visit.context, visit.actor, done));
  return receipt && confirmationNotice(visit, receipt.lines);
}

export type Router = ReturnType<typeof createRouter>;

export function createRouter(app: FastifyInstance, site: Site) {
  async function readRequest(reply: FastifyReply): Promise<PageRequest> {
    const { params, query, body, headers } = reply.request;
    const { id = "" } = params as { id?: string };
    const visit = await site.signedIn(reply.request, reply);
    const confirmation = await readConfirmation(visit, query);
    return { ...visit, confirmation, id, query, body, headers };
  }

  const send = (reply: FastifyReply, outcome: Outcome) =>
    typeof outcome === "string"
      ? site.goTo(reply, outcome)
      : sendPage(reply, outcome);

  function get(
    path: string,
    respond: (visit: PageRequest, reply: FastifyReply) => Promise<unknown>,
  ) {
    app.get(path, async (_request, reply) =>
      respond(await readRequest(reply), reply),
    );
  }

  function page(path: string, draw: (visit: PageRequest) => Promise<Outcome>) {
    get(path, async (visit, reply) => send(reply, await draw(visit)));
  }

  function form<Fields>(path: string, route: FormRoute<Fields>) {
    const { bodyLimit, submit, redraw } = route;
    app.post(path, { bodyLimit }, async (_request, reply) => {
      const visit = await readRequest(reply);
      checkViewer(visit);
      const fields = readFields(route.fields, visit.body, "The form");
      try {
        return send(reply, await submit(visit, fields));
      } catch (error) {
        if (!redraw) throw error;
        const refusal = asRefusal(error);
        const page = await redraw(visit, refusalNotice(refusal), fields);
        const status =
          refusal instanceof RepeatedPress ? 200 : HTTP_STATUS[refusal.code];
        return sendPage(reply, page, status);
      }
    });
  }

  return { get, page, form };
}
