import { describeEdits, type Edit } from "../../../src/calls/edit.ts";
import { HTTP_CODES } from "../../../src/calls/http-codes.ts";
import { type Connection, InvalidReply, type Reply } from "./connection.ts";

export type Status = keyof typeof HTTP_CODES;

/** What the desk said to a call. Only `allowed` and `approved` mean that it may run. */
export interface Answer {
  status: Status;
  execution_id?: string;
  approval_url?: string;
  approval_summary?: string;
  expires_at?: string;
  scope?: string;
  /** The id of the grant that allows it. `decided_by` is then who made that. */
  grant?: string;
  decided_by?: string;
  decided_at?: string;
  /** The person's words, or a sentence from the policy. */
  reason?: string;
  /** With `accepts_edits`: the arguments to run, and what a person changed in them. */
  args?: Record<string, unknown>;
  edits?: Edit[];
  rule?: { file: string; line?: number; name?: string };
}

function isAnswer(
  body: Reply["body"],
  code: number,
): body is Reply["body"] & Answer {
  const agrees = Object.entries(HTTP_CODES).some(
    (pair) => pair[0] === body.status && pair[1] === code,
  );
  const id = body.execution_id;
  const isNamed = typeof id === "string" && id !== "";
  return agrees && (isNamed || body.status !== "pending_approval");
}

/** A reply counts only if its code and its body agree, and it is about the hold that was named. */
export function readAnswer(
  connection: Connection,
  { code, body }: Reply,
  named?: string,
): Answer {
  if (!isAnswer(body, code)) {
    throw new InvalidReply(connection, `is not a verdict (HTTP ${code})`);
  }
  if (named && (body.execution_id ?? named) !== named) {
    throw new InvalidReply(connection, "is about another call");
  }
  return named ? { ...body, execution_id: named } : body;
}

export function mayRun({ status }: Answer): boolean {
  return status === "allowed" || status === "approved";
}

/** Whether a person said yes: to this call, or with a grant. */
export function isApproved({ status, grant }: Answer): boolean {
  return status === "approved" || (status === "allowed" && Boolean(grant));
}

/** The id to report the outcome under. A call that a plain rule allows has none. */
export function outcomeIdOf(answer: Answer): string | undefined {
  return mayRun(answer) ? answer.execution_id : undefined;
}

/** The answer in words that suit both a model and a person. */
export function explain(answer: Answer): string {
  const by = answer.decided_by ? ` by ${answer.decided_by}` : "";
  const why = answer.reason ? `: ${answer.reason}` : ".";
  switch (answer.status) {
    case "allowed":
      return answer.grant
        ? `Approved${by}, with grant ${answer.grant}.`
        : `Allowed by policy${why}`;
    case "approved":
      return answer.edits
        ? `Approved${by} after editing the call, so it runs with these changes: ${describeEdits(answer.edits, 2000)}.${answer.reason ? ` Their note: ${answer.reason}` : ""}`
        : `Approved${by}${why}`;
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

/** The same, with what a model should do next. */
export function advise(answer: Answer): string {
  const said = explain(answer);
  switch (answer.status) {
    case "pending_approval":
      return `${said}\nCarry on with other work and repeat the same call later, with exactly the same arguments.`;
    case "blocked":
    case "denied":
      return `${said}\nThe call did not run. Do not try to get the same effect another way.`;
    case "expired":
    case "lapsed":
      return `${said}\nIf it is still needed, repeat the call to ask again.`;
    default:
      return said;
  }
}
