import { z } from "zod";
import { isoTime, optional } from "../input/fields.ts";
import { folded, Glob } from "../text/glob.ts";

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

export const auditQuery = z.object({ ...filters, person: optional(name) });
export type AuditQuery = Partial<z.output<typeof auditQuery>>;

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
