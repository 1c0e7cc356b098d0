import { z } from "zod";
import { readSeverity, type Severity } from "../calls/severity.ts";
import type { Finding } from "../findings/finding.ts";
import { isQuestion } from "../findings/question.ts";
import type { CallItem } from "./item.ts";

/** Only the start of a detail is searched, because the searched text is kept in memory. */
const SEARCHED_DETAIL = 2000;

const filterText = z.string().trim().max(200).optional();
const listOf = (text = "") =>
  text.split(",").flatMap((one) => one.trim().toLowerCase() || []);

/** Every filter except `q` takes a comma-separated list. An empty filter matches everything. */
export const deskFilter = z.object({
  q: filterText.describe('Words that must all appear. "Quotes" make a phrase.'),
  kind: filterText.describe(
    "call, finding, question, or a finding's own kind.",
  ),
  severity: filterText
    .refine(
      (text) => listOf(text).every(readSeverity),
      "must be P0, P1, P2 or P3, or several between commas",
    )
    .describe("P0 to P3, or several between commas."),
  agent: filterText.describe("The agent whose calls they are."),
  source: filterText.describe("The source whose findings they are."),
});
export type DeskFilter = z.output<typeof deskFilter>;
export const FILTERS = deskFilter.keyof().options;

export const isFiltered = (filter: DeskFilter) =>
  FILTERS.some((name) => filter[name]);

/** The parts of an item that a filter is matched against, in lower case. */
export interface Traits {
  text: string;
  kinds: string[];
  severity: Severity;
  agent?: string;
  source?: string;
}

const normalised = (...texts: (string | undefined)[]) =>
  texts.join("\n").normalize("NFKC").toLowerCase();

export function traitsOfFinding({ id, source, key, report }: Finding): Traits {
  const { title, detail, url, severity, kind, agent } = report;
  const start = detail?.slice(0, SEARCHED_DETAIL);
  return {
    text: normalised(id, title, start, url, source, key),
    kinds: ["finding"].concat(isQuestion(report) ? "question" : [], kind ?? []),
    severity,
    agent: agent?.toLowerCase(),
    source: source.toLowerCase(),
  };
}

export function traitsOfCall(call: CallItem): Traits {
  const { id, title, tool, preview, agent, severity } = call;
  return {
    text: normalised(id, title, tool, preview, agent),
    kinds: ["call"],
    severity,
    agent: agent.toLowerCase(),
  };
}

export function matcherOf(filter: DeskFilter): (traits: Traits) => boolean {
  const terms = normalised(filter.q).matchAll(/["“]([^"”]+)["”]|[^\s"“”]+/g);
  const words = [...terms].map(([word, phrase]) => phrase ?? word);
  // Accept plurals too.
  const kinds = listOf(filter.kind).map((kind) =>
    kind.replace(/^(call|finding|question)s$/, "$1"),
  );
  const severities = listOf(filter.severity).map(readSeverity);
  const [agents, sources] = [listOf(filter.agent), listOf(filter.source)];
  const fits = (wanted: unknown[], value: unknown) =>
    wanted.length === 0 || wanted.includes(value);
  return (one) =>
    fits(severities, one.severity) &&
    fits(agents, one.agent) &&
    fits(sources, one.source) &&
    one.kinds.some((kind) => fits(kinds, kind)) &&
    words.every((word) => one.text.includes(word));
}
