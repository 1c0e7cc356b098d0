import { time } from "../../../src/cards/message/message.ts";
import { type Content, type Html, html } from "../html.ts";
import {
  dialog,
  form,
  linkButton,
  live,
  mainButton,
  type Viewer,
  type Visit,
} from "./elements.ts";
import { spansHtml } from "./spans.ts";

const TITLE = "Take time away";
const SUBMIT = "I am away";

function fieldsHtml({ cover }: Viewer, until?: string): Html {
  return html`
    <p class="quiet">${cover ? `${cover} decides calls in your place.` : "The team file names no cover for you."} You are pinged only for a P0, or if nobody else can decide.</p>
    <label>Until <input name="until" value="${until}" placeholder="Until you are back, or Monday, 3d" autocapitalize="off"></label>`;
}

export function awayButton(visit: Visit, viewer: Viewer): Html {
  return dialog({
    id: "away",
    label: "Away",
    style: "plain",
    title: TITLE,
    content: fieldsHtml(viewer),
    buttons: mainButton(SUBMIT),
    wrap: (content) => form(visit, "/away", { here: visit.here }, content),
  });
}

/** The form again after a refusal, with what was typed. */
export function refusedAwayForm(
  visit: Visit & { viewer: Viewer },
  until: string | undefined,
  refusal: Content,
): Html {
  const content = html`<div class="fields">
    <h1>${TITLE}</h1>
    ${refusal}
    ${fieldsHtml(visit.viewer, until)}
    <div class="buttons">${mainButton(SUBMIT)}${linkButton(visit, visit.here ?? "/", "Cancel", "plain")}</div>
  </div>`;
  return html`<section class="panel padded">${form(visit, "/away", { here: visit.here }, content)}</section>`;
}

export function awayBanner(visit: Visit, { away, cover }: Viewer): Html {
  const notice =
    away &&
    html`<div class="notice neutral">
      <p><b>You are away</b>${away.until && spansHtml(visit, [" until ", time(away.until)])}.${cover && ` ${cover} decides calls in your place.`}</p>
      ${form(visit, "/back", { here: visit.here }, mainButton("I am back"))}
    </div>`;
  return html`<div class="pauses" ${live("absence", "desk")}>${notice}</div>`;
}
