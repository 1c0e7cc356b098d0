// A coding agent's session, as its hook reports it. The desk keeps this to wake the session when a
// decision arrives, and to tell a person who is away that it has stopped.

import { posix } from "node:path";
import { z } from "zod";
import { workspace } from "../calls/workspace.ts";
import type { Report } from "../findings/report.ts";
import { optional } from "../input/fields.ts";
import { shorten } from "../text/shorten.ts";
import { MINUTE } from "../time/duration.ts";

/** The source of the findings about sessions that have stopped. No caller can name it, since it has a space. */
export const SESSIONS_SOURCE = "coding sessions";
/** A person who leaves is told of the sessions that stopped this recently. They have seen the older ones. */
export const RECENTLY_STOPPED_MS = 15 * MINUTE;
/** Someone who is at the keyboard after all types their next prompt within this time. */
const KEYBOARD_PAUSE_MS = 5 * MINUTE;
const MAX_MESSAGE_LENGTH = 3000;

export const sessionReport = z.strictObject({
  id: z.string().min(1).max(200),
  state: z
    .enum(["started", "working", "finished", "stuck", "ended", "closed"])
    .describe(
      "`finished`: its turn is over. `stuck`: it waits for input. `closed`: its person ended it.",
    ),
  at: z
    .number()
    .describe(
      "When that happened, by the hook's clock. It puts the reports in order.",
    ),
  workspace: optional(workspace),
  // A person may paste it into a shell.
  resume: optional(z.string().regex(/^[\w .=-]{1,300}$/)).describe(
    "The command that resumes it.",
  ),
  message: optional(z.string().max(20_000)).describe("The last thing it said."),
  listens: optional(z.boolean()).describe("The hook can wake it."),
  awaits: optional(z.string().max(100)).describe(
    "A hold or question that it has stopped waiting for. It is told nothing in reply.",
  ),
});
export type SessionReport = z.output<typeof sessionReport>;

/** Text from the agent is masked. */
export interface Session extends Pick<SessionReport, "id" | "state" | "at"> {
  resume?: string;
  message?: string;
  /** The agent and its person, as in a source's owner. */
  owner: string;
  agent: string;
  person?: string;
  /** The top folder of its checkout. */
  root?: string;
  /** Equal for all worktrees of a repository. */
  project?: string;
  listens?: boolean;
  /** When it came into this state, by the desk's clock. */
  since: number;
  /** The holds and findings whose end it has not heard of. */
  awaits: string[];
  /** It went on with no reply while its person was marked away, so they may have forgotten to say that they are back. */
  wasAtKeyboard?: boolean;
  /** The finding that says it has stopped. There is at most one for each stop. */
  item?: string;
}

export const hasEnded = ({ state }: Pick<Session, "state">) =>
  state === "ended" || state === "closed";

export const hasStopped = ({ state }: Pick<Session, "state">) =>
  state === "finished" || state === "stuck";

/** Each hook event has a process of its own, so reports can overtake each other. */
export function isOutdated(report: SessionReport, { at }: Session): boolean {
  // A larger gap means that the machine's clock was set back.
  return report.at < at && (report.listens || at - report.at < 10 * MINUTE);
}

function howToReply({ state, listens, resume }: Session): string {
  if (state === "finished" && listens)
    return "A reply becomes its next prompt.";
  if (state === "stuck")
    return "It waits at its terminal, and gets a reply only with its next prompt.";
  const command = resume ? `: ${resume}` : ".";
  return `It cannot be woken, and a reply goes to the next session in its project, or to it when it is resumed${command}`;
}

export function itemOfSession(session: Session, person: string): Report {
  const { agent, root, message = "" } = session;
  const what = session.state === "stuck" ? "is stuck" : "has finished its turn";
  const where = root ? `${posix.basename(root)}: ` : "";
  const said = shorten(message, MAX_MESSAGE_LENGTH);
  return {
    title: `${where}${agent} ${what}`,
    detail: `${said}\n\n${howToReply(session)}`.trim(),
    severity: "P2",
    for: [person],
    project: root,
    posted: "people",
    postAfter: session.wasAtKeyboard ? KEYBOARD_PAUSE_MS : undefined,
  };
}
