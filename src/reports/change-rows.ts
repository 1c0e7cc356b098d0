import { linesOfChanges } from "../changes/change.ts";
import type { ConfigEvent } from "../ledger/events.ts";
import { stampOf } from "./stamp.ts";

/** An edit of the policy or the team file, for the log, where it explains the verdicts after it. */
export interface ChangeRow {
  at: string;
  changed: "policy" | "team";
  changes: string[];
}

/** Nothing for an edit that changed no meaning, or of which nothing is known. */
export function rowsOfChange({ type, at, changes }: ConfigEvent): ChangeRow[] {
  if (!changes?.total) return [];
  const changed = type === "policy.changed" ? "policy" : "team";
  return [{ at: stampOf(at), changed, changes: linesOfChanges(changes) }];
}
