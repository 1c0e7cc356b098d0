// Each function here says whether a call's new outcome (`is`) is looser in one respect than its old one (`was`).
import { REACHES, type Reach } from "../../effects/targets/target.ts";
import type { Terms } from "../../policy/verdict.ts";
import { peopleNamed, type Team } from "../../team/team.ts";
import { type Loosening, worstOf } from "../change.ts";
import type { Outcome, RuleOutline } from "./outline.ts";

const RANKS = { block: 0, ask: 1, allow: 2 };
/** This cannot clash with a person, since no name in a team file has brackets. */
const REQUESTER = "(the requester)";

const yesIf = (isLooser: boolean | undefined): Loosening =>
  isLooser ? "yes" : undefined;

export function looserVerdict(was: Outcome, is: Outcome): Loosening {
  return yesIf(RANKS[is.verdict] > RANKS[was.verdict]);
}

/** Each old limit must be implied by a new one. A shorter window resets several times within the old one. */
export function looserLimits(was: Outcome, is: Outcome): Loosening {
  const isKept = (old: Outcome["limits"][number]) =>
    is.limits.some(
      ({ sum, by, max, per, currency }) =>
        sum === old.sum &&
        currency === (old.currency ?? currency) &&
        by.every((path) => old.by.includes(path)) &&
        Number(max) * Math.ceil(old.per / per) <= Number(old.max),
    );
  return yesIf(!was.limits.every(isKept));
}

type Offered = NonNullable<Outcome["grant"]>;

/** A grant with no `targets` is offered on every kind of target, and for any effect. */
function offersMoreTargets(was: Offered, is: Offered): boolean {
  if (!was.targets) return false;
  const longest = ({ targets }: Offered, kind: Reach) =>
    targets?.[kind]?.upTo ?? 0;
  const isLonger = (kind: Reach) => longest(is, kind) > longest(was, kind);
  return !is.targets || REACHES.some(isLonger);
}

export function looserGrant({ grant: was }: Outcome, { grant: is }: Outcome) {
  if (!is || !was) return yesIf(Boolean(is));
  return yesIf(
    is.upTo > was.upTo ||
      offersMoreTargets(was, is) ||
      (is.calls ?? Infinity) > (was.calls ?? Infinity) ||
      !was.same.every((path) => is.same.includes(path)),
  );
}

/** A chat group, or a name that the team lacks, stands for itself. */
function votersOf(terms: Terms, team: Team, isEscalated: boolean): string[] {
  const names = [
    ...(terms.approvers ?? [
      "managers",
      ...(terms.selfApprove ? [REQUESTER] : []),
    ]),
    ...(isEscalated ? (terms.escalate?.to ?? []) : []),
  ];
  const voters = names.flatMap((name) => {
    const people = peopleNamed(team, [name]);
    return people.length > 0 ? people : [name];
  });
  return [...new Set(voters)];
}

/** Whether votes that are enough under the new terms could be too few under the old. */
export function looserVotes(was: Terms, is: Terms, team: Team): Loosening {
  const moments = [0, is.escalate?.after ?? 0];
  const fallsShort = (at: number) => {
    const [before = [], now = []] = [was, is].map((terms) =>
      votersOf(terms, team, at >= (terms.escalate?.after ?? Infinity)),
    );
    const known = new Set(before);
    const newcomers = now.filter((name) => !known.has(name));
    if (newcomers.some((name) => team.chatGroups.has(name))) return true;
    return is.quorum - newcomers.length < was.quorum;
  };
  return yesIf(
    (is.selfApprove && !was.selfApprove) || moments.some(fallsShort),
  );
}

/** A block asks about a call whose account or shell command it cannot read, and other people may then decide it. */
export function looserIfUnread(was: Outcome, is: RuleOutline): Loosening {
  const mayAsk =
    is.callers.some(({ field }) => field === "account") ||
    is.conditions.some(({ kinds }) => kinds.includes("shell"));
  const replacesAsk = was.verdict === "ask" && is.verdict === "block";
  return replacesAsk && mayAsk ? "maybe" : undefined;
}

/** Judges a call that is decided by one rule in the old version, and by another in the new. */
export function looserOutcome(was: Outcome, is: Outcome, team: Team) {
  if (was.verdict !== is.verdict) return looserVerdict(was, is);
  if (is.verdict === "block") return undefined;
  if (is.verdict === "allow") {
    // Another rule's limit starts unspent, so even a tight one may let more through.
    return (
      looserLimits(was, is) ?? (was.limits.length > 0 ? "maybe" : undefined)
    );
  }
  const waitsLonger = is.terms.ttl > was.terms.ttl;
  const isDoubtful = waitsLonger || looserVotes(was.terms, is.terms, team);
  return worstOf([
    looserGrant(was, is),
    yesIf(is.terms.quorum < was.terms.quorum),
    isDoubtful ? "maybe" : undefined,
  ]);
}
