// A grant is a narrow allow rule with an end, which a person makes from a held call.

import { type Args, type Call, namesOf } from "../calls/call.ts";
import { toolTarget } from "../effects/targets/tool.ts";
import { seatsOf } from "../holds/deciders.ts";
import type { Hold } from "../holds/hold.ts";
import { coversAll, hasCommand, type Offer } from "../holds/offer.ts";
import { allRules, type Policy } from "../policy/policy.ts";
import type { Terms } from "../policy/verdict.ts";
import { type Act, isStillAuthorised } from "../team/actor.ts";
import { isManager, type Team } from "../team/team.ts";

export const END_CAUSES = [
  "time",
  "count",
  "revoked",
  "rule",
  "maker",
  "rewind",
  "upgrade",
] as const;
export type EndCause = (typeof END_CAUSES)[number];

export interface Grant extends Omit<Call, "args" | "risk"> {
  id: string;
  offer: Offer;
  /** The hold that it was made from, followed by that hold's digest, rule name and terms. */
  hold: string;
  digest?: string;
  rule: string;
  terms: Terms;
  by: Act;
  until: number;
  /** How many calls it has let run, not counting the one that it was made from. */
  used: number;
  ended?: { at: number; cause: EndCause };
}

export type GrantEvent = { at: number; id: string } & (
  | { type: "grant.made"; grant: Grant }
  /** `call` is the id of an allowed call, or of a pending hold that the grant approved. */
  | { type: "grant.used"; call: string; by: string }
  | { type: "grant.ended"; kind: string; cause: EndCause; by?: Act }
);

export const ENDINGS: Record<EndCause, string> = {
  time: "its time ran out",
  count: "its calls are used up",
  revoked: "it was revoked",
  rule: "its rule changed",
  maker: "its maker could no longer approve",
  rewind: "the ledger's history went back",
  upgrade: "it was made before grants named their target",
};

export function evolveGrant(grant: Grant | undefined, event: GrantEvent) {
  switch (event.type) {
    case "grant.made":
      return event.grant;
    case "grant.used":
      return grant && { ...grant, used: grant.used + 1 };
    case "grant.ended":
      return grant && { ...grant, ended: { at: event.at, cause: event.cause } };
  }
}

export function newGrant(
  id: string,
  hold: Hold,
  offer: Offer,
  by: Act,
  span: number,
): Grant {
  const { workspace } = hold;
  return {
    id,
    ...namesOf(hold),
    workspace: workspace && {
      root: workspace.root,
      repository: workspace.repository,
    },
    offer,
    hold: hold.id,
    digest: hold.digest,
    rule: hold.ruling.reason.rule,
    terms: hold.ruling.terms,
    by,
    until: by.at + span,
    used: 0,
  };
}

export function callsLeft({ offer, used }: Grant): number {
  return (offer.calls ?? Infinity) - used;
}

/** A grant that is used up can still be revoked, because calls that it approved may not have run yet. */
export function isRevocable({ ended }: Grant): boolean {
  return !ended || ended.cause === "count";
}

/** Whether it was made from this hold, or from another hold of the same call in the same project. */
export function isMadeFrom(grant: Grant, hold: Hold): boolean {
  const isSameCall =
    grant.digest !== undefined &&
    grant.digest === hold.digest &&
    grant.workspace?.root === hold.workspace?.root;
  return isSameCall || grant.hold === hold.id;
}

export function endOf(
  { id, offer }: Grant,
  cause: EndCause,
  at: number,
  by?: Act,
): GrantEvent {
  return { type: "grant.ended", at, id, kind: offer.kind, cause, by };
}

/** The events that count these calls against a grant, and end it if they are its last. */
export function usesOf(grant: Grant, calls: string[], at: number) {
  const { id, by } = grant;
  const uses = calls.map(
    (call): GrantEvent => ({ type: "grant.used", at, id, call, by: by.person }),
  );
  const isUsedUp = calls.length >= callsLeft(grant);
  return isUsedUp ? [...uses, endOf(grant, "count", at)] : uses;
}

/** Who may make such a grant: the rule's approvers, without their covers or anyone that an escalation would add. */
export function grantersOf(
  { requester, terms }: Pick<Grant, "requester" | "terms">,
  team: Team,
): string[] {
  const ruling = { terms: { ...terms, escalate: undefined } };
  return seatsOf({ requester, ruling, openedAt: 0 }, team, 0);
}

/** Whether a person may see a grant and revoke it. */
export function mayOversee(grant: Grant, team: Team, person: string): boolean {
  const { by, requester } = grant;
  return (
    isManager(team, person) ||
    [by.person, requester, ...grantersOf(grant, team)].includes(person)
  );
}

/** The hashes of the rules that offer a grant. */
export function grantingRules(policy: Policy): string[] {
  return allRules(policy).flatMap(({ grant }) => grant?.rule ?? []);
}

export interface CheckedGrant {
  grant: Grant;
  /** Why it no longer holds. Absent while it does. */
  lapse?: EndCause;
}

interface GrantSnapshot {
  now: number;
  policy: Policy;
  team: Team;
  revokedTokens: ReadonlySet<string>;
  /** When history was last lost. */
  rewoundAt?: number;
  /** The ids of the grants of an earlier release that are known to keep to their first call's target. */
  keepTarget: ReadonlySet<string>;
}

/**
 * Whether a grant that was made before there were targets is already as narrow as one made now.
 * `args` are those of the call that it was made from.
 */
export function keepsTarget(grant: Grant, args: Args | undefined): boolean {
  const { offer, workspace } = grant;
  if (!args || offer.commands || workspace) return false;
  const fixed = offer.same.map(([path]) => path.replace(/\.\d+\b/g, ""));
  const { target } = toolTarget({ ...grant, args }, {}, fixed);
  return Object.keys(target).length === 0;
}

/**
 * Why a grant no longer holds, even if its end is not recorded yet. Being used up is not a cause
 * here, because the last calls that it counted may still be on their way.
 */
export function lapseOf(grant: Grant, snapshot: GrantSnapshot) {
  const { now, policy, team, revokedTokens } = snapshot;
  const { ended, by, offer } = grant;
  if (ended && ended.cause !== "count") return ended.cause;
  if (now >= grant.until) return "time";
  if (by.at < (snapshot.rewoundAt ?? 0)) return "rewind";
  if (!grantingRules(policy).includes(offer.rule)) return "rule";
  if (!offer.target && !snapshot.keepTarget.has(grant.id)) return "upgrade";
  const mayApprove =
    isStillAuthorised(by, team, revokedTokens) &&
    grantersOf(grant, team).includes(by.person);
  return mayApprove ? undefined : "maker";
}

/** The grants that a call would use: one, or one for each part of a shell command. Undefined if it is not covered. */
export function grantsCovering<Made extends Pick<Grant, "offer">>(
  asked: Offer,
  inForce: Made[],
): Made[] | undefined {
  const whole = inForce.find(({ offer }) => coversAll(offer, asked));
  if (whole) return [whole];
  const each = asked.commands?.map((one) =>
    inForce.find(
      ({ offer }) => offer.kind === asked.kind && hasCommand(offer, one),
    ),
  );
  return each?.every((one) => one !== undefined)
    ? [...new Set(each)]
    : undefined;
}
