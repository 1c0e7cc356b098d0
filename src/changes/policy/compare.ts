import type { Team } from "../../team/team.ts";
import type { Change, Loosening } from "../change.ts";
import { compareSettings } from "../setting.ts";
import type { PolicyOutline, RuleOutline } from "./outline.ts";
import { RuleComparison } from "./rules.ts";

type Assigned = PolicyOutline["assigned"][number][1] | undefined;

function setsWith(
  { rules }: PolicyOutline,
  test: (rule: RuleOutline) => boolean,
) {
  return new Set(rules.filter(test).map(({ set }) => set));
}

/** An agent that is assigned a set which is missing is blocked there. */
function compareAssigned(
  before: PolicyOutline,
  after: PolicyOutline,
): Change[] {
  const guarding = setsWith(
    before,
    ({ verdict, limits }) => verdict !== "allow" || limits.length > 0,
  );
  const opening = setsWith(after, ({ verdict }) => verdict !== "block");
  const allowing = setsWith(after, ({ verdict }) => verdict === "allow");
  const judge = (was: Assigned, is: Assigned): Loosening => {
    if (is?.isMissing) return undefined;
    if (was?.isMissing || (is && !was && allowing.has(is.name))) return "yes";
    const isDoubtful =
      (was && guarding.has(was.name)) || (is && opening.has(is.name));
    return isDoubtful ? "maybe" : undefined;
  };
  const spell = (set: Assigned) =>
    set ? `${set.name}${set.isMissing ? ", which is missing" : ""}` : "none";
  const [old, fresh] = [new Map(before.assigned), new Map(after.assigned)];
  return [...new Set([...fresh.keys(), ...old.keys()])].flatMap((name) => {
    const [was, is] = [old.get(name), fresh.get(name)];
    if (spell(was) === spell(is)) return [];
    const text = `${name}: ${spell(was)} → ${spell(is)}`;
    return { text, loosens: judge(was, is) };
  });
}

/** `team` says who is behind the names of approvers. */
export function comparePolicies(
  before: PolicyOutline,
  after: PolicyOutline,
  team: Team,
): Change[] {
  return [
    ...compareSettings(before.settings, after.settings),
    ...compareAssigned(before, after),
    ...new RuleComparison(before, after, team).changes(),
  ];
}
