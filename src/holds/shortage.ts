import type { Team } from "../team/team.ts";
import { approversOf, decidersOf } from "./deciders.ts";
import type { Asked } from "./hold.ts";

/** The most votes that a call can get. A guest's counts only beside those of people on the guest's platform. */
function mostVotes(hold: Asked, team: Team, at: number): number {
  const people = approversOf(hold, team, at).flatMap(
    (name) => team.people.get(name) ?? [],
  );
  const platforms = new Set(people.flatMap((one) => Object.keys(one.chatIds)));
  return Math.max(
    people.filter(({ isGuest }) => !isGuest).length,
    ...[...platforms].map(
      (platform) => people.filter(({ chatIds }) => chatIds[platform]).length,
    ),
  );
}

/** Says so if nobody can approve the call now, or if too few can even after its escalation. */
export function shortageOf(
  hold: Asked & { expiresAt: number },
  team: Team,
  now: number,
): string | undefined {
  const { quorum, approvers = ["managers"] } = hold.ruling.terms;
  const at = mostVotes(hold, team, now) === 0 ? now : hold.expiresAt - 1;
  const votes = mostVotes(hold, team, at);
  if (votes >= quorum) return undefined;
  const needed = quorum === 1 ? "1 approval" : `${quorum} approvals`;
  const shortage = `The rule needs ${needed} from ${approvers.join(" or ")}, and ${votes === 0 ? "nobody" : `only ${votes}`} can give one.`;
  const barsSomeone =
    approversOf(hold, team, at).length < decidersOf(hold, team, at).length;
  return barsSomeone
    ? `${shortage} It bars the requester, and anyone who may be the requester.`
    : shortage;
}
