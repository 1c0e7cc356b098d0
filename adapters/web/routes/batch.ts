import type { FastifyInstance } from "fastify";
import { z } from "zod";
import { readFields } from "../../../src/input/fields.ts";
import { actOnMany } from "../../../src/operations/desk/act-on-many.ts";
import { reviewBatch } from "../../../src/operations/desk/batch-review.ts";
import {
  isUndoable,
  withReceipt,
} from "../../../src/operations/desk/receipt.ts";
import { undoButton } from "../pages/answers.ts";
import { batchPage, outcomePage } from "../pages/batch.ts";
import { notice } from "../pages/frame.ts";
import { batchPath, isFromDesk, pathAfter, place, placeOf } from "../place.ts";
import { type Site, sendPage } from "../site.ts";
import { drawDesk } from "./draw-desk.ts";
import { roundsSeen } from "./typed.ts";

const press = z.object({
  action: z.enum(["approve", "deny"]),
  reason: z.string().optional(),
});

type WithId = { Params: { id: string } };

export function batchRoutes(app: FastifyInstance, site: Site): void {
  const { context } = site;

  app.get<WithId>("/batches/:id", async (request, reply) => {
    const visit = await site.signedIn(request, reply);
    const { id } = request.params;
    const filter = place.parse(request.query);
    const review = await reviewBatch(context, visit.actor, id, filter);
    return sendPage(reply, batchPage(visit, review));
  });

  app.post<WithId>("/batches/:id", async (request, reply) => {
    const visit = await site.signedIn(request, reply);
    const { id } = request.params;
    const { actor } = visit;
    const { body } = request;
    const filter = place.parse(request.query);
    const deed = readFields(press, body, "The form");
    const rounds = roundsSeen(body);
    const ids = Object.keys(rounds);
    if (ids.length === 0) {
      const news = notice("bad", "No call was ticked, so nothing was done.");
      const page = isFromDesk(body)
        ? await drawDesk(
            context,
            visit,
            { ...placeOf(body), open: id },
            { refused: { news, noneTicked: true } },
          )
        : batchPage(visit, await reviewBatch(context, actor, id, filter), news);
      return sendPage(reply, page, 400);
    }
    const receipt = await withReceipt(context, actor, () =>
      actOnMany(context, actor, { ...deed, ids, rounds }),
    );
    if (isFromDesk(body)) return site.goTo(reply, pathAfter(body, receipt.id));
    const undo =
      (await isUndoable(context, receipt)) && undoButton(visit, receipt, id);
    return sendPage(
      reply,
      outcomePage(visit, batchPath(id, filter), receipt.lines, undo),
    );
  });
}
