// The routes with which a person reads their desk and acts on its items.

import { z } from "zod";
import { formatShape } from "../../../src/calls/display.ts";
import { maskText } from "../../../src/calls/masking.ts";
import { allowedCallCard } from "../../../src/cards/allowed-call.ts";
import { batchCard, leftOutLine } from "../../../src/cards/batch/card.ts";
import { cardOf, messageOfCard } from "../../../src/cards/hold/card.ts";
import { plainText } from "../../../src/cards/message/plain-text.ts";
import { deskFilter } from "../../../src/desk/filter.ts";
import { isHoldId } from "../../../src/desk/item.ts";
import { isBatchId } from "../../../src/holds/batch.ts";
import { editablePaths } from "../../../src/holds/editable.ts";
import type { Context } from "../../../src/operations/context.ts";
import {
  type Acted,
  actOnItem,
  itemAction,
} from "../../../src/operations/desk/act.ts";
import {
  actOnMany,
  manyActions,
  type Result,
  standsForMany,
} from "../../../src/operations/desk/act-on-many.ts";
import {
  reviewBatch,
  saveReview,
  unmarkedIdOf,
} from "../../../src/operations/desk/batch-review.ts";
import { readDesk, readFinding } from "../../../src/operations/desk/read.ts";
import { recordQuestionsRead } from "../../../src/operations/findings/questions-read.ts";
import { batchIdOf } from "../../../src/operations/holds/batches.ts";
import {
  noteOfferRead,
  offersFor,
} from "../../../src/operations/holds/offers.ts";
import {
  readAllowedCall,
  readHold,
} from "../../../src/operations/holds/read.ts";
import type { Actor } from "../../../src/team/actor.ts";
import type { Api } from "../api.ts";
import {
  alwaysShape,
  grantJson,
  grantShape,
  offerJson,
  offerShape,
} from "../grant-shapes.ts";
import { HTTP_STATUS } from "../problems.ts";
import { callJson, holdShape, itemJson, itemShape } from "../shapes.ts";

const params = z.object({
  id: z.string().describe("The id of a hold, a finding or a batch."),
});
const grant = offerShape.optional();
const count = z.coerce.number().int();
const flag = (meaning: string) => z.stringbool().optional().describe(meaning);

const deskQuery = deskFilter.extend({
  limit: count.min(1).max(10_000).default(50),
  offset: count.min(0).max(1_000_000).default(0),
  all: flag(
    "Also list closed and deferred findings and, with a filter, past calls.",
  ),
  batches: flag("List the calls of a batch as one row."),
  now_first: flag("List items with `now` before the rest."),
});
const deskShape = z.object({
  items: z.array(itemShape.extend({ grant })),
  total: z.number(),
});

const wholeHoldShape = holdShape.extend({
  card: z.string().describe("The whole card as plain text."),
  batch: z.string().optional().describe("The batch that it is in."),
  grant,
  formats: z
    .record(z.string(), formatShape)
    .optional()
    .describe("How the policy shows arguments, by dot path."),
});

const decidedHoldShape = holdShape.extend({
  granted: grantShape.optional().describe("The grant that was made."),
  always: alwaysShape.optional().describe("The rule that was added."),
});

const resultsShape = z.object({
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

function actedJson(context: Context, acted: Acted) {
  return acted.type === "call"
    ? callJson(acted.hold, context.url)
    : { ...itemJson(acted.item), warning: acted.warning };
}

function resultsJson(context: Context, all: Result[]): ResultsJson {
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

const batchShape = z.object({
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

async function batchJson(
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

export function deskRoutes(api: Api, context: Context): void {
  api.get("/v1/desk", {
    schema: {
      summary: "The caller's ranked desk",
      querystring: deskQuery,
      response: { 200: deskShape },
    },
    handler: async ({ actor, query }) => {
      const filter = { ...query, nowFirst: query.now_first };
      const { items, total } = await readDesk(context, actor, filter);
      await recordQuestionsRead(context, actor, items);
      const ids = items.map(({ id }) => id);
      const offers = await offersFor(context, actor, ids);
      const rows = items.map((item) => {
        const offered = offers.get(item.id);
        return { ...itemJson(item), grant: offered && offerJson(offered) };
      });
      return { items: rows, total };
    },
  });

  api.get("/v1/items/:id", {
    schema: {
      summary: "Read one item whole",
      params,
      response: { 200: z.union([wholeHoldShape, itemShape, batchShape]) },
    },
    handler: async ({ actor, params: { id } }) => {
      if (isBatchId(id)) return batchJson(context, actor, id);
      if (!isHoldId(id)) {
        const item = await readFinding(context, actor, id);
        await recordQuestionsRead(context, actor, [item]);
        return itemJson(item);
      }
      const now = context.now();
      const allowed = await readAllowedCall(context, actor, id);
      if (allowed) {
        const { call, args } = allowed;
        const { blocks } = messageOfCard(allowedCallCard(call, args));
        return {
          ...callJson(call, context.url),
          args,
          // Here `grant` is what a waiting call offers. The card names the grant that allowed this one.
          grant: undefined,
          card: plainText(blocks, now),
        };
      }
      const view = await readHold(context, actor, id);
      await noteOfferRead(context, actor, view);
      const editable = editablePaths(view.hold, view.args);
      const card = plainText(messageOfCard(cardOf(view, now)).blocks, now);
      return {
        ...callJson(view.hold, context.url),
        batch: await batchIdOf(context, id),
        args: view.args,
        formats: view.hold.display?.formats,
        editable: editable.length > 0 ? editable : undefined,
        grant: view.offered && offerJson(view.offered),
        card,
      };
    },
  });

  api.post("/v1/items/:id/actions", {
    schema: {
      summary: "Decide a held call or answer a finding",
      params,
      body: itemAction,
      response: { 200: z.union([decidedHoldShape, itemShape, resultsShape]) },
    },
    handler: async ({ actor, params, body }) => {
      if (await standsForMany(context, params.id, body.action)) {
        const { round: _, ...withoutRound } = body;
        const given = { ...withoutRound, ids: [params.id] };
        return resultsJson(context, await actOnMany(context, actor, given));
      }
      const acted = await actOnItem(context, actor, params.id, body);
      const made = acted.type === "call" ? acted : undefined;
      return {
        ...actedJson(context, acted),
        granted: made?.grant && grantJson(made.grant),
        always: made?.always,
      };
    },
  });

  api.post("/v1/items/actions", {
    schema: {
      summary: "Decide several held calls, or answer several findings",
      body: manyActions,
      response: { 200: resultsShape },
    },
    handler: async ({ actor, body }) =>
      resultsJson(context, await actOnMany(context, actor, body)),
  });
}
