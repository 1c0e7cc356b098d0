// What the routes for signed-in people share: the session, the form, and the handling of a refusal.
import type { FastifyInstance, FastifyReply, FastifyRequest } from "fastify";
import { z } from "zod";
import { RepeatedPress } from "../../../src/holds/votes.ts";
import { readFields } from "../../../src/input/fields.ts";
import { Refusal } from "../../../src/refusal.ts";
import { visible } from "../../../src/text/visible.ts";
import { HTTP_STATUS } from "../../http/problems.ts";
import type { Html } from "../html.ts";
import { notice, withCommands } from "../pages/elements.ts";
import { type SignedIn, type Site, sendPage } from "../site.ts";

/** A text field. Browsers send one that was left empty as "", which this reads as undefined. */
export const optionalText = z
  .string()
  .trim()
  .transform((text) => text || undefined)
  .optional();

export type PageRequest = FastifyRequest<{ Params: { id: string } }>;

/** A page to show, or a path to redirect to. */
type Outcome = Html | string;

interface FormRoute<Fields> {
  fields: z.ZodType<Fields>;
  bodyLimit?: number;
  submit(
    visit: SignedIn,
    fields: Fields,
    request: PageRequest,
  ): Promise<Outcome>;
  /** Draws the page that the form was on, with the notice of a refusal. Without it, the error page does. */
  redraw?(
    visit: SignedIn,
    fields: Fields,
    request: PageRequest,
    refusal: Html,
  ): Promise<Html>;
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

export type Router = ReturnType<typeof createRouter>;

export function createRouter(app: FastifyInstance, site: Site) {
  const send = (reply: FastifyReply, outcome: Outcome) =>
    typeof outcome === "string"
      ? site.goTo(reply, outcome)
      : sendPage(reply, outcome);

  function page(
    path: string,
    draw: (visit: SignedIn, request: PageRequest) => Promise<Outcome>,
  ) {
    app.get(path, async (request: PageRequest, reply) => {
      const visit = await site.signedIn(request, reply);
      return send(reply, await draw(visit, request));
    });
  }

  function form<Fields>(path: string, route: FormRoute<Fields>) {
    const { bodyLimit, submit, redraw } = route;
    app.post(path, { bodyLimit }, async (request: PageRequest, reply) => {
      const visit = await site.signedIn(request, reply);
      const fields = readFields(route.fields, request.body, "The form");
      try {
        return send(reply, await submit(visit, fields, request));
      } catch (error) {
        if (!redraw) throw error;
        const refusal = asRefusal(error);
        const page = await redraw(
          visit,
          fields,
          request,
          refusalNotice(refusal),
        );
        const isRepeat = refusal instanceof RepeatedPress;
        return sendPage(
          reply,
          page,
          isRepeat ? 200 : HTTP_STATUS[refusal.code],
        );
      }
    });
  }

  return { page, form };
}
