import { sideTable } from "../../ledger/views/table.ts";

/**
 * When each source last ran. It is outside the ledger, so that an unchanged run adds no event.
 * Every report changes it, so concurrent reports to one source conflict and are retried.
 */
export const lastRuns = sideTable<{ ranAt: number; reports: number }>("runs");
