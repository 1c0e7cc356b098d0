// An offer is the grant that a held call's card offers to make. These types are stored with the hold.

import type { Call } from "../calls/call.ts";
import { isWithin } from "../effects/place.ts";
import { ACTIONS, type Target } from "../effects/targets/target.ts";
import type { GrantTerms } from "../policy/policy.ts";

/** One action on one target that a grant covers: a kind of shell command, or work in a folder. */
export interface CommandKind {
  /** Such as `git push`. */
  name: string;
  effects: string[];
  /** Absent if an earlier release stored it. */
  target?: Target;
}

/** An offer never has masked values: a call that would need one in its offer gets no offer. */
export interface Offer extends Omit<GrantTerms, "same" | "targets"> {
  /**
   * A hash of the agent, requester, account, tool, rule, project, `same` values and target. A
   * grant covers calls of equal `kind`.
   */
  kind: string;
  /** The arguments that must be equal, shortened for display. */
  same: [path: string, value: string][];
  /** The other arguments that name what the tool acts on. Absent if an earlier release stored it. */
  target?: Target;
  /** The actions that the policy asks about, for a shell command or for work in another folder. */
  commands?: CommandKind[];
  /** The call's other effects, if the policy has conditions on effects. They are part of `kind`. */
  effects?: string[];
}

/** Everything needed to tell a person what a grant would cover. */
export interface OfferView extends Omit<Call, "args" | "risk"> {
  offer: Offer;
  /** How many other pending calls it would approve. Absent on a posted card, where the number would go stale. */
  releases?: number;
  /** When the latest of those calls was held. */
  lastOpenedAt?: number;
  /** What "Always" would add to the policy. Only a manager gets it. */
  always?: AlwaysView;
}

export interface AlwaysView {
  /** The policy file, as the team file names it. */
  file: string;
  /** YAML, as it would be written there. */
  rule: string;
}

const textOf = (target: Target) =>
  JSON.stringify(Object.entries(target).sort());

export const isSameTarget = (one: Target, other: Target) =>
  textOf(one) === textOf(other);

/** A folder covers those inside it, and a push with a lease covers one without. */
export function coversCommand(granted: CommandKind, asked: CommandKind) {
  if (!granted.target || !asked.target) return false;
  const isAction =
    granted.name === asked.name ||
    (granted.name === ACTIONS.leasedPush && asked.name === ACTIONS.push);
  if (!isAction || `${granted.effects}` !== `${asked.effects}`) return false;
  const [outer, inner] = [granted.target.folder, asked.target.folder];
  if (outer && inner) return isWithin(inner, outer);
  return isSameTarget(granted.target, asked.target);
}

export const hasCommand = ({ commands = [] }: Offer, asked: CommandKind) =>
  commands.some((granted) => coversCommand(granted, asked));

/** Whether a grant made from the offer `granted` covers all of a call whose own offer is `asked`. */
export function coversAll(granted: Offer, asked: Offer): boolean {
  if (granted.kind !== asked.kind) return false;
  if (!asked.commands) return !granted.commands;
  return asked.commands.every((one) => hasCommand(granted, one));
}
