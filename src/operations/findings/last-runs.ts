import { sideTable } from "../../ledger/views/table.ts";

/**
 * When each source last ran. It is a note, so that an unchanged run adds nothing to the ledger.
 * Every report changes it, which makes it the guard for the source's findings as a whole.
 */
export const lastRuns = sideTable<{ ranAt: number; reports: number }>("runs");
