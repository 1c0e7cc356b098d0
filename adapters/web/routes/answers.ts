// The forms that decide calls and answer findings, and Undo.
import { z } from "zod";
import type { Button } from "../../../src/cards/message/button.ts";
import { type FormValues, filledIn } from "../../../src/cards/message/form.ts";
import { HOLD_ACTIONS } from "../../../src/desk/item.ts";
import { FINDING_ACTIONS } from "../../../src/findings/finding.ts";
import { RepeatedPress } from "../../../src/holds/votes.ts";
import type { Context } from "../../../src/operations/context.ts";
import { actOnMany } from "../../../src/operations/desk/act-on-many.ts";
import { actOnButton } from "../../../src/operations/desk/press.ts";
import {
  isUndoable,
  undoReceipt,
  withReceipt,
} from "../../../src/operations/desk/receipt.ts";
import { pauseAgentOf } from "../../../src/operations/oversight/pause.ts";
import { Refusal } from "../../../src/refusal.ts";
import { receiptPage } from "../pages/receipt.ts";
import {
  batchPath,
  callPath,
  deskParams,
  deskParamsOf,
  deskPath,
  isFromDesk,
  pathAfterAnswer,
  returnFields,
} from "../paths.ts";
import type { SignedIn } from "../site.ts";
import { drawDesk, drawItemPage, type RefusedPress } from "./desk.ts";
import type { PageRequest, Router } from "./router.ts";

const text = z.string().trim().default("");

const callForm = z.object({
  action: z.enum(HOLD_ACTIONS).optional(),
  /** Sent in place of `action` by a button that approves and makes a grant. */
  span: z.string().optional(),
  round: z.coerce.number().int(),
  reason: text,
  undoes: z.string().optional(),
});
const findingForm = z.object({
  action: z.enum([...FINDING_ACTIONS, "answer", "choose", "pause", "deny_all"]),
  option: z.string().optional(),
  round: z.coerce.number().optional(),
  reason: text,
  until: text,
});
const selectionForm = z.object({
  action: z.enum(FINDING_ACTIONS),
  reason: text,
  until: text,
});
const batchForm = z.object({
  action: z.enum(["approve", "deny"]),
  reason: text,
});

/** The items that a form covers. It lists each as `ID:ROUND`, in the field `seen` or in a checkbox named `seen:…`. */
function itemsSeen(form: unknown) {
  const pairs = Object.entries(form ?? {})
    .filter(([name]) => name.split(":")[0] === "seen")
    .flatMap(([, value]) => value)
    .join(" ")
    .matchAll(/([cf]_\w+):(\d+)/g);
  const rounds: Record<string, number> = {};
  for (const [, id = "", round] of pairs) rounds[id] = Number(round);
  return { ids: Object.keys(rounds), rounds };
}

/** Acts on a button of the desk page, and returns the path that shows its receipt. */
export async function pressOnDesk(
  context: Context,
  { actor }: SignedIn,
  form: unknown,
  button: Button,
  values?: FormValues,
): Promise<string> {
  const id = button.item;
  const receipt = await withReceipt(context, actor, async () => {
    try {
      return [{ id, acted: await actOnButton(context, actor, button, values) }];
    } catch (refusal) {
      if (refusal instanceof RepeatedPress) return [{ id, refusal }];
      throw refusal;
    }
  });
  return pathAfterAnswer(form, receipt.id);
}

export function answerRoutes(router: Router, context: Context): void {
  /** Shows the item again where the press was made: on the desk, or on its own page. */
  function redrawItem(
    visit: SignedIn,
    request: PageRequest,
    refused: RefusedPress,
  ) {
    const { params, query, body } = request;
    if (!isFromDesk(body))
      return drawItemPage(
        context,
        visit,
        params.id,
        deskParams.parse(query),
        refused,
      );
    const opened = { ...deskParamsOf(body), open: params.id };
    return drawDesk(context, visit, opened, { refused });
  }

  router.form("/calls/:id", {
    fields: callForm,
    async submit(visit, fields, { params: { id }, body }) {
      const { span, round, reason, undoes } = fields;
      const action = span ? "grant" : fields.action;
      if (!action)
        throw new Refusal(
          "invalid",
          "No button was pressed, so nothing was done.",
        );
      const button: Button = {
        action,
        item: id,
        round,
        option: span ?? undoes,
      };
      if (isFromDesk(body) && action !== "undo")
        return pressOnDesk(context, visit, body, button, { reason });
      await actOnButton(context, visit.actor, button, { reason });
      if (isFromDesk(body))
        return deskPath({ ...deskParamsOf(body), open: id });
      // A grant's button is in a dialog, so a double tap could land on the button beneath it.
      return callPath(id) + (span ? "?pressed=1" : "");
    },
    redraw: (visit, { reason }, request, notice) =>
      redrawItem(visit, request, { notice, values: { reason } }),
  });

  router.form("/batches/:id", {
    fields: batchForm,
    async submit(visit, fields, { params: { id }, query, body }) {
      const seen = itemsSeen(body);
      if (seen.ids.length === 0)
        throw new Refusal(
          "invalid",
          "No call was ticked, so nothing was done.",
        );
      const receipt = await withReceipt(context, visit.actor, () =>
        actOnMany(context, visit.actor, { ...fields, ...seen }),
      );
      if (isFromDesk(body)) return pathAfterAnswer(body, receipt.id);
      const canUndo = await isUndoable(context, receipt);
      const path = batchPath(id, deskParams.parse(query));
      return receiptPage(visit, { receipt, canUndo, next: id }, path);
    },
    redraw: (visit, _fields, request, notice) =>
      redrawItem(visit, request, { notice }),
  });

  router.form("/findings/:id", {
    fields: findingForm,
    async submit(visit, fields, { params: { id }, body }) {
      const { action, round, option, ...values } = fields;
      const { actor } = visit;
      if (action === "pause") {
        await pauseAgentOf(context, actor, id);
        return deskPath(deskParamsOf(body), { pressed: 1 });
      }
      if (action === "deny_all") {
        const { reason } = values;
        const receipt = await withReceipt(context, actor, () =>
          actOnMany(context, actor, { action: "deny", ids: [id], reason }),
        );
        return pathAfterAnswer(body, receipt.id);
      }
      const button = { action, item: id, round, option };
      return pressOnDesk(context, visit, body, button, values);
    },
    redraw: (visit, { action, reason, until }, request, notice) =>
      redrawItem(visit, request, { notice, action, values: { reason, until } }),
  });

  router.form("/findings", {
    fields: selectionForm,
    async submit({ actor }, { action, ...values }, { body }) {
      const seen = itemsSeen(body);
      if (seen.ids.length === 0)
        throw new Refusal(
          "invalid",
          "No finding was selected, so nothing was done.",
        );
      // The form holds the fields of every action, so take only those of the one that was pressed.
      const given = {
        action,
        ...seen,
        ...filledIn({ action, item: "" }, values),
      };
      const receipt = await withReceipt(context, actor, async () => {
        const results = await actOnMany(context, actor, given);
        if (results.some(({ acted }) => acted)) return results;
        throw results[0]?.refusal;
      });
      return pathAfterAnswer(body, receipt.id);
    },
    redraw(visit, { reason, until }, { body }, feedback) {
      const selection = { ids: itemsSeen(body).ids, values: { reason, until } };
      return drawDesk(context, visit, deskParamsOf(body), {
        feedback,
        selection,
      });
    },
  });

  router.form("/undo", {
    fields: z.object({ receipt: z.string().max(100) }),
    async submit({ actor }, { receipt }, { body }) {
      await undoReceipt(context, actor, receipt);
      const params = deskParamsOf(body);
      const open = returnFields.parse(body).next ?? params.open;
      return deskPath({ ...params, open }, { pressed: 1 });
    },
    redraw: (visit, _fields, { body }, feedback) =>
      drawDesk(context, visit, deskParamsOf(body), { feedback }),
  });
}
