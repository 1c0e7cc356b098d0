import { filterOf } from "../../../src/audit/query.ts";
import {
  type Suggestion,
  type Suggestions,
  suggest,
} from "../../../src/audit/suggest/suggest.ts";
import { loadConfig } from "../../../src/config/config.ts";
import { readSettings } from "../../settings.ts";
import { type Output, print } from "../../terminal/print.ts";
import { openPolicy } from "../policy/open-policy.ts";
import { type Filters, logQueryOf, rowsOf, withSource } from "./source.ts";

const count = (number: number, noun: string) =>
  `${number} ${noun}${number === 1 ? "" : "s"}`;

function evidenceLine({ kind, evidence }: Suggestion): string {
  const { approved, denied, grants, under_grants, people, first, last } =
    evidence;
  const denials =
    denied > 0
      ? `${count(denied, "denial")}, of more than this allows`
      : "no denial";
  const said =
    kind === "always denied"
      ? [count(denied, "denial"), "no approval"]
      : [
          ...(approved > 0 ? [count(approved, "approval")] : []),
          ...(grants > 0
            ? [
                `${count(grants, "grant")} that covered ${count(under_grants, "call")}`,
              ]
            : []),
          denials,
        ];
  const days = new Set([first, last].map((at) => at?.slice(0, 10)));
  return `${said.join(", ")} (${people.join(", ")}; ${[...days].join(" to ")}).`;
}

function suggestionLines(one: Suggestion, file: string): string[] {
  const { same, ...changes } = one.replay;
  const changed = Object.entries(changes)
    .filter(([, calls]) => calls > 0)
    .map(([change, calls]) => `${calls} ${change}`);
  const place = one.above_line
    ? `above line ${one.above_line} of ${file}`
    : `at the end of \`policies\` in ${file}`;
  return [
    "",
    `  # ${one.tool} was ${one.kind}: ${evidenceLine(one)}`,
    `  # Replay of this tool's calls: ${changed.join(", ")}, ${same} unchanged.`,
    `  # Paste it ${place}.`,
    ...one.yaml
      .trimEnd()
      .split("\n")
      .map((line) => `  ${line}`),
  ];
}

/** All but the rules is a comment, so any part of it can be pasted. */
function linesOf({
  file,
  calls,
  suggestions,
  never_fit,
}: Suggestions): string[] {
  const found =
    suggestions.length > 0 ? count(suggestions.length, "rule") : "no rule";
  const unused = never_fit.map(
    ({ rule, place, verdict }) =>
      `#   ${place}: ${rule}${verdict === "allow" ? "" : " (a guard may be worth keeping)"}`,
  );
  return [
    `# ${count(calls, "recorded call")}, and ${found} to suggest. No file was changed.`,
    ...suggestions.flatMap((one) => suggestionLines(one, file)),
    ...(unused.length > 0
      ? ["", "# Rules that never fit one of these calls:", ...unused]
      : []),
  ];
}

export function showSuggestions(
  file: string | undefined,
  options: Filters & Output,
) {
  const policy = file ? openPolicy(file) : loadConfig(readSettings()).policy;
  return withSource(async (source) => {
    const found = await suggest(policy, {
      chosen: () => rowsOf(source.log(options)),
      all: () => rowsOf(source.log({})),
      isChosen: filterOf(logQueryOf(options)),
    });
    // One tool's or agent's calls say nothing of the rules for the others.
    const isPartial = options.tool || options.agent;
    print(options, isPartial ? { ...found, never_fit: [] } : found, linesOf);
  });
}
