import { counted } from "../../../src/cards/message/message.ts";
import type { ChangeRow } from "../../../src/reports/call-rows.ts";
import { CHANGES_SHOWN } from "../../../src/reports/recent.ts";
import { type Content, type Html, html } from "../html.ts";
import { link, type Visit } from "./elements.ts";
import { textHtml, timeHtml } from "./spans.ts";

const MOST_LINES = 5;

export function changeList(lines: string[]): Html {
  const items = lines.map((line) => html`<li>${textHtml(line)}</li>`);
  return html`<ul class="changes">${items}</ul>`;
}

function editHtml(visit: Visit, { at, changed, changes }: ChangeRow): Html {
  const when = timeHtml(visit, Date.parse(at), "relative");
  const more = changes.length - MOST_LINES;
  return html`<p><b>The ${changed} file</b> <span class="quiet">${when}</span></p>
    ${changeList(changes.slice(0, MOST_LINES))}
    ${more > 0 && html`<p>${link(visit, "/insights/audit", `${counted(more, "more line")} in the audit`)}</p>`}`;
}

export function changesPanel(visit: Visit, edits: ChangeRow[]): Content {
  if (edits.length === 0) return undefined;
  const rest = html`<p class="quiet">These are the latest ${CHANGES_SHOWN}. ${link(visit, "/insights/audit", "The audit")} has them all.</p>`;
  return html`<section class="panel part" id="changes">
    <h2>Changes to the policy and the team</h2>
    ${edits.map((edit) => editHtml(visit, edit))}
    ${edits.length === CHANGES_SHOWN && rest}
  </section>`;
}
