// A held call's card, and the form that decides it.
import {
  ALWAYS_TITLE,
  alwaysParts,
  durationButtons,
  GRANT_TITLE,
  offerLine,
  ruleButton,
} from "../../../src/cards/grants.ts";
import type { Card } from "../../../src/cards/hold/card.ts";
import {
  approvalCount,
  decisionSpans,
} from "../../../src/cards/hold/status-lines.ts";
import {
  type Button,
  LABELS,
  labelOf,
} from "../../../src/cards/message/button.ts";
import type { Field, Part, Span } from "../../../src/cards/message/message.ts";
import { MAX_REASON } from "../../../src/desk/reason.ts";
import {
  approversOf,
  awaitedFor,
  decidersOf,
  isBarred,
} from "../../../src/holds/deciders.ts";
import type { Hold } from "../../../src/holds/hold.ts";
import type { HoldView } from "../../../src/holds/view.ts";
import { hasVoted, mayUndo, whyBarred } from "../../../src/holds/votes.ts";
import type { Team } from "../../../src/team/team.ts";
import { shortHash } from "../../../src/text/hash.ts";
import { type Content, type Html, html } from "../html.ts";
import { callPath, withQuery } from "../paths.ts";
import {
  dialog,
  form,
  linkButton,
  live,
  notice,
  type Visit,
} from "./elements.ts";
import { blocksHtml, fieldsHtml, spansHtml } from "./spans.ts";

/** The style sheet gives each of these a column of its own, so a double tap cannot hit another. */
const COLUMN_STYLES: Partial<Record<Button["action"], string>> = {
  approve: "large filled good approve",
  deny: "large danger deny",
  undo: "large undo",
};

/**
 * A card that the script keeps up to date. `version` identifies what a press would cover. The script
 * never swaps one version for another under the reader, and shows `changeNotice` instead.
 */
export function liveCard(
  card: Content,
  version: string | undefined,
  changeNotice: Span[] = [],
): Html {
  const textOf = (span: Span) => {
    if (typeof span === "string") return span;
    return "text" in span ? span.text : "later";
  };
  const words = changeNotice.map(textOf).join("");
  return html`<div class="whole" ${live("card", "desk", "grants")}${version && html` data-pinned="${version}"`}${words && html` data-news="${words}."`}>${card}</div>`;
}

function headHtml(visit: Visit, block: Part): Content {
  if (block.kind === "field" || block.style !== "heading")
    return blocksHtml(visit, [block]);
  const [state, ...tool] = block.spans;
  if (typeof state !== "string")
    return html`<h1>${spansHtml(visit, block.spans)}</h1>`;
  return html`<h1><span class="state">${state.replace(/(:| ·) $/, " ")}</span>${spansHtml(visit, tool)}</h1>`;
}

/** The controls come after the last argument, so that nobody reaches Approve without passing them all. */
export function articleHtml(
  visit: Visit,
  card: Card,
  controls?: Content,
): Html {
  const section = (title: string, fields: Field[]) =>
    fields.length > 0 &&
    html`<section><h2>${title}</h2>${fieldsHtml(visit, fields)}</section>`;
  return html`<article class="panel card ${card.tone}">
    <header>${card.head.map((block) => headHtml(visit, block))}</header>
    ${section("Arguments", card.args)}
    ${section("In the agent's words", card.claims)}
    <footer>${controls}<div>${blocksHtml(visit, card.foot)}</div></footer>
  </article>`;
}

export function cardHtml(
  visit: Visit,
  { hold, args, offered }: HoldView,
  card: Card,
  controls: Content,
  above?: Content,
): Html {
  const article = articleHtml(visit, card, controls);
  if (hold.state.status !== "pending")
    return liveCard(article, undefined, decisionSpans(hold));
  const grants = offered && durationButtons(hold, offered);
  const version = shortHash(
    JSON.stringify([hold.id, hold.round, args, grants]),
  );
  return liveCard([above, article], version);
}

function grantDialog(visit: Visit, { hold, offered }: HoldView): Content {
  if (!offered) return undefined;
  return dialog({
    id: "more",
    label: LABELS.more,
    style: "large",
    title: GRANT_TITLE,
    content: blocksHtml(visit, [offerLine(offered)]),
    buttons: durationButtons(hold, offered).map(
      (button) =>
        html`<button name="span" value="${button.option}">${labelOf(button)}</button>`,
    ),
  });
}

function alwaysDialog(visit: Visit, { hold, offered }: HoldView): Content {
  if (!offered?.always) return undefined;
  const button = ruleButton(hold, offered);
  return dialog({
    id: "always",
    label: LABELS.always,
    style: "large",
    title: ALWAYS_TITLE,
    content: blocksHtml(visit, alwaysParts(offered, offered.always)),
    buttons: [
      html`<button name="always" value="${button.option}">${labelOf(button)}</button>`,
    ],
  });
}

/** It is a textarea because Enter in an input would press the form's first button, which is Approve. */
function reasonInput(reason?: string): Html {
  return html`<label>
    <span>Reason <small>(optional) Used only if you deny. Say what the agent should do instead.</small></span>
    <textarea id="reason" name="reason" rows="2" data-focus-key="d"${reason && html` data-typed`} maxlength="${MAX_REASON}">${reason}</textarea>
  </label>`;
}

function decisionForm(
  visit: Visit,
  view: HoldView,
  buttons: Button[],
  reason?: string,
): Content {
  const inColumns = buttons
    .filter(({ action }) => action in COLUMN_STYLES)
    .map(
      (button) =>
        html`<button class="${COLUMN_STYLES[button.action]}" name="action" value="${button.action}"${button.action === "approve" && html` data-focus-key="a"`}>${labelOf(button)}</button>`,
    );
  if (inColumns.length === 0) return undefined;
  const find = (action: string) => buttons.find((one) => one.action === action);
  const { id, round } = view.hold;
  const editPath = withQuery(`${callPath(id)}/edit`, { ...visit.returnFields });
  const others = [
    find("edit") && linkButton(visit, editPath, LABELS.edit, "large"),
    grantDialog(visit, view),
    alwaysDialog(visit, view),
  ];
  const content = html`<div class="fields">
    ${find("deny") && reasonInput(reason)}
    <div class="places">${inColumns}${others.some(Boolean) && html`<div class="buttons others">${others}</div>`}</div>
  </div>`;
  const fields = { round, undoes: find("undo")?.option };
  return form(visit, callPath(id), fields, content);
}

/** Explains why this person has no Approve button on a call that waits. */
function noApproveNotice(hold: Hold, team: Team, person: string): Content {
  if (isBarred(hold, team, person))
    return notice("neutral", whyBarred(hold, team, person));
  if (!hasVoted(hold, person)) return undefined;
  return notice("good", `Your vote is counted: ${approvalCount(hold)}.`);
}

/**
 * The card with only the buttons that the viewer can use. That is a convenience, since the operation
 * checks again. `reason` is what a refused form held.
 */
export function holdHtml(
  visit: Visit,
  view: HoldView & { team: Team },
  card: Card,
  reason?: string,
): Html {
  const { hold, team } = view;
  const person = visit.viewer?.name ?? "";
  const mayPress: Partial<Record<Button["action"], boolean>> = {
    approve: awaitedFor(hold, team, visit.now).includes(person),
    deny: decidersOf(hold, team, visit.now).includes(person),
    edit: approversOf(hold, team, visit.now).includes(person),
    undo: mayUndo(hold, team, person),
  };
  const buttons = card.buttons.filter(({ action }) => mayPress[action]);
  const controls = decisionForm(visit, view, buttons, reason);
  const above = noApproveNotice(hold, team, person);
  return cardHtml(visit, view, card, controls, above);
}
