// The forms that decide calls and answer findings, and Undo.
import { z } from "zod";
import type { Button } from "../../../src/cards/message/button.ts";
import { type FormValues, filledIn } from "../../../src/cards/message/form.ts";
import {
  counted,
  type Line,
  line,
} from "../../../src/cards/message/message.ts";
import { holdReply } from "../../../src/cards/replies.ts";
import { HOLD_ACTIONS } from "../../../src/desk/item.ts";
import { FINDING_ACTIONS } from "../../../src/findings/finding.ts";
import { isWaiting } from "../../../src/holds/batch.ts";
import { RepeatedPress } from "../../../src/holds/votes.ts";
import {
  actOnMany,
  type manyActions,
} from "../../../src/operations/desk/act-on-many.ts";
import { actOnButton } from "../../../src/operations/desk/press.ts";
import {
  isUndoable,
  undoReceipt,
  withReceipt,
} from "../../../src/operations/desk/receipt.ts";
import { readBatch } from "../../../src/operations/holds/batches.ts";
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
import { drawDesk, drawItemPage, type RefusedPress } from "./desk.ts";
import { confirmed, type PageRequest, type Router } from "./router.ts";

const text = z.string().trim().default("");

const callForm = z.object({
  action: z.enum(HOLD_ACTIONS).optional(),
  /** Sent in place of `action` by a button that approves and makes a grant. */
  span: z.string().optional(),
  /** Likewise, for one that adds a rule to the policy. */
  always: z.string().optional(),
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

const nothingDone = (why: string) =>
  new Refusal("invalid", `${why}, so nothing was done.`);

/** Acts on a button of the desk page, and returns the path that shows its receipt. */
export async function pressOnDesk(
  { context, actor, body }: PageRequest,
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
  return pathAfterAnswer(body, receipt.id);
}

function pressForMany(
  { context, actor }: PageRequest,
  given: z.input<typeof manyActions>,
  more?: () => Promise<Line[]>,
) {
  return withReceipt(
    context,
    actor,
    () => actOnMany(context, actor, given),
    more,
  );
}

async function stillWaiting({ context, actor, id }: PageRequest) {
  const { view } = await readBatch(context, actor, id);
  const { length } = view.holds.filter(isWaiting);
  const verb = length === 1 ? "waits" : "wait";
  return length > 0
    ? [line(`${counted(length, "call")} of this batch still ${verb}.`)]
    : [];
}

/** Shows the item again where the press was made: on the desk, or on its own page. */
function redrawItem(visit: PageRequest, refused: RefusedPress) {
  if (!isFromDesk(visit.body)) return drawItemPage(visit, refused);
  const opened = { ...deskParamsOf(visit.body), open: visit.id };
  return drawDesk(visit, opened, { refused });
}

export function answerRoutes(router: Router): void {
  router.form("/calls/:id", {
    fields: callForm,
    async submit(visit, fields) {
      const { action: pressed, span, always, round, reason, undoes } = fields;
      const { context, actor, id, body } = visit;
      const action = (span && "grant") || (always && "add_rule") || pressed;
      if (!action) throw nothingDone("No button was pressed");
      const option = span || always || undoes;
      const button: Button = { action, item: id, round, option };
      if (isFromDesk(body) && action !== "undo")
        return pressOnDesk(visit, button, { reason });
      const acted = await actOnButton(context, actor, button, { reason });
      if (isFromDesk(body) && acted.type === "call") {
        const path = deskPath({ ...deskParamsOf(body), open: id });
        return confirmed(visit, path, holdReply(acted.hold, round));
      }
      // A grant's button is in a dialog, so a double tap could land on the button beneath it.
      return callPath(id) + (span || always ? "?pressed=1" : "");
    },
    redraw: (visit, notice, { reason }) =>
      redrawItem(visit, { notice, values: { reason } }),
  });

  router.form("/batches/:id", {
    fields: batchForm,
    async submit(visit, { action, reason }) {
      const { context, id, query, body } = visit;
      const seen = itemsSeen(body);
      if (seen.ids.length === 0) throw nothingDone("No call was ticked");
      // A reason that was typed for Deny ticked stays in the form after its dialog is closed.
      const given = {
        action,
        reason: action === "deny" ? reason : "",
        ...seen,
      };
      const receipt = await pressForMany(visit, given, () =>
        stillWaiting(visit),
      );
      if (isFromDesk(body)) return pathAfterAnswer(body, receipt.id);
      const canUndo = await isUndoable(context, receipt);
      const path = batchPath(id, deskParams.parse(query));
      return receiptPage(visit, { receipt, canUndo, next: id }, path);
    },
    redraw: (visit, notice) => redrawItem(visit, { notice }),
  });

  router.form("/findings/:id", {
    fields: findingForm,
    async submit(visit, { action, round, option, ...values }) {
      const { context, actor, id, body } = visit;
      if (action === "pause") {
        await pauseAgentOf(context, actor, id);
        return deskPath(deskParamsOf(body), { pressed: 1 });
      }
      if (action === "deny_all") {
        const denial = { action: "deny", ids: [id], reason: values.reason };
        return pathAfterAnswer(body, (await pressForMany(visit, denial)).id);
      }
      return pressOnDesk(visit, { action, item: id, round, option }, values);
    },
    redraw: (visit, notice, { action, reason, until }) =>
      redrawItem(visit, { notice, action, values: { reason, until } }),
  });

  router.form("/findings", {
    fields: selectionForm,
    async submit({ context, actor, body }, { action, ...values }) {
      const seen = itemsSeen(body);
      if (seen.ids.length === 0) throw nothingDone("No finding was selected");
      // The form holds the fields of every action, so take only those of the one that was pressed.
      const given = { action, ...filledIn({ action }, values), ...seen };
      const receipt = await withReceipt(context, actor, async () => {
        const results = await actOnMany(context, actor, given);
        if (results.some(({ acted }) => acted)) return results;
        throw results[0]?.refusal;
      });
      return pathAfterAnswer(body, receipt.id);
    },
    redraw(visit, feedback, { reason, until }) {
      const { ids } = itemsSeen(visit.body);
      const selection = { ids, values: { reason, until } };
      return drawDesk(visit, deskParamsOf(visit.body), { feedback, selection });
    },
  });

  router.form("/undo", {
    fields: z.object({ receipt: z.string().max(100) }),
    async submit(visit, { receipt }) {
      const { context, actor, body } = visit;
      await undoReceipt(context, actor, receipt);
      const params = deskParamsOf(body);
      const open = returnFields.parse(body).next ?? params.open;
      return confirmed(visit, deskPath({ ...params, open }), line("Undone."));
    },
    redraw: (visit, feedback) =>
      drawDesk(visit, deskParamsOf(visit.body), { feedback }),
  });
}
