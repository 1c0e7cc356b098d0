import type { FastifyInstance } from "fastify";
import { z } from "zod";
import { parseGrantOption } from "../../../src/cards/grants.ts";
import { OWN_VOTE } from "../../../src/cards/message/button.ts";
import { HOLD_ACTIONS } from "../../../src/desk/item.ts";
import { RepeatedPress } from "../../../src/holds/votes.ts";
import { readFields } from "../../../src/input/fields.ts";
import type { Context } from "../../../src/operations/context.ts";
import {
  actOnItem,
  type ItemAction,
} from "../../../src/operations/desk/act.ts";
import { withReceipt } from "../../../src/operations/desk/receipt.ts";
import { refusedPress } from "../errors.ts";
import type { Content } from "../html.ts";
import { itemPage } from "../pages/hold.ts";
import { isFromDesk, pathAfter, pathOf, placeOf } from "../place.ts";
import { type SignedIn, type Site, sendPage } from "../site.ts";
import { callCard } from "./call-card.ts";
import { drawDesk } from "./draw-desk.ts";

const press = z.object({
  action: z.enum(HOLD_ACTIONS).optional(),
  /** A span's button stands for an approval with a grant. */
  span: z.string().optional(),
  round: z.coerce.number().int(),
  reason: z.string().optional(),
  undoes: z.string().optional(),
});

/** Decides a call that is open on the desk, and gives the path to go on to. */
export async function decideOnDesk(
  context: Context,
  { actor }: SignedIn,
  id: string,
  given: ItemAction & { action: string },
  form: unknown,
): Promise<string> {
  if (given.action === "undo") {
    await actOnItem(context, actor, id, given);
    return pathOf({ ...placeOf(form), open: id });
  }
  const receipt = await withReceipt(context, actor, async () => {
    try {
      return [{ id, acted: await actOnItem(context, actor, id, given) }];
    } catch (refusal) {
      if (refusal instanceof RepeatedPress) return [{ id, refusal }];
      throw refusal;
    }
  });
  return pathAfter(form, receipt.id);
}

export function holdRoutes(app: FastifyInstance, site: Site): void {
  const { context } = site;

  async function draw(
    visit: SignedIn,
    id: string,
    news?: Content,
    typed?: string,
  ) {
    const { title, card } = await callCard(context, visit, id, typed);
    return itemPage(visit, title, [news, card]);
  }

  app.get<{ Params: { id: string } }>("/calls/:id", async (request, reply) => {
    const visit = await site.signedIn(request, reply);
    return sendPage(reply, await draw(visit, request.params.id));
  });

  app.post<{ Params: { id: string } }>("/calls/:id", async (request, reply) => {
    const visit = await site.signedIn(request, reply);
    const {
      params: { id },
      body,
    } = request;
    const {
      span,
      action = "",
      reason,
      round,
      undoes,
    } = readFields(press, body, "The form");
    const given = span
      ? { action: "approve", round, ...parseGrantOption(span) }
      : {
          action,
          round,
          reason: action === "deny" ? reason : undefined,
          own: action === "undo" && undoes === OWN_VOTE,
        };
    try {
      if (isFromDesk(body))
        return site.goTo(
          reply,
          await decideOnDesk(context, visit, id, given, body),
        );
      await actOnItem(context, visit.actor, id, given);
    } catch (error) {
      const { news, status } = refusedPress(error);
      const page = isFromDesk(body)
        ? drawDesk(
            context,
            visit,
            { ...placeOf(body), open: id },
            { refused: { news, reason } },
          )
        : draw(visit, id, news, reason);
      return sendPage(reply, await page, status);
    }
    // A dialog's button has no column of its own.
    const query = span ? "?pressed=1" : "";
    return site.goTo(reply, `/calls/${encodeURIComponent(id)}${query}`);
  });
}
