import type { FastifyInstance } from "fastify";
import { z } from "zod";
import type { Button } from "../../../src/cards/button.ts";
import { cardOf } from "../../../src/cards/card.ts";
import { readSpanOption } from "../../../src/cards/grants.ts";
import { HOLD_ACTIONS } from "../../../src/desk/item.ts";
import { awaitedFor, decidersOf } from "../../../src/holds/deciders.ts";
import type { Hold } from "../../../src/holds/hold.ts";
import { mayUndo } from "../../../src/holds/votes.ts";
import { readFields } from "../../../src/input/fields.ts";
import type { Context } from "../../../src/operations/context.ts";
import { actOnItem } from "../../../src/operations/desk/act.ts";
import { readHold } from "../../../src/operations/holds/read.ts";
import type { Content } from "../html.ts";
import { spanDialog } from "../pages/grants.ts";
import { holdPage } from "../pages/hold.ts";
import { type SignedIn, type Site, sendPage } from "../site.ts";
import { refusedPress } from "../trouble.ts";

const press = z.object({
  action: z.enum(HOLD_ACTIONS).optional(),
  /** A span's button stands for an approval with a grant. */
  span: z.string().optional(),
  round: z.coerce.number().int(),
  reason: z.string().optional(),
});

/** Only spares a person a button that would be refused: the operation is what decides. */
function isOffered(
  context: Context,
  { viewer, now }: SignedIn,
  hold: Hold,
  { action }: Button,
) {
  const { team } = context.config;
  if (action === "approve")
    return awaitedFor(hold, team, now).includes(viewer.name);
  if (action === "deny")
    return decidersOf(hold, team, now).includes(viewer.name);
  return mayUndo(hold, team, viewer.name);
}

async function draw(
  context: Context,
  visit: SignedIn,
  id: string,
  news?: Content,
  typed?: string,
) {
  const view = await readHold(context, visit.actor, id);
  const card = cardOf(view, visit.now);
  const buttons = card.buttons.filter((one) =>
    isOffered(context, visit, view.hold, one),
  );
  return holdPage(
    visit,
    { ...card, buttons },
    news,
    typed,
    spanDialog(visit, view),
  );
}

export function holdRoutes(app: FastifyInstance, site: Site): void {
  const { context } = site;

  app.get<{ Params: { id: string } }>("/calls/:id", async (request, reply) => {
    const visit = await site.signedIn(request, reply);
    return sendPage(reply, await draw(context, visit, request.params.id));
  });

  app.post<{ Params: { id: string } }>("/calls/:id", async (request, reply) => {
    const visit = await site.signedIn(request, reply);
    const { id } = request.params;
    const {
      span,
      action = "",
      ...given
    } = readFields(press, request.body, "The form");
    const chosen = span
      ? { action: "approve", ...readSpanOption(span) }
      : { action };
    try {
      await actOnItem(context, visit.actor, id, { ...given, ...chosen });
    } catch (error) {
      const { news, status } = refusedPress(error);
      return sendPage(
        reply,
        await draw(context, visit, id, news, given.reason),
        status,
      );
    }
    return site.goTo(reply, `/calls/${encodeURIComponent(id)}`);
  });
}
