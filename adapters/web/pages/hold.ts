import { durationButtons } from "../../../src/cards/grants.ts";
import type { Card } from "../../../src/cards/hold/card.ts";
import { decisionSpans } from "../../../src/cards/hold/status-lines.ts";
import { type Button, labelOf } from "../../../src/cards/message/button.ts";
import { formOf } from "../../../src/cards/message/form.ts";
import type { Field, Line, Span } from "../../../src/cards/message/message.ts";
import type { HoldView } from "../../../src/holds/view.ts";
import { shortHash } from "../../../src/text/hash.ts";
import { type Content, type Html, html } from "../html.ts";
import { form, live, page, type Visit } from "./frame.ts";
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
    <textarea id="reason" name="reason" rows="2" data-focus-key="d"${typed && html` data-typed`} maxlength="${question.longest}">${typed}</textarea>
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
  const undo = buttons.find(({ action }) => action === "undo");
  const fields = { round: first.round, undoes: undo?.option };
  const pressable = buttons.map(
    (button) =>
      html`<button class="${LOOKS[button.action]}" name="action" value="${button.action}"${button.action === "approve" && html` data-focus-key="a"`}>${labelOf(button)}</button>`,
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

/**
 * A card that keeps itself current. While it has a `pin`, which stands for what a press would cover, it
 * is never exchanged for one with another. The person is told `news` instead.
 */
export function liveCard(
  card: Content,
  pin: string | undefined,
  news: Span[] = [],
): Html {
  const words = news
    .map((span) =>
      typeof span === "string" ? span : "text" in span ? span.text : "later",
    )
    .join("");
  return html`<div class="whole" ${live("card", "desk", "grants")}${pin && html` data-pinned="${pin}"`}${words && html` data-news="${words}."`}>${card}</div>`;
}

/** The whole card. Its controls come after the last argument, so nobody reaches Approve before it. */
export function cardHtml(
  visit: Visit,
  { hold, args, offered }: HoldView,
  card: Card,
  controls: Content,
  standing?: Content,
): Html {
  const article = html`<article class="panel card ${card.tone}">
    <header>${card.head.map((block) => headHtml(visit, block))}</header>
    ${section(visit, "Arguments", card.args)}
    ${section(visit, "In the agent's words", card.claims)}
    <footer>
      ${controls}
      <div>${card.foot.map((line) => lineHtml(visit, line))}</div>
    </footer>
  </article>`;
  if (hold.state.status !== "pending")
    return liveCard(article, undefined, decisionSpans(hold));
  const spans = offered && durationButtons(hold, offered);
  const pin = shortHash(JSON.stringify([hold.id, hold.round, args, spans]));
  return liveCard([standing, article], pin);
}

export function holdHtml(
  visit: Visit,
  view: HoldView,
  card: Card,
  {
    standing,
    typed,
    more,
  }: { standing: Content; typed?: string; more: Content },
): Html {
  const controls = decision(visit, card.buttons, typed, more);
  return cardHtml(visit, view, card, controls, standing);
}

/** A call or a batch on a page of its own. */
export function itemPage(visit: Visit, title: string, content: Content): Html {
  return page(
    visit,
    title,
    html`<p><a class="quiet" href="${visit.base}/">← Your desk</a></p>${content}`,
  );
}
