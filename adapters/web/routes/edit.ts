// An edit goes from its form to a preview, and is approved only there. "Edit again" opens the form
// with the preview's id in place of the hold's.
import { z } from "zod";
import { argsOfForm, changedTexts } from "../../../src/cards/edit/form.ts";
import {
  approvePreview,
  isPreviewId,
  readDraft,
  readPreview,
  savePreview,
} from "../../../src/operations/desk/edit-preview.ts";
import type { Html } from "../html.ts";
import { editPage, previewPage, WEB_FORM } from "../pages/edit.ts";
import { callPath, isFromDesk, returnFields, withQuery } from "../paths.ts";
import { pressOnDesk } from "./answers.ts";
import { drawItemPage } from "./desk.ts";
import { asRefusal, type PageRequest, type Router } from "./router.ts";

const FORM_PATH = "/calls/:id/edit";
const PREVIEW_PATH = "/calls/:id(^e_\\w+)/preview";
/** URL encoding turns one character into as many as nine bytes. */
const LARGEST_FORM = 2 * 1024 * 1024;

const editFields = z
  .object({ round: z.coerce.number().int() })
  .catchall(z.string());

/** Passes the way back to the desk on from one step to the next. */
function withReturnFields(visit: PageRequest): PageRequest {
  const from = visit.body ?? visit.query;
  return { ...visit, returnFields: returnFields.parse(from) };
}

async function holdIdOf({ context, actor, id }: PageRequest): Promise<string> {
  return isPreviewId(id) ? (await readPreview(context, actor, id)).hold : id;
}

async function drawCall(visit: PageRequest, notice: Html) {
  const id = await holdIdOf(visit);
  return drawItemPage({ ...withReturnFields(visit), id }, { notice });
}

async function drawDraft(visit: PageRequest, draw: typeof previewPage) {
  try {
    const draft = await readDraft(visit.context, visit.actor, visit.id);
    return draw(withReturnFields(visit), visit.id, draft);
  } catch (error) {
    if (asRefusal(error).code !== "conflict") throw error;
    // The call no longer waits for this edit, so show the call instead.
    return callPath(await holdIdOf(visit));
  }
}

export function editRoutes(router: Router): void {
  router.page(FORM_PATH, (visit) => drawDraft(visit, editPage));
  router.page(PREVIEW_PATH, (visit) => drawDraft(visit, previewPage));

  router.form(FORM_PATH, {
    fields: editFields,
    bodyLimit: LARGEST_FORM,
    async submit({ context, actor, id, body }, { round, ...values }) {
      const draft = await readDraft(context, actor, id, round);
      const preview = await savePreview(context, actor, draft, {
        args: argsOfForm(draft, WEB_FORM, changedTexts(draft, values)),
        reason: values.reason,
      });
      const query = { ...returnFields.parse(body), pressed: 1 };
      return withQuery(`${callPath(preview.id)}/preview`, query);
    },
    async redraw(visit, notice, { round, ...values }) {
      const { context, actor, id } = visit;
      try {
        const draft = await readDraft(context, actor, id, round);
        return editPage(withReturnFields(visit), id, draft, notice, values);
      } catch (error) {
        asRefusal(error);
        return drawCall(visit, notice);
      }
    },
  });

  router.form(PREVIEW_PATH, {
    fields: z.unknown(),
    async submit(visit) {
      const { context, actor, id, body } = visit;
      if (isFromDesk(body))
        return pressOnDesk(visit, { action: "approve", item: id });
      await approvePreview(context, actor, id);
      return `${callPath(await holdIdOf(visit))}?pressed=1`;
    },
    redraw: drawCall,
  });
}
