// A pause makes calls that would be allowed need approval, or blocks them. It also voids every
// approval of those calls that was given before it.

import type { Call } from "../calls/call.ts";
import { spellingsOf } from "../policy/route.ts";
import type { Reason } from "../policy/verdict.ts";
import type { Act } from "../team/actor.ts";
import { DAY } from "../time/duration.ts";
import type { Rewind, RewindEvent } from "./rewind.ts";

export interface Pause {
  /** Pauses are numbered from 1, which orders them against approvals without comparing clocks. */
  number: number;
  by: Act;
  /** In lower case. Absent means every agent. */
  agent?: string;
  /** A connector, or one tool as `connector.action`. */
  connector?: string;
  /** Set if the desk had never seen this agent or connector when the pause began, which may be a typo. */
  unseen?: true;
  block: boolean;
  until?: number;
  endedAt?: number;
}

export interface Pauses {
  /** The number of the latest pause or rewind. */
  made: number;
  /** The pauses in force, and those that ended within a day, since they still void earlier approvals. */
  recent: Pause[];
  /** The latest time that history was lost. */
  rewind?: Rewind;
}

export type PauseEvent = { at: number } & (
  | { type: "pause.began"; pause: Pause }
  /** `by` is absent if the pause's time ran out. `agent` is the pause's, for the audit's filter. */
  | { type: "pause.ended"; number: number; agent?: string; by?: Act }
);

/** The rule name that a verdict shows when a pause decided it. */
export const PAUSE_RULE = "(pause)";

export const NO_PAUSES: Pauses = { made: 0, recent: [] };

export function evolvePauses(pauses: Pauses, event: PauseEvent): Pauses {
  const recent = pauses.recent.filter(
    ({ endedAt }) => (endedAt ?? Infinity) > event.at - DAY,
  );
  if (event.type === "pause.began") {
    const made = event.pause.number;
    return { ...pauses, made, recent: [...recent, event.pause] };
  }
  const end = (pause: Pause) =>
    pause.number === event.number ? { ...pause, endedAt: event.at } : pause;
  return { ...pauses, recent: recent.map(end) };
}

export function evolveRewind(pauses: Pauses, event: RewindEvent): Pauses {
  if (event.type === "history.rewound")
    return { ...pauses, made: event.rewind.number, rewind: event.rewind };
  const { rewind } = pauses;
  return { ...pauses, rewind: rewind && { ...rewind, isSettled: true } };
}

type Target = Pick<Call, "agent" | "connector"> & { action?: string };

function targetNames({ connector, action }: Target): string[] {
  const actions = action === undefined ? [] : spellingsOf(action);
  const tools = actions.map((one) => `${connector}.${one}`);
  return [connector, ...tools].map((name) => name.toLowerCase());
}

export function covers(pause: Pause, call: Target): boolean {
  return (
    (pause.agent ?? call.agent) === call.agent &&
    (!pause.connector || targetNames(call).includes(pause.connector))
  );
}

export function inForce(pauses: Pauses, now: number): Pause[] {
  return pauses.recent.filter(
    ({ endedAt, until }) => endedAt === undefined && now < (until ?? Infinity),
  );
}

/** A pause of this call with a number above `seen`, even if it has ended. */
export function pauseSince(pauses: Pauses, seen: number, call: Target) {
  return pauses.recent.find((one) => one.number > seen && covers(one, call));
}

/** Whether a pause or a rewind has come since a yes. `seen` is the yes's `pausesSeen`. */
export function isVoided(pauses: Pauses, seen: number, call: Target): boolean {
  const isRewound = seen < (pauses.rewind?.number ?? 0);
  return isRewound || pauseSince(pauses, seen, call) !== undefined;
}

export function describePause(pause: Pause): string {
  const { agent, connector, block, unseen } = pause;
  const calls = [
    agent || connector ? "calls" : "all calls",
    agent && `from ${agent}`,
    connector && `to ${connector}`,
  ];
  const does = block ? "are blocked" : "need approval";
  const would = `would ${block ? "be blocked" : "need approval"}, but none had been seen`;
  return [...calls, unseen ? would : does].filter(Boolean).join(" ");
}

/** What the pauses in force do to one call. */
export interface ActivePause {
  block: boolean;
  reason: Reason;
}

function pauseWith(block: boolean, why: string): ActivePause {
  const reason = { file: "desk pause", rule: PAUSE_RULE, why, tested: [] };
  return { block, reason };
}

const AFTER_REWIND = pauseWith(
  false,
  "the ledger's history went back, and a pause may be among what was lost: all calls need approval until a manager runs `desk ledger settle`",
);

/** The strictest pause of this call that is in force. Lost history acts as a pause until a manager settles it. */
export function activePause(
  pauses: Pauses,
  call: Target,
  now: number,
): ActivePause | undefined {
  const covering = inForce(pauses, now).filter((one) => covers(one, call));
  const pause = covering.find((one) => one.block) ?? covering[0];
  if (pause) {
    const summary = describePause({ ...pause, unseen: undefined });
    const why = `paused by ${pause.by.person}: ${summary}`;
    return pauseWith(pause.block, why);
  }
  return pauses.rewind && !pauses.rewind.isSettled ? AFTER_REWIND : undefined;
}
