import { covers } from "../compare/patterns.ts";
import { pathsOf } from "../limit.ts";
import type { Callers } from "../match/callers.ts";
import type { Rule } from "../policy.ts";
import type { Warning } from "./warning.ts";

export interface ForCallers {
  callers: Pick<Callers, "field" | "patterns">[];
}

const FIXES = new Map([
  ["account", "use `accounts: [NAME]` on the rule"],
  ["agent", "use `agents: [NAME]` on the rule"],
]);

export const isName = (pattern: string) => !/[*/]/.test(pattern);

/** Whether every caller that `narrow` is for is one that `wide` is for. */
export function coversCallers(wide: ForCallers, narrow: ForCallers): boolean {
  return wide.callers.every((outer) =>
    narrow.callers.some(
      ({ field, patterns }) =>
        field === outer.field &&
        patterns.every((one) => covers(outer.patterns, one)),
    ),
  );
}

/** Whether the two rules name agents, or accounts, and plainly none in common. */
export function areForOthers(one: ForCallers, other: ForCallers): boolean {
  return one.callers.some(({ field, patterns }) =>
    other.callers.some(
      (theirs) =>
        theirs.field === field &&
        patterns.every(
          (name) => isName(name) && !covers(theirs.patterns, name),
        ),
    ),
  );
}

/** A rule that has `accounts` as well plainly means the argument. */
export function callerWarnings(rule: Rule): Warning[] {
  const read = [
    ...rule.conditions.map(({ arg, line }) => ({ key: "arg", arg, line })),
    ...rule.limits.flatMap((limit) =>
      pathsOf([limit]).map((arg) => ({ key: "by", arg, line: limit.line })),
    ),
  ];
  return read.flatMap(({ key, arg, line }) => {
    const name = arg.toLowerCase();
    const fix = FIXES.get(name);
    if (!fix || rule.callers.some(({ field }) => field === name)) return [];
    const message = `\`${key}: ${arg}\` reads an argument named ${arg}, not the call's own ${name}. For that, ${fix}. If the argument is meant, add \`${name}s: "*"\`.`;
    return [{ line, code: "reads-arguments", message }];
  });
}
