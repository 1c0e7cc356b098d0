import type { Severity } from "../calls/severity.ts";
import type { FindingAction, FindingStatus } from "../findings/finding.ts";

export const HOLD_ACTIONS = ["approve", "deny", "undo"] as const;
export type HoldAction = (typeof HOLD_ACTIONS)[number];

/** The score is their product. */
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
  /** An unacknowledged P0, or a call that is about to expire. */
  isNow: boolean;
}

export interface CallItem extends Row {
  type: "call";
  /** The two parts of its title. */
  tool: string;
  preview: string;
  /** The policy's words for it, which then lead the title. */
  headline?: string;
  agent: string;
  expiresAt: number;
  timeLeft: number;
  /** The batch that it is in. A row for a whole batch has this as its id too. */
  batch?: string;
}

export interface FindingItem extends Row {
  type: "finding";
  source: string;
  key: string;
  detail?: string;
  /** An http or https address that the agent gave. */
  url?: string;
  status: FindingStatus;
  /** An answer carries this back, to show what it was an answer to. */
  round: number;
  note?: string;
  /** It is resolved with an answer. */
  isQuestion: boolean;
  /** A question that its source no longer asks. */
  isWithdrawn: boolean;
  options?: string[];
  choice?: string;
  decided?: { person: string; at: number };
  deferredUntil?: number;
  /** The actions to offer. Each would be accepted, and change something. */
  actions: FindingAction[];
  /** Set when the row stands for a pause: the id that `resume` takes. */
  pause?: string;
  /** Set when the row stands for an agent at its max_open. */
  agent?: string;
}

export type Item = CallItem | FindingItem;

export interface DeskPage {
  items: Item[];
  total: number;
}

export const isHoldId = (id: string) => id.startsWith("c_");
