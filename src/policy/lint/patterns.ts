// Finds the patterns and argument names in a rule that do not mean what they seem to.
import { hasOddSpace, ODD_SPACE } from "../../input/odd-spaces.ts";
import { quoted } from "../../input/spelling.ts";
import { isEmptyRange } from "../compare/conditions.ts";
import { pathsOf } from "../limit.ts";
import type { Condition } from "../match/condition.ts";
import { regexIn } from "../match/pattern.ts";
import type { Policy, Rule, Warning } from "../policy.ts";

const OTHER_GLOB_SYNTAX = /\[[^\]\s]+\]|\{[^{}]*,[^{}]*\}/;
const FOLDER = /^\/[\w.-]+(?:\/[\w.*-]+)*\/[imsu]*$/;

function globWarnings(patterns: string[], line: number): Warning[] {
  return patterns.flatMap((pattern) => {
    const [syntax] = OTHER_GLOB_SYNTAX.exec(pattern) ?? [];
    if (!syntax || regexIn(pattern)) return [];
    const message = `only * is special in a glob, so ${quoted(syntax)} fits just those very characters. Use a list of patterns, a /regex/, or \`as: path\`.`;
    return { line, code: "glob-syntax", message };
  });
}

function spaceWarnings(patterns: string[], line: number): Warning[] {
  return patterns.filter(hasOddSpace).map((pattern) => ({
    line,
    code: "odd-space",
    message: `${quoted(pattern)} will not fit plain text: it ${ODD_SPACE}`,
  }));
}

function conditionWarnings(condition: Condition): Warning[] {
  const { line, bounds, patterns, kinds, negate } = condition;
  if (bounds && !negate && isEmptyRange(bounds)) {
    const message = `no number fits ${condition.label}. Check the bounds.`;
    return [{ line, code: "never-fits", message }];
  }
  if (kinds.includes("path")) return [];
  const folders = patterns.filter((pattern) => FOLDER.test(pattern));
  return globWarnings(patterns, line).concat(
    folders.map((pattern) => ({
      line,
      code: "folder-as-regex",
      message: `${quoted(pattern)} is read as a regex, which fits anywhere in the text. For a folder use \`as: path\` and end it with /**; for a word use a glob such as *word*.`,
    })),
  );
}

/** `arg: account` reads an argument, which is seldom meant, unless the rule has `accounts` as well. */
function callerWarnings(rule: Rule): Warning[] {
  const read = [
    ...rule.conditions.map(({ arg, line }) => ({ key: "arg", arg, line })),
    ...rule.limits.flatMap((limit) =>
      pathsOf([limit]).map((arg) => ({ key: "by", arg, line: limit.line })),
    ),
  ];
  return read.flatMap(({ key, arg, line }) => {
    const name = arg.toLowerCase();
    if (name !== "account" && name !== "agent") return [];
    if (rule.callers.some(({ field }) => field === name)) return [];
    const message = `\`${key}: ${arg}\` reads an argument named ${arg}, not the call's own ${name}. For that, use \`${name}s: [NAME]\` on the rule. If the argument is meant, add \`${name}s: "*"\`.`;
    return [{ line, code: "reads-arguments", message }];
  });
}

/** `send_email`, `delete_*` and `/^send_email$/` name an action where `connector.action` is needed. */
function lacksConnector(pattern: string, { connectors }: Policy): boolean {
  const regex = regexIn(pattern);
  if (regex) return /^\^[\w|()-]+\$$/.test(regex.source);
  if (pattern.includes(".")) return false;
  const [head = "", ...rest] = pattern.toLowerCase().split("*");
  if (rest.length === 0) return true;
  const slugs = [...connectors.keys()];
  return head.endsWith("_") && !slugs.some((slug) => slug.startsWith(head));
}

function toolWarnings(
  { prefix, match, line }: Rule,
  policy: Policy,
): Warning[] {
  if (prefix) {
    if (!match.some((one) => one.toLowerCase().startsWith(prefix))) return [];
    const message = `a connector's own rule is matched against the action alone. Remove ${quoted(prefix)} from its match.`;
    return [{ line, code: "never-fits", message }];
  }
  return match
    .filter((pattern) => lacksConnector(pattern, policy))
    .map((pattern) => ({
      line,
      code: "never-fits",
      message: `${quoted(pattern)} can never fit, since a project rule is matched against connector.action. Put the connector, or *, and a dot in front.`,
    }));
}

export function patternWarnings(rule: Rule, policy: Policy): Warning[] {
  const { match, conditions, line } = rule;
  return [
    ...toolWarnings(rule, policy),
    ...globWarnings(match, line),
    ...conditions.flatMap(conditionWarnings),
    ...spaceWarnings(match, line),
    ...conditions.flatMap((one) => spaceWarnings(one.patterns, one.line)),
    ...callerWarnings(rule),
  ];
}
