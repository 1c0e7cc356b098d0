import { withEdits } from "../../../src/calls/edit.ts";
import { type EditDraft, editForm } from "../../../src/cards/edit/form.ts";
import { previewCard } from "../../../src/cards/edit/preview.ts";
import { cardOf } from "../../../src/cards/hold/card.ts";
import { labelOf } from "../../../src/cards/message/button.ts";
import type { FormValues } from "../../../src/cards/message/form.ts";
import { withQuery } from "../here.ts";
import { type Content, type Html, html } from "../html.ts";
import { isFromDesk, pathOf, placeOf } from "../place.ts";
import { form, notice, type Visit } from "./frame.ts";
import { cardHtml, itemPage } from "./hold.ts";
import { inputsHtml } from "./inputs.ts";

export const WEB_FORM = { fields: 50, characters: 50_000 };

export const callPath = (id: string) => `/calls/${encodeURIComponent(id)}`;

function linkButton(visit: Visit, path: string, label: string): Html {
  return html`<a class="button large" href="${visit.base}${path}">${label}</a>`;
}

/** Where the person came from: the call's page, or the desk with the call open. */
function wayBack({ carried }: Visit, { view }: EditDraft): string {
  return isFromDesk(carried)
    ? pathOf({ ...placeOf(carried), open: view.hold.id })
    : callPath(view.hold.id);
}

/** The whole card, with the form in place of its buttons. `id` is the hold's, or that of a preview to go on from. */
export function editPage(
  visit: Visit,
  id: string,
  draft: EditDraft,
  news?: Content,
  typed?: FormValues,
): Html {
  const { view } = draft;
  const fields = editForm(draft, WEB_FORM);
  const back = linkButton(
    visit,
    wayBack(visit, draft),
    fields ? "Cancel" : "Back",
  );
  const controls = fields
    ? form(
        visit,
        `${callPath(id)}/edit`,
        { round: view.hold.round },
        html`<div class="fields" id="edit">
          <h2>${fields.title}</h2>
          ${inputsHtml(fields, typed)}
          <div class="buttons"><button class="large filled">${fields.submit}</button>${back}</div>
        </div>`,
      )
    : html`<div class="buttons">${back}</div>`;
  const noRoom = notice(
    "neutral",
    html`No form can hold what is editable here. Use <code>desk approve --set</code>.`,
  );
  const card = cardOf(view, visit.now);
  return itemPage(visit, card.notification, [
    news ?? (!fields && noRoom),
    cardHtml(visit, view, card, controls),
  ]);
}

/** Before and after, and then every argument as it would run. */
export function previewPage(visit: Visit, id: string, draft: EditDraft): Html {
  const edited = {
    ...draft.view,
    args: withEdits(draft.view.args, draft.edits),
  };
  const card = {
    ...previewCard(id, draft),
    args: cardOf(edited, visit.now).args,
  };
  const again = withQuery(`${callPath(id)}/edit`, { ...visit.carried });
  // Approve can come first here, since the page ignores a second tap while it settles.
  const buttons = card.buttons
    .toReversed()
    .map((button) =>
      button.action === "edit"
        ? linkButton(visit, again, labelOf(button))
        : html`<button class="large filled good">${labelOf(button)}</button>`,
    );
  const cancel = linkButton(visit, wayBack(visit, draft), "Cancel");
  const controls = form(
    visit,
    `${callPath(id)}/preview`,
    {},
    html`<div class="buttons">${buttons}${cancel}</div>`,
  );
  return itemPage(
    visit,
    card.notification,
    cardHtml(visit, edited, card, controls),
  );
}
