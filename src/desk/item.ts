import type { Severity } from "../calls/severity.ts";
import type { FindingAction, FindingStatus } from "../findings/finding.ts";
import type { HoldStatus } from "../holds/hold.ts";

export const HOLD_ACTIONS = ["approve", "deny", "undo"] as const;
export type HoldAction = (typeof HOLD_ACTIONS)[number];

/** An item's score is the product of these. */
export interface Factors {
  severity: number;
  age: number;
  irreversibility: number;
  blast: number;
  acknowledged: number;
  /** Held calls only: 1 plus the share of its time that has gone. */
  deadline?: number;
}

interface Row {
  id: string;
  /** An agent's text: masked, but not escaped. */
  title: string;
  severity: Severity;
  score: number;
  factors: Factors;
  /** Why it ranks where it does, besides its severity: `waiting 9d`, `mentions production`. */
  reasons: string[];
  firstSeen: number;
  /** An unacknowledged P0, or a call or a question that an agent waits on. */
  isNow: boolean;
}

export interface CallItem extends Row {
  type: "call";
  /** The tool and the start of its arguments, which make up the title. */
  tool: string;
  preview: string;
  /** The policy's headline for the call, if it has one. */
  headline?: string;
  gist?: string;
  agent: string;
  expiresAt: number;
  timeLeft: number;
  /** It has a row of its own, even if it joined a batch before it became urgent. */
  isUrgent: boolean;
  /** The batch that it is in. In the row for a whole batch, `id` equals this. */
  batch?: string;
  /** Set on a call that a search found, and that does not wait for this person. */
  past?: PastCall;
}

export interface PastCall {
  status: HoldStatus;
  /** Who approved or denied it or, with `isGranted`, whose grant let it run. */
  by: string[];
  isGranted: boolean;
  /** When it was decided or ended, or else when it was held. */
  at: number;
  /** False for a call that was allowed as it arrived. */
  hadCard: boolean;
}

export interface FindingItem extends Row {
  type: "finding";
  source: string;
  key: string;
  detail?: string;
  /** An http or https address that the agent gave. */
  url?: string;
  /** The addresses in it that may be links. */
  links: string[];
  status: FindingStatus;
  /** An answer sends this back, so that an answer to an outdated version can be refused. */
  round: number;
  note?: string;
  /** A question is resolved by answering it. */
  isQuestion: boolean;
  /** A question that its source no longer asks. */
  isWithdrawn: boolean;
  /** Its source no longer reports it. */
  hasLeft: boolean;
  options?: string[];
  choice?: string;
  decided?: { person: string; at: number; atTerminal?: true };
  deferredUntil?: number;
  /** The actions that would be accepted and would change something. */
  actions: FindingAction[];
  /** Set on the finding about a pause: the id that `resume` takes. */
  pause?: string;
  /** Set on the finding about an agent at its max_open. */
  agent?: string;
}

export type Item = CallItem | FindingItem;

export interface DeskPage {
  items: Item[];
  total: number;
}

export const isPastCall = (item: Item) =>
  item.type === "call" && item.past !== undefined;

export const isHoldId = (id: string) => id.startsWith("c_");
