// The route that acts on several items at once, and the JSON for its results and for a batch.

import { z } from "zod";
import { maskText } from "../../../src/calls/masking.ts";
import { batchCard, leftOutLine } from "../../../src/cards/batch/card.ts";
import { messageOfCard } from "../../../src/cards/hold/card.ts";
import { plainText } from "../../../src/cards/message/plain-text.ts";
import type { Context } from "../../../src/operations/context.ts";
import type { Acted } from "../../../src/operations/desk/act.ts";
import {
  actOnMany,
  manyActions,
  type Result,
} from "../../../src/operations/desk/act-on-many.ts";
import {
  reviewBatch,
  saveReview,
  unmarkedIdOf,
} from "../../../src/operations/desk/batch-review.ts";
import type { Actor } from "../../../src/team/actor.ts";
import type { Api } from "../api.ts";
import { HTTP_STATUS } from "../problems.ts";
import { callJson, holdShape, itemJson, itemShape } from "../shapes.ts";

export const resultsShape = z.object({
  done: z.number(),
  refused: z.number(),
  results: z.array(
    z.object({
      id: z.string(),
      ok: z.boolean(),
      code: z.number().describe("The HTTP status for this item alone."),
      item: z.union([holdShape, itemShape]).optional(),
      detail: z.string().optional().describe("Why it was refused."),
    }),
  ),
});
export type ResultsJson = z.output<typeof resultsShape>;

export function actedJson(context: Context, acted: Acted) {
  return acted.type === "call"
    ? callJson(acted.hold, context.url)
    : { ...itemJson(acted.item), warning: acted.warning };
}

export function resultsJson(context: Context, all: Result[]): ResultsJson {
  const results = all.map(({ id, acted, refusal }) =>
    refusal
      ? {
          id,
          ok: false,
          code: HTTP_STATUS[refusal.code],
          detail: maskText(refusal.message),
        }
      : { id, ok: true, code: 200, item: actedJson(context, acted) },
  );
  const done = results.filter(({ ok }) => ok).length;
  return { done, refused: results.length - done, results };
}

export const batchShape = z.object({
  id: z.string(),
  type: z.literal("batch"),
  calls: z.array(holdShape).describe("In the order in which they joined."),
  card: z.string().describe("What they share and what differs, as plain text."),
  look: z
    .string()
    .optional()
    .describe("An id for exactly the calls that `card` shows, for two hours."),
  shown: z.number().describe("How many calls `look` stands for."),
  marked: z.number().describe("How many of them have a ⚠ of their own."),
  unmarked_look: z
    .string()
    .optional()
    .describe("An id for the others, if only some are marked."),
});
export type BatchJson = z.output<typeof batchShape>;

export async function batchJson(
  context: Context,
  actor: Actor,
  id: string,
): Promise<BatchJson> {
  const review = await reviewBatch(context, actor, id);
  const look = await saveReview(context, review);
  const card = look ? { ...look.card, foot: [] } : batchCard(review.batch);
  const more = review.more > 0 ? [leftOutLine(review.more)] : [];
  const shown = review.calls.length;
  const marked = review.calls.filter((call) => call.isMarked).length;
  const isSplit = look && marked > 0 && marked < shown;
  return {
    id,
    type: "batch",
    calls: review.batch.holds.map((hold) => callJson(hold, context.url)),
    card: plainText([...messageOfCard(card).blocks, ...more], context.now()),
    look: look?.id,
    shown,
    marked,
    unmarked_look: isSplit ? unmarkedIdOf(look.id) : undefined,
  };
}

export function manyRoutes(api: Api, context: Context): void {
  api.post(
    "/v1/items/actions",
    {
      schema: {
        summary: "Decide several held calls, or answer several findings",
        body: manyActions,
        response: { 200: resultsShape },
      },
    },
    async ({ actor, body }) =>
      resultsJson(context, await actOnMany(context, actor, body)),
  );
}
