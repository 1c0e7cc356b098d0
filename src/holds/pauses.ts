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
  /** In lower case. Absent means every one. */
  agent?: string;
  /** A connector, or one tool as `connector.action`. */
  connector?: string;
  /** The desk knew no such agent or connector when the pause began. */
  unseen?: true;
  block: boolean;
  until?: number;
  endedAt?: number;
}

export interface Pauses {
  made: number;
  /** Those in force, and for a day those that ended: they still void what came before them. */
  recent: Pause[];
  /** The latest. It takes a number as a pause does. */
  rewind?: Rewind;
}

export type PauseEvent = { at: number } & (
  | { type: "pause.began"; pause: Pause }
  /** With no `by`, its time ran out. */
  | { type: "pause.ended"; number: number; by?: Act }
);

/** What stands for the rule when a pause decided. */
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

function namesOf({ connector, action }: Target): string[] {
  const actions = action === undefined ? [] : spellingsOf(action);
  const tools = actions.map((one) => `${connector}.${one}`);
  return [connector, ...tools].map((name) => name.toLowerCase());
}

export function covers(pause: Pause, call: Target): boolean {
  return (
    (pause.agent ?? call.agent) === call.agent &&
    (!pause.connector || namesOf(call).includes(pause.connector))
  );
}

export function inForce(pauses: Pauses, now: number): Pause[] {
  return pauses.recent.filter(
    ({ endedAt, until }) => endedAt === undefined && now < (until ?? Infinity),
  );
}

/** A pause of this call that began after the first `seen` pauses, even if it has ended. */
export function pauseSince(pauses: Pauses, seen: number, call: Target) {
  return pauses.recent.find((one) => one.number > seen && covers(one, call));
}

/** Whether a pause or a rewind has come since a yes, which may then not be repeated. */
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
  const sure = block ? "are blocked" : "need approval";
  const doubtful = `would ${block ? "be blocked" : "need approval"}, but none had been seen`;
  const effect = unseen ? doubtful : sure;
  return [...calls, effect].filter(Boolean).join(" ");
}

/** What a pause does to a call. */
export interface ActivePause {
  block: boolean;
  reason: Reason;
}

function brakeOf(block: boolean, why: string): ActivePause {
  const reason = { file: "desk pause", rule: PAUSE_RULE, why, tested: [] };
  return { block, reason };
}

const UNSETTLED = brakeOf(
  false,
  "the ledger's history went back, and a pause may be among what was lost: all calls need approval until a manager runs `desk ledger settle`",
);

/** The strictest pause of this call that is in force. Lost history acts as one until it is settled. */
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
    return brakeOf(pause.block, why);
  }
  return pauses.rewind && !pauses.rewind.isSettled ? UNSETTLED : undefined;
}
