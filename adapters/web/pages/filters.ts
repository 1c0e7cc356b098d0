import { SEVERITIES } from "../../../src/calls/severity.ts";
import type { Item } from "../../../src/desk/item.ts";
import { type Html, html } from "../html.ts";
import type { Place } from "../place.ts";
import { live, type Visit } from "./frame.ts";

type Choices = [value: string, label: string][];

const KINDS: Choices = [
  ["call", "Calls"],
  ["finding", "Findings"],
  ["question", "Questions"],
];
const LEVELS: Choices = [
  ...SEVERITIES.map((one): Choices[number] => [one, one]),
  ["P0,P1", "P0 and P1"],
];

function select(name: string, label: string, known: Choices, value = ""): Html {
  const choices: Choices = [["", label], ...known];
  // An address may ask for more than the menu offers.
  if (!choices.some(([one]) => one === value)) choices.push([value, value]);
  const options = choices.map(
    ([one, words]) =>
      html`<option value="${one}"${one === value && html` selected`}>${words}</option>`,
  );
  return html`<select name="${name}" aria-label="${label}">${options}</select>`;
}

function named(name: string, label: string, seen: string[], value = ""): Html {
  const options = [...new Set(seen)]
    .sort()
    .map((one) => html`<option value="${one}"></option>`);
  return html`<input name="${name}" value="${value}" aria-label="${label}" placeholder="${label}" list="${name}s-seen" maxlength="200" autocapitalize="off" autocomplete="off">
    <datalist ${live(`${name}s-seen`, "desk")}>${options}</datalist>`;
}

export function filtersHtml(visit: Visit, place: Place, items: Item[]): Html {
  const agents = items.flatMap(({ agent }) => agent ?? []);
  const sources = items.flatMap((item) =>
    item.type === "finding" ? item.source : [],
  );
  return html`<form id="filters" class="filters" role="search" action="${visit.base}/">
    ${place.all && html`<input type="hidden" name="all" value="1">`}
    <input type="search" name="q" value="${place.q}" aria-label="Search" placeholder="Search" maxlength="200" autocomplete="off" data-focus-key="/">
    ${select("kind", "Kind", KINDS, place.kind)}
    ${select("severity", "Severity", LEVELS, place.severity)}
    ${named("agent", "Agent", agents, place.agent)}
    ${named("source", "Source", sources, place.source)}
    <button class="unscripted">Find</button>
  </form>`;
}
