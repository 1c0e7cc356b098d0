import { type Button, labelOf } from "../../../src/cards/button.ts";
import type { Card } from "../../../src/cards/card.ts";
import { formOf } from "../../../src/cards/form.ts";
import type { Field, Line } from "../../../src/cards/message.ts";
import { type Content, type Html, html } from "../html.ts";
import { form, page, type Visit } from "./frame.ts";
import { fieldHtml, lineHtml, spansHtml } from "./spans.ts";

const LOOKS: Partial<Record<Button["action"], string>> = {
  approve: "large filled good approve",
  deny: "large danger deny",
  undo: "large undo",
};

function headingHtml(visit: Visit, { spans }: Line): Html {
  const [state, ...tool] = spans;
  if (typeof state !== "string")
    return html`<h1>${spansHtml(visit, spans)}</h1>`;
  return html`<h1><span class="state">${state.replace(/: $/, " ")}</span>${spansHtml(visit, tool)}</h1>`;
}

function headHtml(visit: Visit, block: Line | Field): Html {
  if (block.kind === "field") return html`<dl>${fieldHtml(visit, block)}</dl>`;
  return block.style === "heading"
    ? headingHtml(visit, block)
    : lineHtml(visit, block);
}

function section(visit: Visit, title: string, fields: Field[]): Content {
  if (fields.length === 0) return undefined;
  return html`<section><h2>${title}</h2><dl>${fields.map((one) => fieldHtml(visit, one))}</dl></section>`;
}

/** A textarea, since Enter in an input would press the first button, which is Approve. */
function reasonBox(
  deny: Button | undefined,
  typed: string | undefined,
): Content {
  const question = deny && formOf(deny)?.fields[0];
  if (!question) return undefined;
  return html`<label>
    <span>${question.label} <small>(optional) Used only if you deny. Say what the agent should do instead.</small></span>
    <textarea name="reason" rows="2" maxlength="${question.longest}">${typed}</textarea>
  </label>`;
}

function decision(
  visit: Visit,
  all: Button[],
  typed?: string,
  more?: Content,
): Content {
  const buttons = all.filter(({ action }) => action in LOOKS);
  const [first] = buttons;
  if (!first) return undefined;
  const path = `/calls/${encodeURIComponent(first.item)}`;
  const fields = { round: first.round };
  const pressable = buttons.map(
    (button) =>
      html`<button class="${LOOKS[button.action]}" name="action" value="${button.action}">${labelOf(button)}</button>`,
  );
  const deny = buttons.find(({ action }) => action === "deny");
  const others = more && html`<div class="buttons others">${more}</div>`;
  return form(
    visit,
    path,
    fields,
    html`<div class="fields">${reasonBox(deny, typed)}<div class="places">${pressable}${others}</div></div>`,
  );
}

export function holdPage(
  visit: Visit,
  card: Card,
  news?: Content,
  typed?: string,
  more?: Content,
): Html {
  return cardPage(
    visit,
    card,
    news,
    decision(visit, card.buttons, typed, more),
  );
}

/** The whole card. Its controls come after the last argument, so nobody reaches Approve before it. */
export function cardPage(
  visit: Visit,
  card: Card,
  news: Content,
  controls: Content,
): Html {
  const head = card.head.map((block) => headHtml(visit, block));
  return page(
    visit,
    card.notification,
    html`
      <nav><a class="quiet" href="${visit.base}/">← Your desk</a></nav>
      ${news}
      <article class="panel card ${card.tone}">
        <header>${head}</header>
        ${section(visit, "Arguments", card.args)}
        ${section(visit, "In the agent's words", card.claims)}
        <footer>
          ${controls}
          <div>${card.foot.map((line) => lineHtml(visit, line))}</div>
        </footer>
      </article>`,
  );
}
