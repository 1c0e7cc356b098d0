import { DateTime } from "luxon";
import type { Field, Line, Span } from "../../../src/cards/message/message.ts";
import { relativeTime } from "../../../src/cards/message/plain-text.ts";
import { type Content, type Html, html } from "../html.ts";
import { boxHtml } from "./box.ts";
import type { Visit } from "./frame.ts";

function timeHtml(visit: Visit, at: number, style: "relative" | "clock"): Html {
  const zone = visit.viewer?.timezone ?? "UTC";
  const local = DateTime.fromMillis(at, { zone, locale: "en-GB" });
  const isThisYear = local.hasSame(DateTime.fromMillis(visit.now), "year");
  const clock = local.toFormat(
    `d MMM${isThisYear ? "" : " y"} 'at' HH:mm ZZZZ`,
  );
  const relative = relativeTime(at, visit.now);
  const iso = new Date(at).toISOString();
  return html`<time datetime="${iso}"${style === "relative" && at > visit.now && html` data-countdown`} title="${local.toFormat("fff")}">${style === "clock" ? clock : relative}</time>`;
}

function spanHtml(visit: Visit, span: Span): Content {
  if (typeof span === "string") return span;
  switch (span.kind) {
    case "untrusted":
      // bdi keeps right-to-left text from reordering the words around it.
      return span.code
        ? html`<code>${span.text}</code>`
        : html`<bdi>${span.text}</bdi>`;
    case "mention":
      return html`<b>${span.person.name}</b>`;
    case "link":
      return html`<a href="${span.url}">${span.text}</a>`;
    case "time":
      return timeHtml(visit, span.at, span.style);
  }
}

export function spansHtml(visit: Visit, spans: Span[]): Content {
  return spans.map((span) => spanHtml(visit, span));
}

export function lineHtml(visit: Visit, { spans, style }: Line): Html {
  const content = spansHtml(visit, spans);
  return style === "quiet"
    ? html`<p class="quiet">${content}</p>`
    : html`<p>${content}</p>`;
}

export function fieldHtml(visit: Visit, field: Field): Html {
  const { label, note, spans, diff } = field;
  return html`<div class="${diff ? "field wide" : "field"}">
    <dt><bdi>${label}</bdi> ${note && html`<small>${note}</small>`}</dt>
    <dd>${spansHtml(visit, spans)}${boxHtml(field)}</dd>
  </div>`;
}
