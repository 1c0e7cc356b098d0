// A finding's card, and the buttons that it shares with the finding's row.
import {
  answerSpans,
  findingButtons,
  optionButtons,
  takesAnswer,
} from "../../../src/cards/desk/row.ts";
import { linksField } from "../../../src/cards/links.ts";
import { type Button, labelOf } from "../../../src/cards/message/button.ts";
import { type FormValues, formOf } from "../../../src/cards/message/form.ts";
import {
  code,
  phrase,
  time,
  withLocalTimes,
} from "../../../src/cards/message/message.ts";
import type { FindingItem } from "../../../src/desk/item.ts";
import { OWN_SOURCE } from "../../../src/findings/finding.ts";
import { shortHash } from "../../../src/text/hash.ts";
import { visible } from "../../../src/text/visible.ts";
import { type Content, type Html, html } from "../html.ts";
import { denyAllDialog } from "./batch.ts";
import {
  dialog,
  form,
  inputsHtml,
  linkButton,
  mainButton,
  shortcut,
  type Visit,
} from "./elements.ts";
import { liveCard } from "./hold.ts";
import { resumeButton } from "./pause.ts";
import { fieldsHtml, spansHtml, textHtml } from "./spans.ts";

export const FINDING_KEYS: Partial<Record<Button["action"], string>> = {
  resolve: "e",
  answer: "e",
  defer: "s",
  ack: "c",
  drop: "#",
};

/** Identifies the wording of a question that waits, so that the script never swaps it under the reader. */
export function questionVersion(item: FindingItem): string | undefined {
  if (!takesAnswer(item)) return undefined;
  const { title, detail, url, options } = item;
  return shortHash(JSON.stringify([title, detail, url, options]));
}

function buttonForm(visit: Visit, button: Button, content: Content): Html {
  const { action, item, round, option } = button;
  const path = `/findings/${encodeURIComponent(item)}`;
  return form(visit, path, { action, round, option }, content);
}

export function optionsHtml(visit: Visit, options: Button[]): Content {
  if (options.length === 0) return undefined;
  const forms = options.map((option) => {
    const button = html`<button class="filled option"><bdi>${labelOf(option)}</bdi></button>`;
    return buttonForm(visit, option, button);
  });
  return html`<div class="buttons options">${forms}</div>`;
}

/** Only the open card's buttons have shortcut keys. */
export function buttonHtml(
  visit: Visit,
  item: FindingItem,
  button: Button,
  where: "row" | "card",
): Html {
  const { action } = button;
  const id = `${where}-${action}-${item.id}`;
  const label = labelOf(button);
  const key = where === "card" ? FINDING_KEYS[action] : undefined;
  const wrap = (content: Html) => buttonForm(visit, button, content);
  if (action === "resume") return resumeButton(visit, button.item);
  if (action === "pause") return wrap(mainButton(label));
  if (action === "deny_all")
    return denyAllDialog(id, `all that ${item.agent} waits for`, wrap);

  const fields = formOf(button);
  if (!fields) return wrap(html`<button${shortcut(key)}>${label}</button>`);
  const isMain = key === FINDING_KEYS.resolve && !item.options;
  return dialog({
    id,
    label,
    style: isMain ? "filled" : "",
    key,
    title: fields.title,
    content: html`<p>${textHtml(item.title)}</p>${inputsHtml(fields)}`,
    buttons: mainButton(fields.submit),
    wrap,
  });
}

/** The form of a refused press, with what was typed in it. Undefined if nothing was. */
function retryForm(visit: Visit, button: Button, values: FormValues): Content {
  const fields = formOf(button);
  if (!fields || !Object.values(values).some(Boolean)) return undefined;
  const content = html`<div class="fields" id="retry">
    ${inputsHtml(fields, values)}
    <div class="buttons">${mainButton(fields.submit)}${linkButton(visit, visit.address ?? "/", "Cancel")}</div>
  </div>`;
  return buttonForm(visit, button, content);
}

function textSection(title: string, content: Content): Content {
  if (!content) return undefined;
  return html`<section><h2>${title}</h2><p class="detail" dir="auto">${content}</p></section>`;
}

const multiline = (text = "") => visible(text.replaceAll("\r\n", "\n"));

function detailHtml(visit: Visit, { source, detail = "" }: FindingItem) {
  const spans = source === OWN_SOURCE ? withLocalTimes(detail) : [];
  // Spans have no line breaks, so they are used only for a text that has a time in it.
  return spans.length > 1 ? spansHtml(visit, spans) : multiline(detail);
}

export function findingCard(
  visit: Visit,
  item: FindingItem,
  refused?: { action?: Button["action"]; values?: FormValues },
): Html {
  const { id, round, severity, title, url } = item;
  const answer = answerSpans(item);
  const origin = phrase`From ${code(item.source)}, first seen ${time(item.firstSeen)}`;
  const { action, values = {} } = refused ?? {};
  const retry = action && retryForm(visit, { action, item: id, round }, values);
  const buttons = findingButtons(item, visit.viewer?.isManager).map((button) =>
    buttonHtml(visit, item, button, "card"),
  );
  const controls = html`${optionsHtml(visit, optionButtons(item))}<div class="buttons">${buttons}</div>`;
  const card = html`<article class="panel card finding">
    <header>
      <p class="quiet"><span class="severity ${severity}">${severity}</span> ${item.isQuestion ? "Question" : "Finding"} · ${item.reasons.join(" · ")}</p>
      <h1>${textHtml(title)}</h1>
      <p class="quiet">${spansHtml(visit, origin)}</p>
      ${answer.length > 0 && html`<p class="status">${spansHtml(visit, answer)}</p>`}
    </header>
    ${textSection("Detail", detailHtml(visit, item))}
    ${url && html`<section><h2>Address</h2><p>${spansHtml(visit, code(url))}</p></section>`}
    ${item.links.length > 0 && html`<section>${fieldsHtml(visit, linksField(item.links))}</section>`}
    ${textSection("Chosen", multiline(item.choice))}
    ${textSection("Note", multiline(item.note))}
    <footer>${retry || controls}</footer>
  </article>`;
  // A reload has no retry form, and the script would report that as a change.
  return retry ? card : liveCard(card, questionVersion(item), answer);
}
