import { LABELS } from "../../../src/cards/message/button.ts";
import { time, untrusted } from "../../../src/cards/message/message.ts";
import { describePause, type Pause } from "../../../src/holds/pauses.ts";
import { type Content, type Html, html } from "../html.ts";
import {
  dialog,
  form,
  linkButton,
  live,
  mainButton,
  type Option,
  selectOptions,
  type Visit,
} from "./elements.ts";
import { spansHtml } from "./spans.ts";

/** More are folded into one line, or they would cover a phone's screen. */
const MOST_PAUSES_SHOWN = 2;

interface PauseValues {
  agent?: string;
  connector?: string;
  for?: string;
  block?: boolean;
}

function fieldsHtml(agents: string[], values: PauseValues = {}): Html {
  // A refused name stays selected, or a second press would pause every agent.
  const names = agents.map((name): Option => [name, name]);
  const options = selectOptions([["", "Every agent"], ...names], values.agent);
  return html`
    <p class="quiet">Calls that the policy would allow wait for a person instead, and unused approvals must be given again.</p>
    <label>Agent <select name="agent">${options}</select></label>
    <label>Connector <input name="connector" value="${values.connector}" placeholder="Every connector" autocapitalize="off"></label>
    <label>For <input name="for" value="${values.for}" placeholder="Until resumed, or 30m, 1h, 2d" autocapitalize="off"></label>
    <label class="choice"><input type="checkbox" name="block" value="1"${values.block && html` checked`}> Block the calls instead of asking</label>`;
}

export function pauseButton(
  visit: Visit,
  agents = visit.viewer?.agents ?? [],
): Html {
  return dialog({
    id: "pause",
    label: LABELS.pause,
    title: "Pause agents",
    content: fieldsHtml(agents),
    buttons: mainButton(LABELS.pause),
    wrap: (content) => form(visit, "/pause", { here: visit.here }, content),
  });
}

/** The form again after a refusal, with what was typed. */
export function refusedPauseForm(
  visit: Visit,
  agents: string[],
  values: PauseValues,
  refusal: Content,
): Html {
  const content = html`<div class="fields">
    <h1>Nothing was paused</h1>
    ${refusal}
    ${fieldsHtml(agents, values)}
    <label class="choice"><input type="checkbox" name="unseen" value="1"> The name is right as it stands (--unseen)</label>
    <div class="buttons">${mainButton(LABELS.pause)}${linkButton(visit, visit.here ?? "/", "Cancel", "plain")}</div>
  </div>`;
  return html`<section class="panel padded">${form(visit, "/pause", { here: visit.here }, content)}</section>`;
}

export function resumeButton(visit: Visit, pause: string | number): Html {
  const fields = { pause, here: visit.here };
  return form(visit, "/resume", fields, mainButton(LABELS.resume));
}

function pauseNotice(visit: Visit, pause: Pause): Html {
  const words = spansHtml(visit, [
    untrusted(describePause(pause)),
    pause.until && [" until ", time(pause.until)],
  ]);
  return html`<div class="notice ${pause.block ? "bad" : "waiting"}" id="pause-${pause.number}">
    <p><b>Paused by ${pause.by.person}:</b> ${words}.</p>
    ${visit.viewer?.isManager && resumeButton(visit, pause.number)}
  </div>`;
}

export function pauseBanner(visit: Visit): Html {
  const { pauses = [] } = visit;
  const notices = pauses.map((pause) => pauseNotice(visit, pause));
  const tone = pauses.some(({ block }) => block) ? "bad" : "waiting";
  const folded =
    pauses.length > MOST_PAUSES_SHOWN &&
    html`<details id="all-pauses"><summary class="notice ${tone}"><b>${pauses.length} pauses are in force</b></summary><div class="pauses">${notices}</div></details>`;
  return html`<div class="pauses" ${live("paused", "pauses")}>${folded || notices}</div>`;
}
