import type { Changes } from "../changes/change.ts";
import type { NoticeEvent } from "../desk/notice.ts";
import type { FindingEvent } from "../findings/finding.ts";
import type { RepeatEvent } from "../gate/state.ts";
import type { GrantEvent } from "../grants/grant.ts";
import type { LimitEvent } from "../grants/limit-usage.ts";
import type { AllowedCallEvent } from "../holds/allowed-call.ts";
import type { HoldEvent } from "../holds/events.ts";
import type { PauseEvent } from "../holds/pauses.ts";
import type { RewindEvent } from "../holds/rewind.ts";
import { messageOf, Refusal } from "../refusal.ts";
import type { Proof } from "../team/actor.ts";
import type { AbsenceEvent } from "../team/away.ts";
import type { TokenEvent } from "../team/tokens.ts";

/**
 * Each entry names the format that it was written in. A new format only adds events, so all formats
 * are read alike. The number keeps an earlier release from misreading events that it does not know.
 */
export const FORMAT = 3;

interface SourceEvent {
  type: "source.claimed";
  at: number;
  source: string;
  /** `person:NAME`, or `agent:NAME/PERSON` where PERSON may be empty. Before format 3, `agent:NAME`. */
  owner: string;
}

export type ConfigEvent = {
  at: number;
  hash: string;
  /** Absent when the version before it is not known. */
  changes?: Changes;
} & (
  | { type: "policy.changed"; file: string }
  | {
      type: "team.changed";
      /** Everyone in it, and the members of `managers` and of each group. */
      roster: { people: string[]; groups: Record<string, string[]> };
    }
);

/** A click or command that was refused. It changes nothing, and is stored for the audit. */
interface AttemptEvent {
  type: "attempt.refused";
  at: number;
  by: Proof & { person?: string; agent?: string };
  action: string;
  item?: string;
  why: string;
}

/** `desk ledger reseal` has sealed the ledger as it stood, in spite of `problem` at `event`. */
interface ResealEvent {
  type: "ledger.resealed";
  at: number;
  /** The id of the key that seals from here on. */
  key: string;
  problem: string;
  event?: string;
}

export type LedgerEvent =
  | HoldEvent
  | AllowedCallEvent
  | RepeatEvent
  | GrantEvent
  | LimitEvent
  | FindingEvent
  | PauseEvent
  | RewindEvent
  | TokenEvent
  | AbsenceEvent
  | NoticeEvent
  | SourceEvent
  | ConfigEvent
  | ResealEvent
  | AttemptEvent;

export interface Entry {
  /** The id of its stream entry. */
  id: string;
  event: LedgerEvent;
}

/** An entry as Redis returns it. Its fields are `v`, the format, `event` and the event's JSON. */
export type RawEntry = [id: string, fields: string[]];

/** A damaged view can be rebuilt from the events, but a damaged event needs a backup. */
export function damagedEntry(id: string, cause: unknown): Refusal {
  return new Refusal(
    "conflict",
    `Ledger entry ${id} cannot be replayed (${messageOf(cause)}). Restore Redis from a backup made before it.`,
    { cause },
  );
}

function eventOf(id: string, json: string): LedgerEvent {
  try {
    const event = JSON.parse(json);
    if (typeof event?.type !== "string") throw new Error("it is not an event");
    return event;
  } catch (error) {
    throw damagedEntry(id, error);
  }
}

export function isFromLaterRelease([, [, format]]: RawEntry): boolean {
  return Number(format) > FORMAT;
}

export function entryOf(raw: RawEntry): Entry {
  const [id, [, format, , json = ""]] = raw;
  if (isFromLaterRelease(raw)) {
    throw new Refusal(
      "conflict",
      `Ledger entry ${id} is in format ${format}, and this release reads up to format ${FORMAT}. Upgrade Decision Desk.`,
    );
  }
  if (Number(format) >= 1) return { id, event: eventOf(id, json) };
  throw damagedEntry(id, "it names no format");
}

export function isHoldEvent(event: LedgerEvent): event is HoldEvent {
  return event.type === "job.blocked" || isAbout("hold", event);
}

export function isAllowedCallEvent(
  event: LedgerEvent,
): event is AllowedCallEvent {
  return isAbout("call", event) && event.type !== "call.repeated";
}

/** An event's type begins with its subject, as in `hold.opened`. */
export type EventAbout<Noun extends string> = Extract<
  LedgerEvent,
  { type: `${Noun}.${string}` }
>;

export function isAbout<Noun extends string>(
  noun: Noun,
  event: LedgerEvent,
): event is EventAbout<Noun> {
  return event.type.startsWith(`${noun}.`);
}
