import { parsePolicy } from "../policy/file/load.ts";
import { checkNames, nameFaults } from "../policy/file/team-names.ts";
import type { Policy } from "../policy/policy.ts";
import { messageOf, Refusal } from "../refusal.ts";
import type { Team } from "../team/team.ts";
import { sha256 } from "../text/hash.ts";
import type { ConfigProblem } from "./config.ts";

export function refused(
  which: "team" | "policy",
  error: unknown,
): ConfigProblem {
  return {
    key: `${which}-file`,
    title: `The ${which} file was refused, and the last good one stays in force`,
    detail: messageOf(error),
    severity: "P0",
  };
}

export function missingNames(policy: Policy, team: Team): ConfigProblem[] {
  return nameFaults(policy, team).map(({ key, title, message }) => ({
    key: `policy-${key}`,
    title,
    detail: message,
    severity: "P1",
  }));
}

const statesRiskMode = ({ defaultMode, defaults }: Policy) =>
  defaultMode === "risk" && defaults.read.reason.line !== undefined;

/** A write that died half-way can leave valid YAML, which lacks the rules at its end. */
function isCutShort(text: string, before: string, next: Policy, last: Policy) {
  if (!before.startsWith(text)) return false;
  const endsMidLine =
    before.endsWith("\n") &&
    !text.endsWith("\n") &&
    !/^\r?\n/.test(before.slice(text.length));
  return endsMidLine || (statesRiskMode(last) && !statesRiskMode(next));
}

/** The policy that `text` puts in force after `last`, whose text was `before`. */
export function nextPolicy(
  { text, file }: { text: string; file: string },
  { last, before }: { last: Policy; before: string },
  team: Team,
): Policy {
  // Its names are not checked again: a valid team file applies whatever the policy says.
  if (file === last.file && sha256(text) === last.hash) return last;
  const next = parsePolicy(text, file);
  if (isCutShort(text, before, next, last)) {
    throw new Refusal(
      "invalid",
      `${file}:${text.split("\n").length}: the file looks cut short here. Save it again whole, with its default_mode and a line break at its end.`,
    );
  }
  checkNames(next, team);
  return next;
}
