import type { Call } from "../calls/call.ts";
import type { GrantTerms } from "../policy/policy.ts";

/** One kind of command that a grant covers. */
export interface CommandKind {
  /** A hash, equal for commands that are alike. */
  key: string;
  /** `git push` */
  name: string;
  effects: string[];
}

/** The grant that may be made from a held call. Nothing in it is masked, or there would be none. */
export interface Offer extends Omit<GrantTerms, "same"> {
  /** A hash of the agent, requester, account, tool, rule, workspace root and `same` values. */
  kind: string;
  /** The values that must be equal, shortened for people. */
  same: [path: string, value: string][];
  /** For a shell command: its parts that needed asking. */
  commands?: CommandKind[];
  /** What the tool does otherwise, where the policy goes by effects. These are part of `kind`. */
  effects?: string[];
}

/** All that is needed to say what a grant covers. */
export interface OfferView extends Omit<Call, "args" | "risk"> {
  offer: Offer;
  /** How many other waiting calls it would release. Absent on a posted card, where that would go stale. */
  releases?: number;
  /** When the latest of those was held. */
  lastOpenedAt?: number;
}
