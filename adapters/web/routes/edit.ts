// An edit goes from its form to a preview, and is approved only there. "Edit again" opens the form
// with the preview's id in place of the hold's.
import { z } from "zod";
import { argsOfForm, changedTexts } from "../../../src/cards/edit/form.ts";
import type { Context } from "../../../src/operations/context.ts";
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
import type { SignedIn } from "../site.ts";
import { pressOnDesk } from "./answers.ts";
import { drawItemPage } from "./desk.ts";
import { asRefusal, type Router } from "./router.ts";

const FORM_PATH = "/calls/:id/edit";
const PREVIEW_PATH = "/calls/:id(^e_\\w+)/preview";
/** URL encoding turns one character into as many as nine bytes. */
const LARGEST_FORM = 2 * 1024 * 1024;

const editFields = z
  .object({ round: z.coerce.number().int() })
  .catchall(z.string());

/** Passes the way back to the desk on from one step to the next. */
function withReturnFields(visit: SignedIn, from: unknown): SignedIn {
  return { ...visit, returnFields: returnFields.parse(from) };
}

export function editRoutes(router: Router, context: Context): void {
  async function holdIdOf({ actor }: SignedIn, id: string): Promise<string> {
    return isPreviewId(id) ? (await readPreview(context, actor, id)).hold : id;
  }

  async function drawCall(visit: SignedIn, id: string, notice: Html) {
    const holdId = await holdIdOf(visit, id);
    return drawItemPage(context, visit, holdId, {}, { notice });
  }

  function addPage(path: string, draw: typeof previewPage) {
    router.page(path, async (visit, { params: { id }, query }) => {
      try {
        const draft = await readDraft(context, visit.actor, id);
        return draw(withReturnFields(visit, query), id, draft);
      } catch (error) {
        if (asRefusal(error).code !== "conflict") throw error;
        // The call no longer waits for this edit, so show the call instead.
        return callPath(await holdIdOf(visit, id));
      }
    });
  }

  addPage(FORM_PATH, editPage);
  addPage(PREVIEW_PATH, previewPage);

  router.form(FORM_PATH, {
    fields: editFields,
    bodyLimit: LARGEST_FORM,
    async submit({ actor }, { round, ...values }, { params, body }) {
      const draft = await readDraft(context, actor, params.id, round);
      const preview = await savePreview(context, actor, draft, {
        args: argsOfForm(draft, WEB_FORM, changedTexts(draft, values)),
        reason: values.reason,
      });
      const query = { ...returnFields.parse(body), pressed: 1 };
      return withQuery(`${callPath(preview.id)}/preview`, query);
    },
    async redraw(
      signedIn,
      { round, ...values },
      { params: { id }, body },
      notice,
    ) {
      const visit = withReturnFields(signedIn, body);
      try {
        const draft = await readDraft(context, visit.actor, id, round);
        return editPage(visit, id, draft, notice, values);
      } catch (error) {
        asRefusal(error);
        return drawCall(visit, id, notice);
      }
    },
  });

  router.form(PREVIEW_PATH, {
    fields: z.unknown(),
    async submit(visit, body, { params: { id } }) {
      if (isFromDesk(body))
        return pressOnDesk(context, visit, body, {
          action: "approve",
          item: id,
        });
      await approvePreview(context, visit.actor, id);
      return `${callPath(await holdIdOf(visit, id))}?pressed=1`;
    },
    redraw: (visit, body, { params }, notice) =>
      drawCall(withReturnFields(visit, body), params.id, notice),
  });
}
