import { LABELS } from "../../../src/cards/message/button.ts";
import { time, untrusted } from "../../../src/cards/message/message.ts";
import { describePause, type Pause } from "../../../src/holds/pauses.ts";
import { type Content, type Html, html } from "../html.ts";
import {
  dialog,
  dialogButtons,
  form,
  live,
  page,
  type Visit,
} from "./frame.ts";
import { spansHtml } from "./spans.ts";

export interface TypedPause {
  agent?: string;
  connector?: string;
  for?: string;
  block?: boolean;
}

const TITLE = "Pause agents";

function fieldsHtml(agents: string[], typed: TypedPause): Html {
  // A name that was refused stays chosen, or a second press would pause every agent.
  const names = new Set([...agents, ...(typed.agent ? [typed.agent] : [])]);
  const options = [...names].map(
    (name) =>
      html`<option value="${name}"${name === typed.agent && html` selected`}>${name}</option>`,
  );
  return html`
    <p class="quiet">Calls that would run unasked wait for a person, and unused approvals are asked again.</p>
    <label>Agent <select name="agent"><option value="">Every agent</option>${options}</select></label>
    <label>Connector <input name="connector" value="${typed.connector}" placeholder="Every connector" autocapitalize="off"></label>
    <label>For <input name="for" value="${typed.for}" placeholder="Until resumed, or 30m, 1h, 2d" autocapitalize="off"></label>
    <label class="choice"><input type="checkbox" name="block" value="1"${typed.block && html` checked`}> Block the calls instead of asking</label>`;
}

export function pauseButton(
  visit: Visit,
  agents = visit.viewer?.agents ?? [],
): Html {
  const content = html`<div class="fields">
    <h2>${TITLE}</h2>
    ${fieldsHtml(agents, {})}
    ${dialogButtons("pause", "Pause")}
  </div>`;
  const fields = { here: visit.here };
  return dialog(
    "pause",
    "Pause",
    TITLE,
    form(visit, "/pause", fields, content),
  );
}

/** The form again after a refusal, with what was typed. */
export function pausePage(
  visit: Visit,
  agents: string[],
  typed: TypedPause,
  news: Content,
): Html {
  const content = html`<div class="fields">
    <h1>Nothing was paused</h1>
    ${news}
    ${fieldsHtml(agents, typed)}
    <label class="choice"><input type="checkbox" name="unseen" value="1"> The name is right as it stands (--unseen)</label>
    <div class="buttons">
      <button class="filled">Pause</button>
      <a class="button plain" href="${visit.base}${visit.here}">Cancel</a>
    </div>
  </div>`;
  return page(
    visit,
    TITLE,
    html`<section class="panel padded">${form(visit, "/pause", { here: visit.here }, content)}</section>`,
  );
}

function resumeButton(visit: Visit, { number }: Pause): Html {
  const button = html`<button class="filled">${LABELS.resume}</button>`;
  return form(visit, "/resume", { pause: number, here: visit.here }, button);
}

function pauseLine(visit: Visit, pause: Pause): Html {
  const words = spansHtml(visit, [
    untrusted(describePause(pause)),
    ...(pause.until ? [" until ", time(pause.until)] : []),
  ]);
  return html`<div class="notice ${pause.block ? "bad" : "waiting"}" id="pause-${pause.number}">
    <p><b>Paused by ${pause.by.person}:</b> ${words}.</p>
    ${visit.viewer?.isManager && resumeButton(visit, pause)}
  </div>`;
}

/** For every page. */
export function pauseBanner(visit: Visit): Html {
  const lines = visit.pauses?.map((pause) => pauseLine(visit, pause));
  return html`<div class="pauses" ${live("paused", "pauses")}>${lines}</div>`;
}
