import { describeEdits, type Edit } from "../../../src/calls/edit.ts";
import { HTTP_CODES } from "../../../src/calls/http-codes.ts";
import type { Connection, Reply } from "./connection.ts";
import { InvalidReply } from "./http.ts";

export type Status = keyof typeof HTTP_CODES;

/** The desk's answer about a call. Only `allowed` and `approved` mean that it may run. */
export interface Answer {
  status: Status;
  execution_id?: string;
  approval_url?: string;
  approval_summary?: string;
  expires_at?: string;
  scope?: string;
  /** The id of the grant that allows the call. `decided_by` is then the person who made the grant. */
  grant?: string;
  /** A grant released the hold, so nobody has read its own card. */
  by_grant?: true;
  /** Only the agent's own rules asked, so the yes gives the call no more than the policy does. */
  prompted?: true;
  decided_by?: string;
  decided_at?: string;
  /** The person's words, or a sentence from the policy. */
  reason?: string;
  /** With `accepts_edits`: the arguments to run, and what a person changed in them. */
  args?: Record<string, unknown>;
  edits?: Edit[];
  rule?: { file: string; line?: number; name?: string };
}

/** Accepts a reply only if its HTTP status matches its body, and it is about the hold that was asked about. */
export function readAnswer(
  connection: Connection,
  { code, body }: Reply,
  hold?: string,
): Answer {
  const answer = body as unknown as Answer;
  const { status, execution_id: id } = answer;
  const hasId = typeof id === "string" && id !== "";
  const matchesCode = typeof status === "string" && HTTP_CODES[status] === code;
  if (!matchesCode || (status === "pending_approval" && !hasId))
    throw new InvalidReply(connection, `is not a verdict (HTTP ${code})`);
  if (hold && (id ?? hold) !== hold)
    throw new InvalidReply(connection, "is about another call");
  return hold ? { ...answer, execution_id: hold } : answer;
}

export function mayRun({ status }: Answer): boolean {
  return status === "allowed" || status === "approved";
}

/** Whether a person approved the call, directly or through a grant. */
export function isApproved({ status, grant }: Answer): boolean {
  return status === "approved" || (status === "allowed" && Boolean(grant));
}

/** The id to report the outcome under. A call that a plain rule allows has none. */
export function outcomeIdOf(answer: Answer): string | undefined {
  return mayRun(answer) ? answer.execution_id : undefined;
}

/** Describes the answer in a sentence, for a model or a person. */
export function explain(answer: Answer): string {
  const by = answer.decided_by ? ` by ${answer.decided_by}` : "";
  const why = answer.reason ? `: ${answer.reason}` : ".";
  switch (answer.status) {
    case "allowed":
      return answer.grant
        ? `Approved${by}, with grant ${answer.grant}.`
        : `Allowed by policy${why}`;
    case "approved": {
      if (!answer.edits) return `Approved${by}${why}`;
      const note = answer.reason ? ` Their note: ${answer.reason}` : "";
      return `Approved${by} after editing the call, so it runs with these changes: ${describeEdits(answer.edits, 2000)}.${note}`;
    }
    case "pending_approval": {
      const link = answer.approval_url ? ` (${answer.approval_url})` : "";
      return `Still pending: this call waits for a person's approval as ${answer.execution_id}${link}, and has not run.`;
    }
    case "blocked":
      return `Blocked by policy${why}`;
    case "denied":
      return `Denied${by}${why}`;
    case "already_used":
      return "Already used: this same call was approved and released a moment ago, so it was not run again.";
    case "expired":
      return "Expired: nobody decided in time, so the call did not run. That is not a denial.";
    case "lapsed":
      return "Lapsed: the approval was not collected in time, so the call did not run.";
    case "cancelled":
      return "Cancelled: the call was withdrawn and did not run.";
  }
}

/** Describes the answer, and tells a model what to do next. */
export function advise(answer: Answer): string {
  const explanation = explain(answer);
  switch (answer.status) {
    case "pending_approval":
      return `${explanation}\nCarry on with other work and repeat the same call later, with exactly the same arguments.`;
    case "blocked":
    case "denied":
      return `${explanation}\nThe call did not run. Do not try to get the same effect another way.`;
    case "expired":
    case "lapsed":
      return `${explanation}\nIf it is still needed, repeat the call to ask again.`;
    default:
      return explanation;
  }
}
