import { z } from "zod";
import { isoTime, optional } from "../input/fields.ts";
import { folded, Glob } from "../policy/patterns/glob.ts";

const name = z.string().trim().toLowerCase().max(500);

const narrowing = {
  since: optional(isoTime),
  until: optional(isoTime),
  tool: optional(name).describe(
    "A connector, or a pattern for connector.action.",
  ),
  agent: optional(name),
};

export const logQuery = z.object({
  ...narrowing,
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

export const auditQuery = z.object({ ...narrowing, person: optional(name) });
export type AuditQuery = Partial<z.output<typeof auditQuery>>;

/** The last line of an answer, which shows that it is whole. For the log, `after` goes on from it. */
export interface End {
  end: string;
}

interface Subject {
  at: string;
  tool?: string;
  agent?: string;
}

export function filterOf(
  query: Omit<LogQuery, "after">,
): (row: Subject) => boolean {
  const { since = 0, until = Infinity, agent } = query;
  const tools = query.tool && [
    new Glob(query.tool),
    new Glob(`${query.tool}.*`),
  ];
  return (row) => {
    if (agent && row.agent !== agent) return false;
    if (since > 0 || until < Infinity) {
      const at = Date.parse(row.at);
      if (at < since || at > until) return false;
    }
    return (
      !tools || tools.some((glob) => row.tool && glob.fits(folded(row.tool)))
    );
  };
}

export async function* rowsOf<Row extends object>(
  lines: AsyncIterable<Row | End>,
) {
  for await (const line of lines) if (!("end" in line)) yield line;
}
