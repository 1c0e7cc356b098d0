import type { Typed } from "../../../src/cards/form.ts";
import { type Content, type Html, html } from "../html.ts";
import { dialog, dialogButtons, form, page, type Visit } from "./frame.ts";

function pauseForm(visit: Visit, buttons: Content, typed: Typed = {}): Html {
  const content = html`<div class="fields">
    <h2>Pause agents</h2>
    <p class="quiet">Calls that would run unasked wait for a person, and unused approvals are asked again.</p>
    <label>Agent <input name="agent" value="${typed.agent}" placeholder="Every agent" autocapitalize="off" autofocus></label>
    <label>Connector <input name="connector" value="${typed.connector}" placeholder="Every connector" autocapitalize="off"></label>
    <label>For <input name="for" value="${typed.for}" placeholder="Until resumed, or 30m, 1h, 2d" autocapitalize="off"></label>
    <label class="choice"><input type="checkbox" name="block" value="1"${typed.block && html` checked`}> Block the calls instead of asking</label>
    ${buttons}
  </div>`;
  return form(visit, "/pause", {}, content);
}

export function pauseButton(visit: Visit): Html {
  const content = pauseForm(visit, dialogButtons("pause", "Pause"));
  return dialog("pause", "Pause", "Pause agents", content);
}

/** A refused pause, as it was typed. */
export function pausePage(visit: Visit, news: Content, typed: Typed): Html {
  const buttons = html`<div class="buttons"><button class="filled">Pause</button><a class="button" href="${visit.base}/">Cancel</a></div>`;
  return page(
    visit,
    "Pause",
    html`<h1>Nothing was paused</h1>${news}<section class="panel padded">${pauseForm(visit, buttons, typed)}</section>`,
  );
}
