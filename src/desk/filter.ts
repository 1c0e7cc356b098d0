import { z } from "zod";
import { type Args, toolOf } from "../calls/call.ts";
import { searchable, searchFor, textOfArgs } from "../calls/search.ts";
import { readSeverity, type Severity } from "../calls/severity.ts";
import type { Finding } from "../findings/finding.ts";
import { isQuestion } from "../findings/question.ts";
import {
  type AllowedCall,
  grantMakersOf,
  isHold,
} from "../holds/allowed-call.ts";
import type { Hold } from "../holds/hold.ts";
import { severityOfHold } from "../holds/urgency.ts";

/** Only the start of a detail is searched, because the searched text is kept in memory. */
const SEARCHED_DETAIL = 2000;
const CALL_KINDS = ["call"];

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
export type DeskFilter = z.output<typeof deskFilter> & {
  /** For a filter that is still being typed: the start of an agent's or a source's name is enough. */
  byPrefix?: boolean;
};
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

export function traitsOfFinding({ id, source, key, report }: Finding): Traits {
  const { title, detail, url, severity, kind, agent } = report;
  const start = detail?.slice(0, SEARCHED_DETAIL);
  return {
    text: searchable([id, title, start, url, source, key]),
    kinds: ["finding"].concat(isQuestion(report) ? "question" : [], kind ?? []),
    severity,
    agent: agent?.toLowerCase(),
    source: source.toLowerCase(),
  };
}

export function traitsOfCall(call: Hold | AllowedCall, args: Args): Traits {
  const { id, headline, agent, requester, account, context, queue } = call;
  const names = [
    id,
    queue?.executionId,
    toolOf(call),
    agent,
    requester,
    account,
  ];
  return {
    text: searchable([
      ...names,
      ...(isHold(call) ? [] : grantMakersOf(call)),
      headline,
      context?.slice(0, SEARCHED_DETAIL),
      textOfArgs(args, call.display),
    ]),
    kinds: CALL_KINDS,
    severity: severityOfHold(call),
    agent: agent.toLowerCase(),
  };
}

export function matcherOf(filter: DeskFilter): (traits: Traits) => boolean {
  // A word such as P0 also finds the items of that severity.
  const words = searchFor(filter.q).map((word) => ({
    word,
    asSeverity: word.toUpperCase(),
  }));
  // Accept plurals too.
  const kinds = listOf(filter.kind).map((kind) =>
    kind.replace(/^(call|finding|question)s$/, "$1"),
  );
  const severities = listOf(filter.severity).map(readSeverity);
  const [agents, sources] = [listOf(filter.agent), listOf(filter.source)];
  const fits = (wanted: unknown[], value: unknown) =>
    wanted.length === 0 || wanted.includes(value);
  const fitsName = (wanted: string[], name?: string) =>
    fits(wanted, name) ||
    (!!filter.byPrefix && wanted.some((start) => name?.startsWith(start)));
  return (one) =>
    fits(severities, one.severity) &&
    fitsName(agents, one.agent) &&
    fitsName(sources, one.source) &&
    one.kinds.some((kind) => fits(kinds, kind)) &&
    words.every(
      ({ word, asSeverity }) =>
        one.text.includes(word) || one.severity === asSeverity,
    );
}
