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

/** Why a verdict was reached. It is stored and shown, so it never quotes an argument without masking it. */
export interface Reason {
  file: string;
  /** Absent when the verdict comes from a default that the file does not state. */
  line?: number;
  /** A short name that outlives edits elsewhere in the file: `stripe.create_refund if amount > 50000`. */
  rule: string;
  /** The name with only the patterns that fit the call, if it has others. */
  fitted?: string;
  /** The rule's `description` in the file. */
  description?: string;
  /** A plain sentence: `amount is over 50000`, `writes need approval`. */
  why: string;
  /** The dot paths of the arguments that the rule tested. */
  tested: string[];
  /** The rule would allow the call, but the call is past its limit. */
  limit?: true;
}

export interface Verdict {
  verdict: "allow" | "ask" | "block";
  risk: Risk;
  reason: Reason;
  /** The file's defaults unless an ask rule decided, since a pause or the queue can hold any call. */
  terms: Terms;
}

const MAX_SHOWN = 3;
const MAX_SHOWN_LENGTH = 40;

/** The first few short patterns and a count of the rest, so that a long list fits on a card. */
export function shortList(patterns: string[]): string[] {
  const short = patterns.filter((one) => one.length <= MAX_SHOWN_LENGTH);
  const shown =
    patterns.length > MAX_SHOWN + 1 ? short.slice(0, MAX_SHOWN) : short;
  const more = patterns.length - shown.length;
  if (more === 0) return shown;
  if (shown.length > 0) return [...shown, `${more} more`];
  const start = `${patterns[0]?.slice(0, MAX_SHOWN_LENGTH)}…`;
  return more > 1 ? [start, `${more - 1} more`] : [start];
}

/** `stripe.create_refund if amount > 50000` */
export function ruleName(
  prefix: string,
  match: string[],
  conditions: { label: string }[],
): string {
  const name = shortList(match.map((one) => prefix + one)).join(", ");
  const labels = conditions.map(({ label }) => label).join(" and ");
  return labels ? `${name} if ${labels}` : name;
}

/** `policy.yaml:12` */
export function placeOf({ file, line }: Reason): string {
  return line === undefined ? file : `${file}:${line}`;
}

/** `policy.yaml:12: gmail.send_email (this tool always needs approval)` */
export function sentenceOf(reason: Reason): string {
  return `${placeOf(reason)}: ${reason.fitted ?? reason.rule} (${reason.description ?? reason.why})`;
}
