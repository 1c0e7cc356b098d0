import { sha256 } from "../hash.ts";
import type { Act } from "../team/actor.ts";
import type { FindingAction, FindingStatus } from "./item.ts";
import type { Report } from "./report.ts";

/** The source under which the product reports its own faults. */
export const OWN_SOURCE = "desk";

export interface FindingAnswer {
  action: FindingAction;
  by: Act;
  note?: string;
  /** When a deferral ends. */
  until?: number;
}

export interface Finding {
  id: string;
  source: string;
  key: string;
  report: Report;
  firstSeen: number;
  /** Whether its source's latest run holds it. */
  present: boolean;
  /** The latest, which is the only one that counts. */
  answer?: FindingAnswer;
  /** It has been a P0, so it has had its one alert. */
  alerted?: true;
}

/** A finding as one run gives it. */
export type Sighting = Pick<Finding, "id" | "source" | "key" | "report">;

export type FindingEvent = { at: number; finding: string } & (
  | ({
      /** `backdated` comes from a run older than the latest, and only adds age. */
      type: "finding.reported" | "finding.backdated";
      seenAt: number;
    } & Omit<Sighting, "id">)
  | { type: "finding.answered"; answer: FindingAnswer }
  /** Its source no longer reports it; its deferral has ended. */
  | { type: "finding.left" | "finding.woke" }
);

export function findingId(source: string, key: string): string {
  return `f_${sha256(`${source}\n${key}`).slice(0, 16)}`;
}

export function evolveFinding(
  known: Finding | undefined,
  event: FindingEvent,
): Finding | undefined {
  switch (event.type) {
    case "finding.reported":
    case "finding.backdated": {
      const { finding: id, source, key, report, seenAt } = event;
      const firstSeen = Math.min(known?.firstSeen ?? seenAt, seenAt);
      const finding = known ?? { id, source, key, report, present: false };
      if (event.type === "finding.backdated") return { ...finding, firstSeen };
      const afresh =
        known?.answer?.action === "resolve" &&
        (!known.present || source === OWN_SOURCE);
      return {
        ...finding,
        report,
        firstSeen,
        present: true,
        answer: afresh ? undefined : known?.answer,
        alerted: report.severity === "P0" || known?.alerted || undefined,
      };
    }
    case "finding.answered":
      return known && { ...known, answer: event.answer };
    case "finding.woke":
      return known && { ...known, answer: undefined };
    case "finding.left":
      // A fault that has gone is forgotten: the next outage is new, and gets its own alert.
      if (known?.source === OWN_SOURCE) return undefined;
      return known && { ...known, present: false };
  }
}

export function statusOf({ answer }: Finding, now: number): FindingStatus {
  switch (answer?.action) {
    case undefined:
      return "open";
    case "ack":
      return "acknowledged";
    case "resolve":
      return "resolved";
    case "drop":
      return "dropped";
    case "defer":
      return now >= (answer.until ?? Infinity) ? "open" : "deferred";
  }
}

export function isOnDesk(finding: Finding, now: number): boolean {
  const status = statusOf(finding, now);
  return finding.present && (status === "open" || status === "acknowledged");
}

/** Why this action is not for this finding, if it is not. The desk's own cannot be put away for good. */
export function barToAnswer(
  { source, report }: Finding,
  action: FindingAction,
  until: number | undefined,
): string | undefined {
  if (source !== OWN_SOURCE) return undefined;
  if (report.pause !== undefined && action !== "ack") {
    return "A pause stays on the desk until it ends. A manager ends it with `desk resume`.";
  }
  if (action === "drop" || (action === "defer" && until === undefined)) {
    return "The desk's own faults cannot be put away for good. Mend it, resolve it, or defer it to a date.";
  }
  return undefined;
}
