import type { RuleStats } from "../../../../src/reports/stats.ts";
import type {
  Suggestion,
  Suggestions,
} from "../../../../src/reports/suggest/suggest.ts";
import { sentencesOf } from "../../../../src/reports/suggest/words.ts";
import { visible } from "../../../../src/text/visible.ts";
import { type Content, type Html, html } from "../../html.ts";
import { textHtml } from "../spans.ts";
import { figure, table } from "../table.ts";
import { barSvg } from "./plot.ts";
import { secondsText } from "./trends.ts";

const MAX_RULES = 10;

function ruleCells(one: RuleStats, most: number): Content[] {
  const place = one.tool ? `${one.rule} · ${one.place}` : one.place;
  const granted =
    one.granted > 0 && html` · ${figure(one.granted)} released by a grant`;
  return [
    html`<span class="tool">${textHtml(one.tool ?? one.rule)}</span>
      ${barSvg(one.asks / most, "ask")}
      <span class="quiet">${textHtml(place)}${granted}${one.rubber_stamp && html` · <b>Rubber stamp</b>`}</span>`,
    ...[one.asks, one.approved, one.denied, one.expired].map(figure),
    one.median_seconds === null ? "–" : secondsText(one.median_seconds),
  ];
}

export function rulesHtml(rules: RuleStats[]): Content {
  const [noisiest] = rules;
  if (!noisiest) return undefined;
  const title = "Noisiest rules";
  const columns = ["Rule", "Asks", "Approved", "Denied", "Expired", "Median"];
  const rows = rules
    .slice(0, MAX_RULES)
    .map((one) => ruleCells(one, noisiest.asks));
  const more = rules.length - rows.length;
  return html`<section class="panel part" id="rules">
    <h2>${title}</h2>
    ${table(title, columns, rows)}
    ${more > 0 && html`<p class="quiet"><code>desk stats</code> has ${figure(more)} more.</p>`}
  </section>`;
}

function suggestionHtml(one: Suggestion, file: string): Html {
  const [why = "", ...rest] = sentencesOf(one, file);
  return html`<div class="standing">
    <p>${textHtml(why)}</p>
    <pre>${visible(one.yaml.trimEnd().replace(/^/gm, "  "))}</pre>
    <p class="quiet">${textHtml(rest.join(" "))}</p>
  </div>`;
}

export function suggestionsHtml(found: Suggestions): Html {
  const { file, suggestions, never_fit: unused } = found;
  const none = html`<p class="quiet">None yet. A rule is suggested once people have often given the same answer to the same kind of call.</p>`;
  const unusedRows = unused.map(({ rule, place, verdict }) => [
    textHtml(rule),
    verdict,
    textHtml(place),
  ]);
  const unusedTitle = "Rules that fit no call in this period";
  return html`<section class="panel part" id="suggestions">
    <h2>Suggestions for the policy</h2>
    ${suggestions.length > 0 ? suggestions.map((one) => suggestionHtml(one, file)) : none}
    ${
      unused.length > 0 &&
      html`<details>
        <summary class="quiet">${unusedTitle} (${unused.length})</summary>
        <p class="quiet">One that asks or blocks is a guard, and may be worth keeping.</p>
        ${table(unusedTitle, ["Rule", "Verdict", "Place"], unusedRows)}
      </details>`
    }
  </section>`;
}
