// Drafts the narrowest rule that would have decided a group of calls as people did.
import { valueAt } from "../../calls/edit.ts";
import type { Json, JsonObject } from "../../input/json.ts";
import { holdsMask } from "../../secrets/mask.ts";
import { visibleLine } from "../../text/visible.ts";
import { DAY } from "../../time/duration.ts";
import { decisionOf } from "../call-rows.ts";
import { RUBBER_STAMP, soundsDestructive } from "../stats.ts";
import { amountOf, domainsOf, type Group, type Row } from "./groups.ts";

export interface Draft {
  kind: "always approved" | "granted again and again" | "always denied";
  group: Group;
  /** The calls that are its evidence, oldest first. */
  rows: Row[];
  /** The rule as it would be written in the policy file. */
  rule: JsonObject;
}

const MINIMUM = { approvals: RUBBER_STAMP.approvals, grants: 3, denials: 3 };
const MAX_VALUES = 10;
const MAX_DOMAINS = 3;
const PAYEE = /^(customer|user|recipient|payee|destination)(_?id)?$/i;

const distinct = <T>(values: T[]) => [...new Set(values)];

/** Whether a value that an agent wrote is safe to use as a pattern: it matches only itself, and prints unchanged. */
function isLiteral(
  value: Json | undefined,
): value is string | number | boolean {
  if (typeof value !== "string")
    return value !== undefined && typeof value !== "object";
  const isPattern = /\*|^\/.*\/[a-z]*$/s.test(value);
  const isShown = value.trim() !== "" && visibleLine(value) === value;
  return isShown && !isPattern && !holdsMask(value) && value.length <= 200;
}

function patternsFor(rows: Row[], arg: string): Json[] {
  const domains = arg === "to" ? distinct(rows.flatMap(domainsOf)) : [];
  if (domains.length > 0) return domains.map((domain) => `*${domain}`);
  const values = rows.flatMap((row) => valueAt(row.args, arg));
  return distinct(values.filter(isLiteral)).slice(0, MAX_VALUES);
}

/** Undefined if a name or a pinned argument has no value that is safe to use as a pattern. */
function ruleFor(group: Group, rows: Row[], action: string, more: Json[] = []) {
  const domains = distinct(rows.flatMap(domainsOf)).length;
  const isFew = domains > 0 && domains <= MAX_DOMAINS;
  const args = distinct([...group.pinned, ...(isFew ? ["to"] : [])]);
  const pins = args.map((arg) => ({ arg, match: patternsFor(rows, arg) }));
  const agents = group.rule?.callers.some(({ field }) => field !== "account")
    ? distinct(rows.map(({ agent }) => agent))
    : [];
  const accounts = rows.every(({ account }) => account)
    ? distinct(rows.map(({ account = "" }) => account))
    : [];
  const names = [group.tool, ...agents, ...accounts];
  if (!names.every(isLiteral) || pins.some(({ match }) => match.length === 0)) {
    return undefined;
  }
  const conditions = [...pins, ...more];
  return {
    match: group.tool,
    action,
    ...(agents.length > 0 && { agents }),
    ...(accounts.length > 0 && { accounts }),
    ...(conditions.length > 0 && { conditions }),
  };
}

/** The largest sum of amounts in any 24 hours. The rows must be in order of time. */
function busiestDay(rows: Row[], amountIn: (row: Row) => number): number {
  const times = rows.map(({ at }) => Date.parse(at));
  let [start, sum, most] = [0, 0, 0];
  for (const [end, row] of rows.entries()) {
    sum += amountIn(row);
    for (; (times[start] ?? 0) <= (times[end] ?? 0) - DAY; start++) {
      sum -= amountIn(rows[start] as Row);
    }
    most = Math.max(most, sum);
  }
  // Rounding removes the error of floating point, in which 0.1 + 0.2 is over 0.3.
  return Number(most.toFixed(6));
}

/**
 * Limits each day to the most that people approved in one day. A second limit for each payee keeps
 * an agent from splitting a denied amount into allowed ones.
 */
function amountLimits(
  rows: Row[],
  sum: string,
  smallestDenied: number,
  largest: number,
): Json[] {
  const amountIn = (row: Row) => amountOf(row, sum) ?? 0;
  const daily = { sum, max: busiestDay(rows, amountIn), per: "24h" };
  const payee = Object.keys(rows[0]?.args ?? {}).find(
    (key) => PAYEE.test(key) && rows.every(({ args }) => isLiteral(args[key])),
  );
  if (!payee) return [daily];
  const byPayee = new Map<Json | undefined, Row[]>();
  for (const row of rows) {
    const theirs = byPayee.get(row.args[payee]) ?? [];
    byPayee.set(row.args[payee], theirs);
    theirs.push(row);
  }
  const most = [...byPayee.values()]
    .map((theirs) => busiestDay(theirs, amountIn))
    .reduce((a, b) => Math.max(a, b));
  return [
    daily,
    { ...daily, max: most < smallestDenied ? most : largest, by: [payee] },
  ];
}

const grantsAmong = (rows: Row[]) =>
  distinct(rows.flatMap(({ grant }) => grant ?? [])).length;

function allowFor(group: Group): Draft | undefined {
  const { amount, denied, verdict, tool } = group;
  if (verdict.terms.quorum > 1 || soundsDestructive(tool, verdict.risk))
    return undefined;
  // Only an amount can separate approved calls from denied ones, so a denial without one rules out an allow.
  const smallestDenied = denied.reduce(
    (least, row) => Math.min(least, (amount && amountOf(row, amount)) || 0),
    Infinity,
  );
  const amountIn = (row: Row) =>
    amount ? (amountOf(row, amount) ?? Infinity) : 0;
  const isBelow = (row: Row) => amountIn(row) < smallestDenied;
  const granted = group.granted.filter(isBelow);
  const isGranted = grantsAmong(granted) >= MINIMUM.grants;
  // Nobody saw the calls that ran under a grant, so they must not widen a rule that is based on approvals.
  const rows = [
    ...group.approved.filter(isBelow),
    ...(isGranted ? granted : []),
  ].sort((a, b) => a.at.localeCompare(b.at));
  if (!isGranted && rows.length < MINIMUM.approvals) return undefined;

  const largest = rows.reduce((most, row) => Math.max(most, amountIn(row)), 0);
  const bound = amount ? [{ arg: amount, lte: largest }] : [];
  const rule = ruleFor(group, rows, "always_run", bound);
  if (!rule) return undefined;
  const limit = amount && {
    limit: amountLimits(rows, amount, smallestDenied, largest),
  };
  const kind = isGranted ? "granted again and again" : "always approved";
  return { kind, group, rows, rule: { ...rule, ...limit } };
}

export function draftFor(group: Group): Draft | undefined {
  const { approved, granted, denied: rows } = group;
  if (approved.length + granted.length > 0) return allowFor(group);
  if (rows.length < MINIMUM.denials) return undefined;
  const rule = ruleFor(group, rows, "block");
  return rule && { kind: "always denied", group, rows, rule };
}

export function evidenceOf({ rows, group }: Draft) {
  return {
    approved: rows.filter((row) => decisionOf(row) === "approved").length,
    /** For an allow rule, every denied call was over the rule's largest amount. */
    denied: group.denied.length,
    grants: grantsAmong(rows),
    under_grants: rows.filter(({ grant }) => grant).length,
    people: distinct(rows.flatMap(({ decided_by = [] }) => decided_by)).sort(),
    first: rows[0]?.at,
    last: rows.at(-1)?.at,
  };
}
