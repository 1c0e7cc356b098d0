import type { Act } from "../team/actor.ts";
import { sha256 } from "../text/hash.ts";
import { shorten } from "../text/shorten.ts";
import type { Report } from "./report.ts";

export const FINDING_ACTIONS = [
  "resolve",
  "drop",
  "defer",
  "ack",
  "reopen",
] as const;
export type FindingAction = (typeof FINDING_ACTIONS)[number];

export type FindingStatus =
  "open" | "acknowledged" | "resolved" | "dropped" | "deferred";

export function isClosedOrDeferred(status: FindingStatus): boolean {
  return status !== "open" && status !== "acknowledged";
}

/** The source under which the product reports its own faults. */
export const OWN_SOURCE = "desk";

/**
 * The kind of the desk's own findings about a loosened policy or team file. Unlike faults, they can
 * be dropped.
 */
export const LOOSENING = "loosening";

/** The start of the key of the desk's own finding about lost history. */
export const REWIND_KEY = "rewind:";

export interface FindingAnswer {
  action: FindingAction;
  by: Act;
  note?: string;
  /** The option that it was resolved with. */
  choice?: string;
  /** When a deferral ends. */
  until?: number;
  /** When the source first read this answer. */
  takenAt?: number;
  /** The previous answer, which Undo restores. */
  replaced?: FindingAnswer;
}

export interface Finding {
  id: string;
  source: string;
  key: string;
  /** Set on a question that replaced an earlier one with the same key: the id that the key itself maps to. */
  keyId?: string;
  report: Report;
  firstSeen: number;
  /** Whether it is in its source's latest run. */
  present: boolean;
  /** The latest answer, which is the only one that counts. */
  answer?: FindingAnswer;
  /** Set once it has been a P0, and so has had its first alert. */
  alerted?: true;
  /** Read it with `roundOf`. */
  round?: number;
  /** The round in which it was last reworded. */
  rewordedIn?: number;
  /** The round whose answer was last undone. */
  undoneRound?: number;
}

/** A finding as one run reports it. */
export type ReportedFinding = Pick<
  Finding,
  "id" | "source" | "key" | "keyId" | "report"
>;

export type FindingEvent = { at: number; finding: string } & (
  | ({
      /** `backdated` comes from a run older than the latest, and only adds age. */
      type: "finding.reported" | "finding.backdated";
      seenAt: number;
      /** Set when it has risen to P0 or has come back. That starts a new round without an answer. */
      round?: number;
      /**
       * Set when it was reworded, which starts a new round. Lists the kinds of answer that no
       * longer apply.
       */
      lapses?: FindingAction[];
    } & Omit<ReportedFinding, "id">)
  | {
      type: "finding.answered";
      answer: FindingAnswer;
      round?: number;
      /** What was answered, for the audit: a later run may reword it. */
      title?: string;
    }
  /** Takes back the answer that started the round `undoes`. */
  | {
      type: "finding.undone";
      by: Act;
      undoes: number;
      restored?: FindingAnswer;
    }
  /**
   * `left`: its source no longer reports it. `woke`: its deferral has ended. `taken`: its source
   * has read the answer.
   */
  | { type: "finding.left" | "finding.woke" | "finding.taken" }
);

export function findingId(source: string, key: string): string {
  return `f_${sha256(`${source}\n${key}`).slice(0, 16)}`;
}

/**
 * Each answer, undo, rewording, return and rise to P0 starts a new round. The oldest stored events
 * have no round number, so it is inferred for those.
 */
export function roundOf({ round, answer }: Finding): number {
  return round ?? (answer ? 2 : 1);
}

function carriedOver(
  answer: FindingAnswer | undefined,
  lapses: FindingAction[] = [],
): FindingAnswer | undefined {
  if (!answer || lapses.includes(answer.action)) return undefined;
  return { ...answer, replaced: carriedOver(answer.replaced, lapses) };
}

export function evolveFinding(
  known: Finding | undefined,
  event: FindingEvent,
): Finding | undefined {
  switch (event.type) {
    case "finding.reported":
    case "finding.backdated": {
      const { finding: id, source, key, report, seenAt, round, lapses } = event;
      const firstSeen = Math.min(known?.firstSeen ?? seenAt, seenAt);
      const finding = known ?? { id, source, key, report, present: false };
      if (event.type === "finding.backdated") return { ...finding, firstSeen };
      const isReopened =
        known?.answer?.action === "resolve" &&
        (!known.present || source === OWN_SOURCE);
      const rewordedIn = known && lapses && roundOf(known) + 1;
      return {
        ...finding,
        report,
        firstSeen,
        present: true,
        answer:
          isReopened || round ? undefined : carriedOver(known?.answer, lapses),
        alerted: report.severity === "P0" || known?.alerted || undefined,
        round: rewordedIn ?? round ?? known?.round,
        rewordedIn: rewordedIn ?? known?.rewordedIn,
        keyId: event.keyId,
      };
    }
    case "finding.answered":
      return known && { ...known, answer: event.answer, round: event.round };
    case "finding.undone": {
      const { restored: answer, undoes: undoneRound } = event;
      return known && { ...known, answer, round: undoneRound + 1, undoneRound };
    }
    case "finding.taken":
      if (!known?.answer) return known;
      return { ...known, answer: { ...known.answer, takenAt: event.at } };
    case "finding.woke":
      return known && { ...known, answer: undefined };
    case "finding.left":
      // A cleared fault is deleted, so that the next outage counts as new and gets its own alert.
      if (known?.source === OWN_SOURCE) return undefined;
      return known && { ...known, present: false };
  }
}

const PAST_TENSE = {
  resolve: "resolved",
  drop: "dropped",
  defer: "deferred",
  ack: "acknowledged",
  reopen: "reopened",
} as const;

export function statusOf({ answer }: Finding, now: number): FindingStatus {
  if (!answer || answer.action === "reopen") return "open";
  const { action, until = Infinity } = answer;
  return action === "defer" && now >= until ? "open" : PAST_TENSE[action];
}

export function isOnDesk(finding: Finding, now: number): boolean {
  return finding.present && !isClosedOrDeferred(statusOf(finding, now));
}

export function describeAnswer(answer: FindingAnswer): string {
  const { action, by, note, choice } = answer;
  const did = choice ? `chose "${choice}"` : `${PAST_TENSE[action]} it`;
  const words = note ? `, with the note "${shorten(note, 300)}"` : "";
  return `${by.person} ${did}${words}`;
}

/**
 * Why the finding cannot take this action, if it cannot. The desk's own faults cannot be dismissed
 * for good.
 */
export function whyNotAnswerable(
  { source, key, report }: Finding,
  action: FindingAction,
  until: number | undefined,
): string | undefined {
  if (source !== OWN_SOURCE || report.kind === LOOSENING) return undefined;
  const hidesIt = action !== "ack" && action !== "reopen";
  if (key.startsWith(REWIND_KEY) && hidesIt) {
    return "Lost history stays on the desk until it is settled, since allowed calls wait for that. A manager settles it with `desk ledger settle`.";
  }
  if (report.pause !== undefined && hidesIt) {
    return "A pause stays on the desk until it ends. A manager ends it with `desk resume`.";
  }
  if (action === "drop" || (action === "defer" && until === undefined)) {
    return "The desk's own faults cannot be dismissed for good. Fix the cause, resolve it, or defer it to a date.";
  }
  return undefined;
}
