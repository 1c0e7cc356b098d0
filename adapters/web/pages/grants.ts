import { grantLines } from "../../../src/cards/grants.ts";
import { LABELS } from "../../../src/cards/message/button.ts";
import type { Grant } from "../../../src/grants/grant.ts";
import { type Content, type Html, html } from "../html.ts";
import { form, live, type Visit } from "./elements.ts";
import { page } from "./frame.ts";
import { blocksHtml } from "./spans.ts";

const NO_GRANTS = html`<section class="panel alone">
  <h2>No grant is in force</h2>
  <p>A grant lets similar calls run for a while without asking. To make one, press “${LABELS.more}” on a held call whose rule offers it.</p>
</section>`;

export function grantRow(visit: Visit, grant: Grant): Html {
  const path = `/grants/${encodeURIComponent(grant.id)}/revoke`;
  const revoke = html`<button class="danger">${LABELS.revoke}</button>`;
  return html`<li class="grant" id="grant-${grant.id}" data-row>
    <div>${blocksHtml(visit, grantLines(grant))}</div>
    ${form(visit, path, { here: visit.here }, revoke)}
  </li>`;
}

export function grantsPage(
  visit: Visit,
  grants: Grant[],
  refusal?: Content,
): Html {
  const rows = html`<ol class="panel rows">${grants.map((one) => grantRow(visit, one))}</ol>`;
  const content = html`
    <div class="bar"><h1>Grants</h1></div>
    ${refusal}
    <div ${live("grants", "grants")} data-steady>${grants.length > 0 ? rows : NO_GRANTS}</div>`;
  return page({ ...visit, address: "/grants" }, "Grants", content);
}
