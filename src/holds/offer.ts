// An offer is the grant that a held call's card offers to make. These types are stored with the hold.

import type { Call } from "../calls/call.ts";
import type { GrantTerms } from "../policy/policy.ts";

/** One kind of shell command that a grant covers. */
export interface CommandKind {
  /** A hash that is equal for commands of one kind. */
  key: string;
  /** Such as `git push`. */
  name: string;
  effects: string[];
}

/** An offer never has masked values: a call that would need one in its offer gets no offer. */
export interface Offer extends Omit<GrantTerms, "same"> {
  /**
   * A hash of the agent, requester, account, tool, rule, workspace root and `same` values. A grant
   * covers calls of equal `kind`.
   */
  kind: string;
  /** The arguments that must be equal, shortened for display. */
  same: [path: string, value: string][];
  /** For a shell command, the parts of it that the policy asks about. */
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
}
