// Recognises a command that failed at the sandbox, and tells the model how to ask.
import { LEAVE_SANDBOX } from "../../../src/calls/plan.ts";
import type { Ticket } from "./ticket.ts";

/** What the hook remembers of a command between its start and its outcome. */
export interface Running {
  ticket: string;
  level: Ticket["level"];
  runsUnseenCode: boolean;
}

const REFUSED_WRITE =
  /Read-only file system|\bEROFS\b|resource busy|\bEBUSY\b|Operation not permitted|no new privileges/i;
const MISSING_CREDENTIAL = new RegExp(
  [
    "Permission denied|could not read (?:Username|Password)|Authentication failed",
    String.raw`ENEEDAUTH|\bE401\b|401 Unauthorized|auth login|(?:locate|find|load|no) (?:default )?credentials`,
    String.raw`Docker daemon|docker\.sock|authentication agent|gpg failed`,
    String.raw`/\.(?:ssh|aws|gnupg|kube|azure|config/\w+|local/state)/\S*:? .*No such file`,
    String.raw`(?:No such file|ENOENT).*/\.(?:ssh|aws|gnupg|kube|azure|config/\w+)/`,
  ].join("|"),
  "i",
);
/** Husky tries this at every install, and goes on without it. */
const HUSKY_SETUP = /could not write config file \.git\/config/;
const MAX_SEARCHED = 20_000;

const CLOSED = `Decision Desk: this command ran in a sandbox, which cannot write outside the project or read the user's credentials, and its output suggests that it failed there. If it needs that access, ask a person by repeating the same command with ${LEAVE_SANDBOX} in front. Do not look for another way out.`;
const OPEN =
  "Decision Desk: the desk's own files and the agent's hook settings stay read-only even for an approved command. If one of them must change, ask the user to do it.";

/** `hasFailed` is undefined if the agent does not say. */
export function adviceOn(
  { level, runsUnseenCode }: Running,
  output: string,
  hasFailed?: boolean,
): string | undefined {
  // Git goes on, and may exit with 0, when it cannot replace a hook's tracked settings.
  if (
    /^error: unable to unlink old .*(?:busy|Read-only)/m.test(
      output.slice(-MAX_SEARCHED),
    )
  )
    return OPEN;
  // A search that succeeds may only be showing such words in a file.
  if (hasFailed === false && !runsUnseenCode) return undefined;
  const end = output.slice(-MAX_SEARCHED).replaceAll("\\n", "\n");
  const lines = end
    .split("\n")
    .map((line) => line.slice(0, 500))
    .filter((line) => hasFailed || !HUSKY_SETUP.test(line));
  const shows = (sign: RegExp) => lines.some((line) => sign.test(line));
  if (level === "open")
    return shows(/Read-only file system|resource busy/) ? OPEN : undefined;
  const isStopped = shows(REFUSED_WRITE) || shows(MISSING_CREDENTIAL);
  return level === "closed" && isStopped ? CLOSED : undefined;
}
