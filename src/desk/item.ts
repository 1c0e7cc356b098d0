import type { Severity } from "./severity.ts";

export const HOLD_ACTIONS = ["approve", "deny", "undo"] as const;
export const FINDING_ACTIONS = [
  "resolve",
  "drop",
  "defer",
  "ack",
  "reopen",
] as const;
export type HoldAction = (typeof HOLD_ACTIONS)[number];
export type FindingAction = (typeof FINDING_ACTIONS)[number];

export type FindingStatus =
  "open" | "acknowledged" | "resolved" | "dropped" | "deferred";

export function isPutAway(status: FindingStatus): boolean {
  return status !== "open" && status !== "acknowledged";
}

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
  /** Why it ranks where it does, in our own words: `P1 · waiting 9d · touches production`. */
  why: string;
  firstSeen: number;
}

export interface CallItem extends Row {
  type: "call";
  agent: string;
  expiresAt: number;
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
  deferredUntil?: number;
  /** The actions to offer. Each would be accepted, and change something. */
  actions: FindingAction[];
  /** Set when the row stands for a pause: the id that `resume` takes. */
  pause?: string;
}

export type Item = CallItem | FindingItem;

export interface DeskPage {
  items: Item[];
  total: number;
}

export const isHoldId = (id: string) => id.startsWith("c_");
