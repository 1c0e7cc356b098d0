// The text that tells a new session how to reach a person, and about the agent's open holds and the
// answers to its findings.
import type { Workspace } from "../../../src/calls/call.ts";
import { type Edit, withoutEdits } from "../../../src/calls/edit.ts";
import { shorten } from "../../../src/text/shorten.ts";
import type { Connection } from "../client/connection.ts";
import { type FindingStatus, findingsPath } from "../client/findings.ts";
import { holdPath, listHolds, type OpenHold } from "../client/holds.ts";
import { getList, send } from "../client/http.ts";
import { shellLine } from "../shell-words.ts";
import { deskOnPath } from "./pass.ts";

// Two lists of this size stay under the 10,000 characters that an agent accepts from a hook.
const MAX_ROWS = 10;
const MAX_ROW_LENGTH = 450;

async function section<Item>(
  heading: string,
  items: Item[],
  describe: (item: Item) => Promise<string>,
): Promise<string> {
  if (items.length === 0) return "";
  const rows = await Promise.all(items.slice(0, MAX_ROWS).map(describe));
  if (items.length > MAX_ROWS) rows.push(`and ${items.length - MAX_ROWS} more`);
  const lines = rows.map((row) => `- ${shorten(row, MAX_ROW_LENGTH)}`);
  return [heading, ...lines].join("\n");
}

async function describeHold(connection: Connection, hold: OpenHold) {
  const { body } = await send(connection, { path: holdPath(hold.id) });
  const state = hold.status === "approved" ? "approved" : "still pending";
  const edited = body.edits ? " with edits that apply when you repeat it" : "";
  // Show the original arguments, because only an identical call finds the approval.
  const args = withoutEdits(body.args, body.edits as Edit[] | undefined);
  return `${hold.id}, ${state}${edited}: ${hold.connector}.${hold.action} ${JSON.stringify(args)}`;
}

/** Lists the agent's findings without marking their answers as read, since some will be left out. */
async function peekAtFindings(connection: Connection) {
  const sources = await getList<string>(connection, "/v1/sources", "sources");
  const lists = sources.map(findingsPath).map(async (path) => {
    const peek = `${path}?peek=true`;
    const findings = await getList<FindingStatus>(connection, peek, "findings");
    return findings.map((one) => ({ ...one, path: `${path}/${one.id}` }));
  });
  return (await Promise.all(lists)).flat();
}

/** This request marks the answer as read. */
async function describeAnswer(connection: Connection, path: string) {
  const { body } = await send(connection, { path });
  const title = JSON.stringify(shorten(String(body.title), 120));
  const by = body.decided_by ? ` by ${body.decided_by}` : "";
  const chose = body.choice ? `, who chose ${JSON.stringify(body.choice)}` : "";
  const note = body.note ? `: ${JSON.stringify(body.note)}` : "";
  return `${title} was ${body.status}${by}${chose}${note}`;
}

/** `self` is the hook's own command, whose program serves if there is no `desk` on the PATH. */
export function howToAsk([, program]: string[] = []): string {
  const desk = !program || deskOnPath() ? "desk" : shellLine([program]);
  return [
    `Decision Desk: for a judgment call that a person should see but that need not stop you, run \`${desk} add "TITLE" --detail "WHAT YOU CHOSE AND WHY"\` and carry on.`,
    `If you cannot go on without an answer, run \`${desk} ask "QUESTION" --option A --option B --wait 90\`, which waits and prints it.`,
    "An answer that comes later reaches this session, or the next one in this project. Use neither for what you can decide yourself.",
  ].join("\n");
}

/** Covers the items of the session's project, and those that name no project, except those it has been `told` of. */
export async function sessionSummary(
  connection: Connection,
  isSameProject: (root: string) => boolean,
  told: string[],
): Promise<string> {
  const isRelevant = ({
    id,
    workspace,
  }: {
    id: string;
    workspace?: Workspace;
  }) => !told.includes(id) && (!workspace || isSameProject(workspace.root));
  const rank = ({ status }: OpenHold) => (status === "approved" ? 0 : 1);
  const [holds, findings] = await Promise.all([
    listHolds(connection),
    peekAtFindings(connection),
  ]);
  const answered = findings
    .filter((finding) => isRelevant(finding) && finding.status !== "open")
    .sort((a, b) => (b.decided_at ?? "").localeCompare(a.decided_at ?? ""));
  const sections = await Promise.all([
    section(
      "Decision Desk is holding these calls of yours, and none has run. If one is approved and still wanted, repeat it soon with the same arguments.",
      holds.filter(isRelevant).sort((a, b) => rank(a) - rank(b)),
      (hold) => describeHold(connection, hold),
    ),
    section(
      "People answered these findings of yours on Decision Desk, latest first.",
      answered,
      ({ path }) => describeAnswer(connection, path),
    ),
  ]);
  return sections.filter(Boolean).join("\n\n");
}
