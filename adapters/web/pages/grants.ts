import {
  durationButtons,
  grantLines,
  offerLine,
} from "../../../src/cards/grants.ts";
import { LABELS, labelOf } from "../../../src/cards/message/button.ts";
import type { Grant } from "../../../src/grants/grant.ts";
import type { HoldView } from "../../../src/holds/view.ts";
import { type Content, type Html, html } from "../html.ts";
import { dialog, form, live, page, type Visit } from "./frame.ts";
import { lineHtml } from "./spans.ts";

/** For inside the form that decides a call. */
export function spanDialog(visit: Visit, { hold, offered }: HoldView): Content {
  if (!offered) return undefined;
  const spans = durationButtons(hold, offered).map(
    (button) =>
      html`<button name="span" value="${button.option}">${labelOf(button)}</button>`,
  );
  const title = "Approve this call, and allow more like it";
  const content = html`<div class="fields">
    <h2>${title}</h2>
    ${lineHtml(visit, offerLine(offered))}
    <div class="buttons">
      ${spans}
      <button type="button" class="plain" popovertarget="more" popovertargetaction="hide">Cancel</button>
    </div>
  </div>`;
  return dialog("more", LABELS.more, title, content, "large");
}

export function grantRow(visit: Visit, grant: Grant): Html {
  const path = `/grants/${encodeURIComponent(grant.id)}/revoke`;
  const revoke = html`<button class="danger">${LABELS.revoke}</button>`;
  return html`<li class="grant" id="grant-${grant.id}" data-row>
    <div>${grantLines(grant).map((line) => lineHtml(visit, line))}</div>
    ${form(visit, path, { here: visit.here }, revoke)}
  </li>`;
}

const EMPTY = html`<section class="panel alone">
  <h2>No grant is in force</h2>
  <p>Where the policy offers one, a held call has “${LABELS.more}” beside Approve.</p>
</section>`;

export function grantsPage(visit: Visit, all: Grant[], news?: Content): Html {
  const rows = html`<ol class="panel rows">${all.map((one) => grantRow(visit, one))}</ol>`;
  return page(
    visit,
    "Grants",
    html`
      <div class="bar"><h1>Grants</h1></div>
      ${news}
      <div ${live("grants", "grants")} data-steady>${all.length > 0 ? rows : EMPTY}</div>`,
  );
}
