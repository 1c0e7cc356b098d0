import type { Workspace } from "../../../src/calls/call.ts";
import { type Edit, withoutEdits } from "../../../src/calls/edit.ts";
import { shorten } from "../../../src/text/shorten.ts";
import { type Connection, send } from "../client/connection.ts";
import {
  type FindingStatus,
  findingsPath,
  readList,
} from "../client/findings.ts";
import { holdPath } from "../client/holds.ts";

interface OpenCall {
  execution_id: string;
  status: string;
  connector: string;
  action: string;
  workspace?: Workspace;
}

type Filter = (item: { workspace?: Workspace }) => boolean;

// Two lists of this size stay under the 10,000 characters that an agent takes from a hook.
const MOST_ROWS = 10;
const LONGEST_ROW = 450;

function section(heading: string, rows: string[], total: number): string[] {
  if (total === 0) return [];
  const more = total > rows.length ? [`and ${total - rows.length} more`] : [];
  const lines = [...rows, ...more].map(
    (row) => `- ${shorten(row, LONGEST_ROW)}`,
  );
  return [[heading, ...lines].join("\n")];
}

async function describeCall(connection: Connection, call: OpenCall) {
  const path = holdPath(call.execution_id);
  const { body } = await send(connection, { method: "GET", path });
  const state = call.status === "approved" ? "approved" : "still pending";
  const tool = `${call.connector}.${call.action}`;
  // Only the call as it was sent finds its approval, and the edits with it.
  const args = withoutEdits(body.args, body.edits as Edit[] | undefined);
  const edited = body.edits
    ? " with edits that are made when you repeat it"
    : "";
  return `${call.execution_id}, ${state}${edited}: ${tool} ${JSON.stringify(args)}`;
}

async function callsSection(
  connection: Connection,
  belongs: Filter,
): Promise<string[]> {
  const all = await readList<OpenCall>(connection, "/v1/calls", "calls");
  const calls = all.filter(belongs);
  const isApproved = (call: OpenCall) => Number(call.status === "approved");
  const rows = calls
    .toSorted((a, b) => isApproved(b) - isApproved(a))
    .slice(0, MOST_ROWS)
    .map((call) => describeCall(connection, call));
  return section(
    "Decision Desk holds these calls of yours, and none has run. If one is approved and still wanted, repeat it soon with the same arguments.",
    await Promise.all(rows),
    calls.length,
  );
}

function describeAnswer(finding: FindingStatus): string {
  const by = finding.decided_by ? ` by ${finding.decided_by}` : "";
  const note = finding.note ? `: ${JSON.stringify(finding.note)}` : "";
  const choice = finding.choice
    ? `, who chose ${JSON.stringify(finding.choice)}`
    : "";
  const title = JSON.stringify(shorten(finding.title, 120));
  return `${title} was ${finding.status}${by}${choice}${note}`;
}

/** A plain read would count every answer as taken, also those that the briefing leaves out. */
async function peekAt(connection: Connection, source: string) {
  const path = findingsPath(source);
  const findings = await readList<FindingStatus>(
    connection,
    `${path}?peek=true`,
    "findings",
  );
  return findings.map((one) => ({ ...one, path: `${path}/${one.id}` }));
}

async function takeAnswer(connection: Connection, path: string) {
  const { body } = await send(connection, { method: "GET", path });
  return describeAnswer(body as unknown as FindingStatus);
}

async function answersSection(
  connection: Connection,
  belongs: Filter,
): Promise<string[]> {
  const sources = await readList<string>(connection, "/v1/sources", "sources");
  const findings = await Promise.all(
    sources.map((source) => peekAt(connection, source)),
  );
  const answered = findings
    .flat()
    .filter(belongs)
    .filter(({ status }) => status !== "open")
    .sort((a, b) => (b.decided_at ?? "").localeCompare(a.decided_at ?? ""));
  const rows = answered
    .slice(0, MOST_ROWS)
    .map(({ path }) => takeAnswer(connection, path));
  return section(
    "People answered these findings of yours on Decision Desk, latest first.",
    await Promise.all(rows),
    answered.length,
  );
}

/** What a new session should know of earlier ones in its project, and of what names no project. Empty when there is nothing. */
export async function briefing(
  connection: Connection,
  isHere: (root: string) => boolean,
): Promise<string> {
  const belongs: Filter = ({ workspace }) =>
    !workspace || isHere(workspace.root);
  const sections = await Promise.all([
    callsSection(connection, belongs),
    answersSection(connection, belongs),
  ]);
  return sections.flat().join("\n\n");
}
