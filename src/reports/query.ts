import { z } from "zod";
import { searchable, searchFor, textOfArgs } from "../calls/search.ts";
import { isoTime, optional } from "../input/fields.ts";
import { folded, Glob } from "../text/glob.ts";
import { type AuditRow, displayOf } from "./audit-rows.ts";

const name = z.string().trim().toLowerCase().max(500);

const filters = {
  since: optional(isoTime),
  until: optional(isoTime),
  tool: optional(name).describe(
    "A connector, or a pattern for connector.action.",
  ),
  agent: optional(name),
};

export const logQuery = z.object({
  ...filters,
  after: optional(
    z
      .string()
      .regex(/^\d+-\d+ \d+-\d+$/, "must be the end of an earlier answer"),
  ),
  changes: optional(z.enum(["true", "false"])).describe(
    "Also a line for each edit of the policy or the team file.",
  ),
});
export type LogQuery = Partial<z.output<typeof logQuery>>;

export const auditQuery = z.object({
  ...filters,
  person: optional(name),
  q: optional(z.string().trim().max(200)).describe(
    'Words that must all appear in a row, such as an id or any argument. "Quotes" make a phrase.',
  ),
});
export type AuditQuery = Partial<z.output<typeof auditQuery>>;

/** Tests a row of the audit against `q`. */
export function searchOf({ q }: AuditQuery): (row: AuditRow) => boolean {
  const words = searchFor(q);
  if (words.length === 0) return () => true;
  return (row) => {
    // Almost any short number is part of some time or hash.
    const { at: _at, policy: _policy, args, changes = [], ...fields } = row;
    const text = searchable([
      ...Object.values(fields).filter((value) => typeof value === "string"),
      ...changes,
      args && textOfArgs(args, displayOf(row), Infinity),
    ]);
    return words.every((word) => text.includes(word));
  };
}

/** What the filters read of a row. */
type Filtered = { at: string; tool?: string; agent?: string; person?: string };

export function filterOf(query: AuditQuery): (row: Filtered) => boolean {
  const { since = 0, until = Infinity, tool, agent, person } = query;
  // A connector's name alone stands for all of its tools.
  const globs = tool && [new Glob(tool), new Glob(`${tool}.*`)];
  return (row) => {
    const at = Date.parse(row.at);
    if (at < since || at > until) return false;
    if (agent && row.agent !== agent) return false;
    if (person && !row.person?.split(", ").includes(person)) return false;
    return (
      !globs || globs.some((glob) => row.tool && glob.fits(folded(row.tool)))
    );
  };
}
