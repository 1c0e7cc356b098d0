import type { FastifyInstance } from "fastify";
import { z } from "zod";
import type { Hold } from "../../../src/calls/hold.ts";
import { mayUndo } from "../../../src/calls/votes.ts";
import type { Button } from "../../../src/cards/button.ts";
import { cardOf } from "../../../src/cards/card.ts";
import { HOLD_ACTIONS } from "../../../src/desk/item.ts";
import { readFields } from "../../../src/fields.ts";
import { actOnItem } from "../../../src/operations/act.ts";
import type { Desk } from "../../../src/operations/desk.ts";
import { readHold } from "../../../src/operations/read-hold.ts";
import { awaitedFor, decidersOf } from "../../../src/team/authority.ts";
import type { Content } from "../html.ts";
import { holdPage } from "../pages/hold.ts";
import { type SignedIn, type Site, sendPage } from "../site.ts";
import { refusedPress } from "../trouble.ts";

const press = z.object({
  action: z.enum(HOLD_ACTIONS),
  round: z.coerce.number().int(),
  reason: z.string().optional(),
});

/** Only spares a person a button that would be refused: the operation is what decides. */
function isOffered(
  desk: Desk,
  { viewer, now }: SignedIn,
  hold: Hold,
  { action }: Button,
) {
  const { team } = desk.config;
  if (action === "approve")
    return awaitedFor(hold, team, now).includes(viewer.name);
  if (action === "deny")
    return decidersOf(hold, team, now).includes(viewer.name);
  return mayUndo(hold, team, viewer.name);
}

async function draw(
  desk: Desk,
  visit: SignedIn,
  id: string,
  news?: Content,
  typed?: string,
) {
  const view = await readHold(desk, visit.actor, id);
  const card = cardOf(view, visit.now);
  const buttons = card.buttons.filter((one) =>
    isOffered(desk, visit, view.hold, one),
  );
  return holdPage(visit, { ...card, buttons }, news, typed);
}

export function holdRoutes(app: FastifyInstance, site: Site): void {
  const { desk } = site;

  app.get<{ Params: { id: string } }>("/calls/:id", async (request, reply) => {
    const visit = await site.signedIn(request, reply);
    return sendPage(reply, await draw(desk, visit, request.params.id));
  });

  app.post<{ Params: { id: string } }>("/calls/:id", async (request, reply) => {
    const visit = await site.signedIn(request, reply);
    const { id } = request.params;
    const given = readFields(press, request.body, "The form");
    try {
      await actOnItem(desk, visit.actor, id, given);
    } catch (error) {
      const { news, status } = refusedPress(error);
      return sendPage(
        reply,
        await draw(desk, visit, id, news, given.reason),
        status,
      );
    }
    return site.goTo(reply, `/calls/${encodeURIComponent(id)}`);
  });
}
