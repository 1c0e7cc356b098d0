import { answerSpans } from "../../../src/cards/desk/row.ts";
import {
  joined,
  type Span,
  time,
  untrusted,
} from "../../../src/cards/message/message.ts";
import { timedDetail } from "../../../src/cards/message/own-times.ts";
import type { CallItem, FindingItem, Item } from "../../../src/desk/item.ts";
import { isClosedOrDeferred } from "../../../src/findings/finding.ts";
import { shorten } from "../../../src/text/shorten.ts";
import { type Content, type Html, html } from "../html.ts";
import { batchPath, type Place, pathOf } from "../place.ts";
import { findingButtons, optionButtons, pinOf } from "./finding.ts";
import type { Visit } from "./frame.ts";
import { spansHtml } from "./spans.ts";

const LONGEST_SNIPPET = 200;

/** What differs between a call's row and a finding's. */
interface Parts {
  path: string;
  title: string;
  isTool?: boolean;
  snippet?: string;
  /** Shown in place of the snippet. */
  timed?: Span[];
  status: Content;
  facts: Span[][];
  tick?: Html;
  end: Content;
}

const oneLine = (text: string) =>
  untrusted(
    shorten(
      text.slice(0, 2 * LONGEST_SNIPPET).replace(/\s+/g, " "),
      LONGEST_SNIPPET,
    ),
  );

function callParts(visit: Visit, item: CallItem, place: Place): Parts {
  const { id, headline, tool, preview } = item;
  const isBatch = id === item.batch;
  const reasons = item.reasons.join(" · ");
  const expiry = ["expires ", time(item.expiresAt, "relative")];
  return {
    path: isBatch ? batchPath(id, place) : `/calls/${encodeURIComponent(id)}`,
    title: (!isBatch && headline) || tool,
    isTool: isBatch || !headline,
    snippet: headline && !isBatch ? tool : preview,
    status: html`<span class="status waiting">Approval needed</span> · <span class="expiry">${spansHtml(visit, expiry)}</span> · `,
    facts: [["from ", untrusted(item.agent)], [reasons]],
    end: undefined,
  };
}

function findingParts(
  visit: Visit,
  item: FindingItem,
  place: Place,
  isTicked: boolean,
): Parts {
  const { id, title, note, choice } = item;
  const answer = answerSpans(item);
  const label = `Select ${oneLine(title).text}`;
  return {
    path: pathOf({ ...place, open: id }),
    title,
    snippet: item.detail,
    timed: timedDetail(item),
    status:
      answer.length > 0
        ? html`<span class="status">${spansHtml(visit, answer)}</span> · `
        : item.isQuestion &&
          html`<span class="status asking">Question</span> · `,
    facts: [
      choice ? ["chosen: ", oneLine(choice)] : [],
      note ? ["note: ", oneLine(note)] : [],
      ["from ", untrusted(item.source)],
      [item.reasons.join(" · ")],
    ],
    // After Back, a browser gives boxes of one name their ticks by position.
    tick: html`<label class="select"><input type="checkbox" form="selected" name="seen:${id}:${item.round}" value="${id}:${item.round}" aria-label="${label}"${isTicked && html` checked data-typed`}></label>`,
    end: [
      optionButtons(visit, item),
      html`<div class="buttons quick">${findingButtons(visit, item, "row")}</div>`,
    ],
  };
}

export function rowHtml(
  visit: Visit,
  item: Item,
  place: Place,
  isTicked = false,
): Html {
  const { id, type, severity } = item;
  const parts =
    item.type === "call"
      ? callParts(visit, item, place)
      : findingParts(visit, item, place, isTicked);
  const isClosed = item.type === "finding" && isClosedOrDeferred(item.status);
  const pin = item.type === "finding" && pinOf(item);
  const current = place.open === id && html` aria-current="true"`;
  const snippet =
    parts.snippet && spansHtml(visit, parts.timed ?? [oneLine(parts.snippet)]);
  return html`<li id="${id}" class="row ${type}${isClosed && " closed"}${item.isNow && " now"}"${pin && html` data-pinned="${pin}"`}>
    ${parts.tick}
    <span class="severity ${severity}" title="Score ${item.score.toFixed(1)}">${severity}</span>
    <div class="about">
      <p class="summary"><a class="title${parts.isTool && " tool"}" href="${visit.base}${parts.path}"${current}>${spansHtml(visit, [untrusted(parts.title)])}</a> <span class="snippet">${snippet}</span></p>
      <p class="facts">${parts.status}${spansHtml(visit, joined(parts.facts, " · "))}</p>
    </div>
    ${parts.end}
  </li>`;
}
