// The narrowest rule that says what people said of a group.

import type { Json, JsonObject } from "../../input/json.ts";
import { holdsMask } from "../../secrets/mask.ts";
import { sumOf } from "../../text/decimal.ts";
import { visibleLine } from "../../text/visible.ts";
import { DAY } from "../../time/duration.ts";
import { RUBBER_STAMP, soundsDestructive } from "../stats.ts";
import {
  amountOf,
  domainsOf,
  type Group,
  type Row,
  valueAt,
} from "./groups.ts";

export interface Draft {
  kind: "always approved" | "granted again and again" | "always denied";
  group: Group;
  /** The calls that speak for it. */
  rows: Row[];
  /** As it would stand in the file. */
  rule: JsonObject;
}

const LEAST = { approvals: RUBBER_STAMP.approvals, grants: 3, denials: 3 };
const MOST_VALUES = 10;
const MOST_DOMAINS = 3;
const PAYEE = /^(customer|user|recipient|payee|destination)(_?id)?$/i;

const distinct = <T>(values: T[]) => [...new Set(values)];

/** Agents wrote these values. As a pattern, one must fit itself alone, and print as it is. */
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
  const values = rows.flatMap((row) => valueAt(row, arg));
  return distinct(values.filter(isLiteral)).slice(0, MOST_VALUES);
}

/** Undefined if an argument that matters has no value that a pattern can name. */
function ruleFor(group: Group, rows: Row[], action: string, more: Json[] = []) {
  const domains = distinct(rows.flatMap(domainsOf)).length;
  const isFew = domains > 0 && domains <= MOST_DOMAINS;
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

/** The most that any 24 hours came to. Rows are in order of time. */
function busiestDay(rows: Row[], weigh: (row: Row) => number): number {
  const times = rows.map(({ at }) => Date.parse(at));
  let [start, sum, most] = [0, 0, 0];
  for (const [end, row] of rows.entries()) {
    sum += weigh(row);
    for (; (times[start] ?? 0) <= (times[end] ?? 0) - DAY; start++) {
      sum -= weigh(rows[start] as Row);
    }
    most = Math.max(most, sum);
  }
  return Number(sumOf([most.toFixed(6)]));
}

/** No more in a day than people have approved in one, and for one payee too little to split a denied amount. */
function amountLimits(
  rows: Row[],
  sum: string,
  ceiling: number,
  largest: number,
): Json[] {
  const weigh = (row: Row) => amountOf(row, sum) ?? 0;
  const daily = { sum, max: busiestDay(rows, weigh), per: "24h" };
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
  const most = [...byPayee.values()].reduce(
    (sofar, theirs) => Math.max(sofar, busiestDay(theirs, weigh)),
    0,
  );
  return [
    daily,
    { ...daily, max: most < ceiling ? most : largest, by: [payee] },
  ];
}

const grantsAmong = (rows: Row[]) =>
  distinct(rows.flatMap(({ grant }) => grant ?? [])).length;

function allowFor(group: Group): Draft | undefined {
  const { amount, denied, verdict, tool } = group;
  if (verdict.terms.quorum > 1 || soundsDestructive(tool, verdict.risk))
    return undefined;
  // Only an amount can part the calls that were approved from those that were denied.
  const ceiling = denied.reduce(
    (least, row) => Math.min(least, (amount && amountOf(row, amount)) || 0),
    Infinity,
  );
  const weigh = (row: Row) =>
    amount ? (amountOf(row, amount) ?? Infinity) : 0;
  const isBelow = (row: Row) => weigh(row) < ceiling;
  const granted = group.granted.filter(isBelow);
  const isGranted = grantsAmong(granted) >= LEAST.grants;
  // Nobody read a call that a grant let run, so it may not widen a rule that rests on approvals.
  const rows = [
    ...group.approved.filter(isBelow),
    ...(isGranted ? granted : []),
  ].sort((a, b) => a.at.localeCompare(b.at));
  if (!isGranted && rows.length < LEAST.approvals) return undefined;

  const largest = rows.reduce((most, row) => Math.max(most, weigh(row)), 0);
  const bound = amount ? [{ arg: amount, lte: largest }] : [];
  const rule = ruleFor(group, rows, "always_run", bound);
  if (!rule) return undefined;
  const limit = amount && {
    limit: amountLimits(rows, amount, ceiling, largest),
  };
  const kind = isGranted ? "granted again and again" : "always approved";
  return { kind, group, rows, rule: { ...rule, ...limit } };
}

function blockFor(group: Group): Draft | undefined {
  const { approved, granted, denied: rows } = group;
  if (rows.length < LEAST.denials || approved.length + granted.length > 0)
    return undefined;
  const rule = ruleFor(group, rows, "block");
  return rule && { kind: "always denied", group, rows, rule };
}

export function draftFor(group: Group): Draft | undefined {
  return allowFor(group) ?? blockFor(group);
}

export function evidenceOf({ rows, group }: Draft) {
  return {
    approved: rows.filter((row) => !row.grant && row.status !== "denied")
      .length,
    /** For an allow, these are all above its threshold. */
    denied: group.denied.length,
    grants: grantsAmong(rows),
    under_grants: rows.filter(({ grant }) => grant).length,
    people: distinct(rows.flatMap(({ decided_by = [] }) => decided_by)).sort(),
    first: rows[0]?.at,
    last: rows.at(-1)?.at,
  };
}
