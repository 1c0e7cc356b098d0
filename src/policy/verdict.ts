import type { Risk } from "../calls/call.ts";
import type { Severity } from "../calls/severity.ts";

/** Who decides a held call, and how long they have. Durations are in milliseconds. */
export interface Terms {
  /** People or groups. Absent: the managers and the requester. */
  approvers?: string[];
  quorum: number;
  selfApprove: boolean;
  channel?: string;
  severity?: Severity;
  ttl: number;
  collectWithin: number;
  escalate?: { after: number; to: string[] };
  /** The dot paths of the arguments that an approver may change. */
  editable?: string[];
}

/** Why a verdict was reached. It is stored and shown, so it quotes an argument only in an effect's masked words. */
export interface Reason {
  file: string;
  /** Absent when a default decided that the file does not state. */
  line?: number;
  /** A short name that outlives edits elsewhere in the file: `stripe.create_refund if amount > 50000`. */
  rule: string;
  /** The name with only the patterns that fit the call, if it has others. */
  fitted?: string;
  /** The author's own words. */
  description?: string;
  /** A plain sentence: `amount is over 50000`, `writes need approval`. */
  why: string;
  /** The dot paths of the arguments that the rule tested. */
  tested: string[];
  /** The rule would allow the call, but its limit turned it away. */
  limit?: true;
}

export interface Verdict {
  verdict: "allow" | "ask" | "block";
  risk: Risk;
  reason: Reason;
  /** The file's defaults unless an ask rule decided, since a pause or the queue can hold any call. */
  terms: Terms;
}

export function placeOf({ file, line }: Reason): string {
  return line === undefined ? file : `${file}:${line}`;
}

/** `policy.yaml:12: gmail.send_email (this tool always needs approval)` */
export function sentenceOf(reason: Reason): string {
  return `${placeOf(reason)}: ${reason.fitted ?? reason.rule} (${reason.description ?? reason.why})`;
}
