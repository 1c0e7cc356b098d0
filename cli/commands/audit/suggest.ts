import { counted } from "../../../src/cards/message/message.ts";
import { loadConfig } from "../../../src/config/config.ts";
import { filterOf } from "../../../src/reports/query.ts";
import { callsOf } from "../../../src/reports/stream.ts";
import {
  type Suggestions,
  suggest,
} from "../../../src/reports/suggest/suggest.ts";
import { sentencesOf } from "../../../src/reports/suggest/words.ts";
import { readSettings } from "../../settings.ts";
import {
  type Lines,
  type Output,
  prefixed,
  print,
} from "../../terminal/print.ts";
import { openPolicy } from "../policy/open-policy.ts";
import { type Filters, logQueryOf, withSource } from "./source.ts";

/** Every line but the rules is a YAML comment, so any part of the output can be pasted into the policy. */
function linesOf({ file, calls, suggestions, never_fit }: Suggestions): Lines {
  const found =
    suggestions.length > 0 ? counted(suggestions.length, "rule") : "no rule";
  const unused = never_fit.map(
    ({ rule, place, verdict }) =>
      `#   ${place}: ${rule}${verdict === "allow" ? "" : " (a guard may be worth keeping)"}`,
  );
  return [
    `# ${counted(calls, "recorded call")}, and ${found} to suggest. No file was changed.`,
    suggestions.map((one) => [
      "",
      prefixed("  # ", sentencesOf(one, file)),
      prefixed("  ", one.yaml.trimEnd().split("\n")),
    ]),
    unused.length > 0 && [
      "",
      "# Rules that never fit one of these calls:",
      unused,
    ],
  ];
}

export function showSuggestions(
  file: string | undefined,
  options: Filters & Output,
) {
  const policy = file ? openPolicy(file) : loadConfig(readSettings()).policy;
  return withSource(async (source) => {
    const found = await suggest(policy, {
      chosen: () => callsOf(source.log(options)),
      all: () => callsOf(source.log({})),
      isChosen: filterOf(logQueryOf(options)),
    });
    // With only one tool's or agent's calls, the rules for all others would look unused.
    const isPartial = options.tool || options.agent;
    print(options, isPartial ? { ...found, never_fit: [] } : found, linesOf);
  });
}
