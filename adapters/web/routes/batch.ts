import type { FastifyInstance } from "fastify";
import { z } from "zod";
import { outcomeOfMany } from "../../../src/cards/batch.ts";
import { readFields } from "../../../src/input/fields.ts";
import {
  actOnMany,
  callResults,
} from "../../../src/operations/desk/act-on-many.ts";
import { reviewBatch } from "../../../src/operations/desk/look.ts";
import { batchPage, outcomePage } from "../pages/batch.ts";
import { notice } from "../pages/frame.ts";
import { type Site, sendPage } from "../site.ts";

const press = z.object({
  action: z.enum(["approve", "deny"]),
  reason: z.string().optional(),
  /** `ID:ROUND` for each call. */
  seen: z.union([z.string(), z.array(z.string())]).default([]),
});

type WithId = { Params: { id: string } };

export function batchRoutes(app: FastifyInstance, site: Site): void {
  const { context } = site;

  app.get<WithId>("/batches/:id", async (request, reply) => {
    const visit = await site.signedIn(request, reply);
    const review = await reviewBatch(context, visit.actor, request.params.id);
    return sendPage(reply, batchPage(visit, review));
  });

  app.post<WithId>("/batches/:id", async (request, reply) => {
    const visit = await site.signedIn(request, reply);
    const { id } = request.params;
    const { seen, ...deed } = readFields(press, request.body, "The form");
    const pairs = [seen]
      .flat()
      .join(" ")
      .matchAll(/(c_\w+):(\d+)/g);
    const rounds = Object.fromEntries(
      [...pairs].map(([, hold, round]) => [hold, Number(round)]),
    );
    const ids = Object.keys(rounds);
    if (ids.length === 0) {
      const news = notice("bad", "No call was ticked, so nothing was done.");
      const review = await reviewBatch(context, visit.actor, id);
      return sendPage(reply, batchPage(visit, review, news), 400);
    }
    const given = { ...deed, ids, rounds };
    const results = await actOnMany(context, visit.actor, given);
    const lines = outcomeOfMany(callResults(results));
    return sendPage(reply, outcomePage(visit, id, lines));
  });
}
