import { counted } from "../../cards/message/message.ts";
import { describeChanges } from "../replay.ts";
import type { Suggestion } from "./suggest.ts";

function describeDecisions({ kind, evidence }: Suggestion): string {
  const { approved, denied, grants, under_grants } = evidence;
  const denials = counted(denied, "denial");
  if (kind === "always denied") return `${denials}, no approval`;
  const parts = [
    approved > 0 && counted(approved, "approval"),
    grants > 0 &&
      `${counted(grants, "grant")} that covered ${counted(under_grants, "call")}`,
    denied > 0 ? `${denials}, of more than this allows` : "no denial",
  ];
  return parts.filter(Boolean).join(", ");
}

/** Why a rule is suggested, what it would have changed, and where it goes. */
export function sentencesOf(one: Suggestion, file: string): string[] {
  const { people, first, last } = one.evidence;
  const days = new Set([first, last].map((at) => at?.slice(0, 10)));
  const whoAndWhen = `${people.join(", ")}; ${[...days].join(" to ")}`;
  const place = one.above_line
    ? `above line ${one.above_line} of ${file}`
    : `at the end of \`policies\` in ${file}`;
  return [
    `${one.tool} was ${one.kind}: ${describeDecisions(one)} (${whoAndWhen}).`,
    `Replay of this tool's calls: ${describeChanges(one.replay)}.`,
    `Paste it ${place}.`,
  ];
}
