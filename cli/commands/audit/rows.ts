// How the log, the audit and a replay print their rows.
import type { CallRow } from "../../../src/reports/call-rows.ts";

export const withoutMillis = (at: string) => `${at.slice(0, 19)}Z`;

export function describeCall({ agent, tool, preview }: CallRow): string {
  return `${agent} ${tool}${preview && ` (${preview})`}`;
}
