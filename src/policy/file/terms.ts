// Reads the keys of a rule that asks: who decides, how long they have, and what they may grant.
import canonicalize from "canonicalize";
import { SEVERITIES } from "../../calls/severity.ts";
import { REACHES } from "../../effects/targets/target.ts";
import type { Field } from "../../input/yaml-field.ts";
import { shortHash } from "../../text/hash.ts";
import { DAY, MINUTE } from "../../time/duration.ts";
import type { GrantTerms, Rule, Span, Warning } from "../policy.ts";
import type { Terms } from "../verdict.ts";
import { readPath } from "./condition.ts";

const MAX_WAIT_DAYS = 30;
const MAX_GRANT_DAYS = 365;

export const TERM_KEYS = [
  "approvers",
  "quorum",
  "self_approve",
  "channel",
  "severity",
  "ttl",
  "escalate",
  "editable",
] as const;

function readTtl(field: Field, warnings: Warning[]): number {
  const written = field.duration();
  const ttl = Math.min(Math.max(written, 5 * MINUTE), MAX_WAIT_DAYS * DAY);
  if (ttl !== written) {
    const message = `a ttl of ${field.word()} is taken as ${ttl > written ? "5m" : "30d"}, since a hold waits from 5 minutes to 30 days. Write a time in that range.`;
    warnings.push({ line: field.line, code: "clamped-ttl", message });
  }
  return ttl;
}

function readPeople(field: Field): string[] {
  return [...new Set(field.oneOrMore().map((name) => name.word()))];
}

function readEscalation(field: Field): Terms["escalate"] {
  const { after, to } = field.keys(["after", "to"]);
  if (after && to)
    return { after: after.positiveDuration(MAX_WAIT_DAYS), to: readPeople(to) };
  throw field.refusal(
    "escalate needs both after and to. Write it as { after: 30m, to: [oncall] }.",
  );
}

function readEditable(field: Field): string[] {
  const paths = [...new Set(field.oneOrMore().map(readPath))];
  const inner = paths.find((path) =>
    paths.some((outer) => path.startsWith(`${outer}.`)),
  );
  if (!inner) return paths;
  throw field.refusal(
    `editable lists both ${inner} and an argument that holds it. Keep one.`,
  );
}

export function readDefaultTerms(
  approvals: Field | undefined,
  warnings: Warning[],
): Terms {
  const keys = approvals?.keys(["ttl", "collect_within"]) ?? {};
  return {
    quorum: 1,
    selfApprove: true,
    ttl: keys.ttl ? readTtl(keys.ttl, warnings) : DAY,
    collectWithin:
      keys.collect_within?.positiveDuration(MAX_WAIT_DAYS) ?? 15 * MINUTE,
  };
}

export function readTerms(
  keys: Partial<Record<(typeof TERM_KEYS)[number], Field>>,
  defaults: Terms,
  warnings: Warning[],
): Terms {
  return {
    ...defaults,
    ...(keys.approvers && { approvers: readPeople(keys.approvers) }),
    ...(keys.quorum && { quorum: keys.quorum.count() }),
    ...(keys.self_approve && { selfApprove: keys.self_approve.boolean() }),
    ...(keys.channel && { channel: keys.channel.word() }),
    ...(keys.severity && { severity: keys.severity.choice(SEVERITIES) }),
    ...(keys.ttl && { ttl: readTtl(keys.ttl, warnings) }),
    ...(keys.escalate && { escalate: readEscalation(keys.escalate) }),
    ...(keys.editable && { editable: readEditable(keys.editable) }),
  };
}

function readSamePath(field: Field): string {
  const path = field.word();
  if (path.split(".").every((key) => /^[^\s,*]+$/.test(key))) return path;
  throw field.wrong("Name arguments one by one, as in [to, message.subject].");
}

const readSpan = (field: Field): Span => ({
  upTo: field.positiveDuration(MAX_GRANT_DAYS),
  span: field.word().replaceAll(" ", ""),
});

function readTargets(field: Field, longest: Span): GrantTerms["targets"] {
  if (!field.isMap) {
    throw field.refusal(
      "targets needs a time for each kind of target. Write it as { folder: 30d, host: 8h }.",
    );
  }
  const spans = Object.entries(field.keys(REACHES)).map(([kind, one]) => {
    const span = readSpan(one);
    if (span.upTo <= longest.upTo) return [kind, span];
    throw one.wrong(`Use a time of at most up_to, which is ${longest.span}.`);
  });
  return Object.fromEntries(spans);
}

/** `whole` is the rule as written. Its hash goes with each grant, so that any edit of the rule ends its grants. */
export function readGrant(
  field: Field,
  whole: Field,
  rule: Pick<Rule, "prefix" | "terms">,
): GrantTerms {
  if (rule.terms.quorum > 1) {
    throw field.refusal(
      "a rule with a quorum cannot offer a grant, which one person makes. Remove grant or quorum.",
    );
  }
  const keys = field.isMap
    ? field.keys(["up_to", "same", "calls", "targets"])
    : {};
  if (!keys.up_to) {
    throw field.refusal("grant needs up_to. Write it as { up_to: 8h }.");
  }
  const longest = readSpan(keys.up_to);
  if (keys.same?.isEmpty) {
    throw keys.same.refusal(
      "same has nothing under it. Name an argument, or remove the key.",
    );
  }
  return {
    rule: shortHash(rule.prefix + canonicalize(whole.json())),
    ...longest,
    calls: keys.calls?.count(),
    same: [...new Set(keys.same?.items().map(readSamePath))],
    targets: keys.targets && readTargets(keys.targets, longest),
  };
}
