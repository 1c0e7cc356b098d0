import { z } from "zod";
import { toolOf } from "../calls/call.ts";
import { isOpening } from "../holds/events.ts";
import { isoTime, optional } from "../input/fields.ts";
import { type Entry, isHoldEvent } from "../ledger/events.ts";
import { folded, Glob } from "../text/glob.ts";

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
  /** Why the audit's seal is broken or could not be checked. */
  warning?: string;
}

export type Narrowing = Omit<LogQuery, "after">;

interface Subject {
  at: string;
  tool?: string;
  agent?: string;
}

export function filterOf(query: Narrowing): (row: Subject) => boolean {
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

/** Leaves out the holds that begin among these entries and that the query cannot want, before any row is made of them. */
export function withoutOthersHolds(
  entries: Entry[],
  { agent, tool }: Narrowing,
): Entry[] {
  if (!agent && !tool) return entries;
  const isWanted = filterOf({ agent, tool });
  const others = new Set<string>();
  return entries.filter(({ event }) => {
    if (!isHoldEvent(event)) return true;
    if (isOpening(event)) {
      const { opening } = event;
      const call = { at: "", agent: opening.agent, tool: toolOf(opening) };
      if (!isWanted(call)) others.add(event.hold);
    }
    return !others.has(event.hold);
  });
}
