import { hasOddSpace, ODD_SPACE } from "../../input/odd-spaces.ts";
import { quoted } from "../../input/spelling.ts";
import { isEmptyRange } from "../compare/patterns.ts";
import type { Condition } from "../match/condition.ts";
import { regexIn } from "../match/patterns/pattern.ts";
import type { Rule } from "../policy.ts";
import type { Warning } from "./warning.ts";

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

/** Patterns that do not mean what they seem to. */
export function patternWarnings(rule: Rule): Warning[] {
  return globWarnings(rule.match, rule.line).concat(
    rule.conditions.flatMap(conditionWarnings),
    spaceWarnings(rule.match, rule.line),
    rule.conditions.flatMap(({ patterns, line }) =>
      spaceWarnings(patterns, line),
    ),
  );
}
