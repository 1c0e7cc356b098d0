// The two steps of editing a call: the form, and the preview that approves it.
import { withEdits } from "../../../src/calls/edit.ts";
import { type EditDraft, editForm } from "../../../src/cards/edit/form.ts";
import { previewCard } from "../../../src/cards/edit/preview.ts";
import { cardOf } from "../../../src/cards/hold/card.ts";
import { labelOf } from "../../../src/cards/message/button.ts";
import type { FormValues } from "../../../src/cards/message/form.ts";
import { type Content, type Html, html } from "../html.ts";
import {
  callPath,
  deskParamsOf,
  deskPath,
  isFromDesk,
  withQuery,
} from "../paths.ts";
import {
  form,
  inputsHtml,
  linkButton,
  notice,
  type Visit,
} from "./elements.ts";
import { itemPage } from "./frame.ts";
import { cardHtml } from "./hold.ts";

export const WEB_FORM = { fields: 50, characters: 50_000 };

const TOO_LARGE = notice(
  "neutral",
  html`The editable values of this call do not fit in a form. Use <code>desk approve --set</code>.`,
);

/** Links to where the person came from: the call's page, or the desk with the call open. */
function backButton(visit: Visit, { view }: EditDraft, label: string): Html {
  const { returnFields } = visit;
  const path = isFromDesk(returnFields)
    ? deskPath({ ...deskParamsOf(returnFields), open: view.hold.id })
    : callPath(view.hold.id);
  return linkButton(visit, path, label, "large");
}

/** The whole card, with the form in place of its buttons. `id` is the hold's, or an earlier preview's. */
export function editPage(
  visit: Visit,
  id: string,
  draft: EditDraft,
  refusal?: Content,
  values?: FormValues,
): Html {
  const { view } = draft;
  const card = cardOf(view, visit.now);
  const pageWith = (above: Content, controls: Html) =>
    itemPage(visit, card.notification, [
      above,
      cardHtml(visit, view, card, controls),
    ]);
  const fields = editForm(draft, WEB_FORM);
  if (!fields) {
    const back = html`<div class="buttons">${backButton(visit, draft, "Back")}</div>`;
    return pageWith(refusal ?? TOO_LARGE, back);
  }
  const content = html`<div class="fields" id="edit">
    <h2>${fields.title}</h2>
    ${inputsHtml(fields, values)}
    <div class="buttons"><button class="large filled">${fields.submit}</button>${backButton(visit, draft, "Cancel")}</div>
  </div>`;
  const { round } = view.hold;
  return pageWith(
    refusal,
    form(visit, `${callPath(id)}/edit`, { round }, content),
  );
}

/** Shows before and after, and then every argument as it would run. */
export function previewPage(visit: Visit, id: string, draft: EditDraft): Html {
  const { view, edits } = draft;
  const edited = { ...view, args: withEdits(view.args, edits) };
  const { args } = cardOf(edited, visit.now);
  const card = { ...previewCard(id, draft), args };
  const editPath = withQuery(`${callPath(id)}/edit`, { ...visit.returnFields });
  // Approve can come first here, because the page ignores taps for a moment after it loads.
  const buttons = card.buttons
    .toReversed()
    .map((button) =>
      button.action === "edit"
        ? linkButton(visit, editPath, labelOf(button), "large")
        : html`<button class="large filled good">${labelOf(button)}</button>`,
    );
  const content = html`<div class="buttons">${buttons}${backButton(visit, draft, "Cancel")}</div>`;
  const controls = form(visit, `${callPath(id)}/preview`, {}, content);
  return itemPage(
    visit,
    card.notification,
    cardHtml(visit, edited, card, controls),
  );
}
