import { z } from "zod";
import { FORMATS } from "../../../src/calls/display.ts";
import { cardOf, messageOfCard } from "../../../src/cards/hold/card.ts";
import { plainText } from "../../../src/cards/message/plain-text.ts";
import { deskFilter } from "../../../src/desk/filter.ts";
import { isHoldId } from "../../../src/desk/item.ts";
import { isBatchId } from "../../../src/holds/batch.ts";
import { editablePaths } from "../../../src/holds/editable.ts";
import type { Context } from "../../../src/operations/context.ts";
import { actOnItem, itemAction } from "../../../src/operations/desk/act.ts";
import {
  actOnMany,
  standsForMany,
} from "../../../src/operations/desk/act-on-many.ts";
import { readDesk, readFinding } from "../../../src/operations/desk/read.ts";
import { recordQuestionsRead } from "../../../src/operations/findings/questions-read.ts";
import { batchIdOf } from "../../../src/operations/holds/batches.ts";
import {
  noteOfferRead,
  offersFor,
} from "../../../src/operations/holds/offers.ts";
import { readHold } from "../../../src/operations/holds/read.ts";
import type { Api } from "../api.ts";
import {
  grantJson,
  grantShape,
  offerJson,
  offerShape,
} from "../grant-shapes.ts";
import { problem } from "../problems.ts";
import { holdJson, holdShape, itemJson, itemShape } from "../shapes.ts";
import {
  actedJson,
  batchJson,
  batchShape,
  resultsJson,
  resultsShape,
} from "./many.ts";

const params = z.object({
  id: z.string().describe("A hold's, a finding's or a batch's."),
});
const grant = offerShape.optional();
const count = z.coerce.number().int();

export function deskRoutes(api: Api, context: Context): void {
  api.get(
    "/v1/desk",
    {
      schema: {
        summary: "The caller's ranked desk",
        querystring: deskFilter.extend({
          limit: count.min(1).max(10_000).default(50),
          offset: count.min(0).max(1_000_000).default(0),
          all: z
            .stringbool()
            .optional()
            .describe("Also closed and deferred findings."),
          batches: z
            .stringbool()
            .optional()
            .describe("One row for the many calls of a batch."),
          now_first: z
            .stringbool()
            .optional()
            .describe("Items with `now` come before the rest."),
        }),
        response: {
          200: z.object({
            items: z.array(itemShape.extend({ grant })),
            total: z.number(),
          }),
          default: problem,
        },
      },
    },
    async (request) => {
      const { items, total } = await readDesk(context, request.actor, {
        ...request.query,
        nowFirst: request.query.now_first,
      });
      await recordQuestionsRead(context, request.actor, items);
      const ids = items.map(({ id }) => id);
      const offers = await offersFor(context, request.actor, ids);
      const rows = items.map((item) => {
        const offered = offers.get(item.id);
        return { ...itemJson(item), grant: offered && offerJson(offered) };
      });
      return { items: rows, total };
    },
  );

  const batch = z.string().optional().describe("The batch that it is in.");
  const card = z.string().describe("The whole card as plain text.");
  const formats = z
    .record(
      z.string(),
      z.object({ as: z.enum(FORMATS), currency: z.string().optional() }),
    )
    .optional()
    .describe("How the policy shows arguments, by dot path.");
  api.get(
    "/v1/items/:id",
    {
      schema: {
        summary: "Read one item whole",
        params,
        response: {
          200: z.union([
            holdShape.extend({ card, batch, grant, formats }),
            itemShape,
            batchShape,
          ]),
          default: problem,
        },
      },
    },
    async (request) => {
      const { id } = request.params;
      const actor = request.actor;
      if (isBatchId(id)) return batchJson(context, actor, id);
      if (!isHoldId(id)) {
        const item = await readFinding(context, actor, id);
        await recordQuestionsRead(context, actor, [item]);
        return itemJson(item);
      }
      const view = await readHold(context, actor, id);
      await noteOfferRead(context, actor, view);
      const now = context.now();
      const editable = editablePaths(view.hold, view.args);
      const card = plainText(messageOfCard(cardOf(view, now)).blocks, now);
      return {
        ...holdJson(view.hold, context.url),
        batch: await batchIdOf(context, id),
        args: view.args,
        formats: view.hold.display?.formats,
        editable: editable.length > 0 ? editable : undefined,
        grant: view.offered && offerJson(view.offered),
        card,
      };
    },
  );

  const granted = grantShape.optional().describe("The grant that was made.");
  api.post(
    "/v1/items/:id/actions",
    {
      schema: {
        summary: "Decide a held call or answer a finding",
        params,
        body: itemAction,
        response: {
          200: z.union([
            holdShape.extend({ granted }),
            itemShape,
            resultsShape,
          ]),
          default: problem,
        },
      },
    },
    async (request) => {
      const { params, body } = request;
      if (await standsForMany(context, params.id, body.action)) {
        const { round: _, ...deed } = body;
        const given = { ...deed, ids: [params.id] };
        return resultsJson(
          context,
          await actOnMany(context, request.actor, given),
        );
      }
      const acted = await actOnItem(context, request.actor, params.id, body);
      const grant = acted.type === "call" ? acted.grant : undefined;
      return {
        ...actedJson(context, acted),
        granted: grant && grantJson(grant),
      };
    },
  );
}
