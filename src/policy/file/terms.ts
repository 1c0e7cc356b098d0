import { SEVERITIES } from "../../calls/severity.ts";
import type { Field } from "../../input/yaml-field.ts";
import { DAY, MINUTE } from "../../time/duration.ts";
import type { Clamp } from "../policy.ts";
import type { Terms } from "../verdict.ts";
import { readPath } from "./condition.ts";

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

function readTtl(field: Field): number {
  return Math.min(Math.max(field.duration(), 5 * MINUTE), 30 * DAY);
}

export function clampOf(ttl: Field | undefined): Clamp | undefined {
  if (!ttl || readTtl(ttl) === ttl.duration()) return undefined;
  const used = readTtl(ttl) > ttl.duration() ? "5m" : "30d";
  return { line: ttl.line, written: ttl.word(), used };
}

function readWait(field: Field): number {
  const wait = field.duration();
  if (wait > 0 && wait <= 30 * DAY) return wait;
  throw field.wrong("Use a time above zero, and of at most 30d.");
}

function readPeople(field: Field): string[] {
  return [...new Set(field.oneOrMore().map((name) => name.word()))];
}

function readEscalation(field: Field): Terms["escalate"] {
  const { after, to } = field.keys(["after", "to"]);
  if (after && to) return { after: readWait(after), to: readPeople(to) };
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

export function readDefaultTerms(approvals: Field | undefined): Terms {
  const keys = approvals?.keys(["ttl", "collect_within"]) ?? {};
  return {
    quorum: 1,
    selfApprove: true,
    ttl: keys.ttl ? readTtl(keys.ttl) : DAY,
    collectWithin: keys.collect_within
      ? readWait(keys.collect_within)
      : 15 * MINUTE,
  };
}

export function readTerms(
  keys: Partial<Record<(typeof TERM_KEYS)[number], Field>>,
  defaults: Terms,
): Terms {
  return {
    ...defaults,
    ...(keys.approvers && { approvers: readPeople(keys.approvers) }),
    ...(keys.quorum && { quorum: keys.quorum.count() }),
    ...(keys.self_approve && { selfApprove: keys.self_approve.boolean() }),
    ...(keys.channel && { channel: keys.channel.word() }),
    ...(keys.severity && { severity: keys.severity.choice(SEVERITIES) }),
    ...(keys.ttl && { ttl: readTtl(keys.ttl) }),
    ...(keys.escalate && { escalate: readEscalation(keys.escalate) }),
    ...(keys.editable && { editable: readEditable(keys.editable) }),
  };
}
