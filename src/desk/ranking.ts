import { type Risk, toolOf } from "../calls/call.ts";
import type { Severity } from "../calls/severity.ts";
import type { FindingAction, FindingStatus } from "../findings/finding.ts";
import {
  type Finding,
  roundOf,
  statusOf,
  whyNotAnswerable,
} from "../findings/finding.ts";
import { isQuestion, isWithdrawn } from "../findings/question.ts";
import { titleOf } from "../holds/answer.ts";
import type { Hold } from "../holds/hold.ts";
import { ABOUT_TO_EXPIRE, isUrgent, severityOfHold } from "../holds/urgency.ts";
import { TERMINAL } from "../team/actor.ts";
import { linksIn } from "../text/links.ts";
import { DAY, formatDuration, HOUR } from "../time/duration.ts";
import type { CallItem, Factors, FindingItem } from "./item.ts";

/** Findings are indexed by these weights. After a change, the next tick rebuilds the indexes. */
export const WEIGHTS = {
  severity: { P0: 4, P1: 3, P2: 2, P3: 1 },
  kinds: { irreversible: 2, due_date: 1.5, audit: 1.5, safety_lock: 1.5 },
  blast: 2,
  blastWords:
    "security|credential|password|secret|token|auth|data-loss|production|deploy|delete|schema",
  acknowledged: 0.5,
};

const KINDS = new Map(Object.entries(WEIGHTS.kinds));
const BLAST_WORDS = new RegExp(WEIGHTS.blastWords);

const IRREVERSIBILITY: Record<Risk, number> = {
  destructive: 2,
  write: 1.5,
  read: 1,
};

function blastWord(...texts: (string | undefined)[]): string | undefined {
  return BLAST_WORDS.exec(texts.join("\n").toLowerCase())?.[0];
}

export function ageFactor(firstSeen: number, now: number): number {
  return 1 + Math.max(now - firstSeen, 0) / DAY / 7;
}

/** The part of a score that time does not change. */
export function weightOf(factors: Omit<Factors, "age">): number {
  const { severity, irreversibility, blast, acknowledged } = factors;
  return severity * irreversibility * blast * acknowledged;
}

function scoreOf(factors: Factors): number {
  return weightOf(factors) * factors.age * (factors.deadline ?? 1);
}

type Ranked = { id: string; score: number; firstSeen: number };

export function byRank(a: Ranked, b: Ranked): number {
  return (
    b.score - a.score || a.firstSeen - b.firstSeen || (a.id < b.id ? -1 : 1)
  );
}

type Timed = { isNow?: boolean; severity?: Severity; timeLeft?: number };

/**
 * Open P0s come first, so that nothing pushes one off the first page, and then the rest of Now. In
 * each, calls that are about to expire come first, soonest first. The rest compare equal.
 */
export function byUrgency(a: Timed, b: Timed): number {
  const tier = ({ isNow, severity }: Timed) =>
    isNow ? 1 + Number(severity === "P0") : 0;
  const deadline = ({ timeLeft = Infinity }: Timed) =>
    Math.min(timeLeft, ABOUT_TO_EXPIRE + 1);
  return tier(b) - tier(a) || deadline(a) - deadline(b);
}

/**
 * Whether it stands under Now while it is open. Agents wait on a posted question, on a pause and on
 * their max_open, but not on a question that came in a whole run.
 */
export function isForNow({ present, report }: Finding): boolean {
  const { severity, posted, pause, agent } = report;
  return present && (severity === "P0" || Boolean(posted ?? pause ?? agent));
}

/**
 * The first `count` items of `all` in sorted order. A search can match 100,000 findings, and sorting
 * them all would take many times longer than finding them.
 */
export function firstInOrder<T>(
  all: T[],
  count: number,
  order: (a: T, b: T) => number,
): T[] {
  let best: T[] = [];
  let worst: T | undefined;
  for (const one of all) {
    if (worst && order(one, worst) > 0) continue;
    if (best.push(one) < 2 * count) continue;
    best = best.sort(order).slice(0, count);
    worst = best.at(-1);
  }
  return best.sort(order).slice(0, count);
}

function waited(firstSeen: number, now: number): string {
  const time = now - firstSeen;
  return time < HOUR ? "new" : `waiting ${formatDuration(time)}`;
}

export function fixedFactors(finding: Finding): Omit<Factors, "age"> {
  const { severity, kind = "", title, detail } = finding.report;
  return {
    severity: WEIGHTS.severity[severity],
    irreversibility: KINDS.get(kind) ?? 1,
    blast: blastWord(title, detail) ? WEIGHTS.blast : 1,
    acknowledged: finding.answer?.action === "ack" ? WEIGHTS.acknowledged : 1,
  };
}

/** At most four each, since a row in chat has no room for more. */
const ACTIONS_BY_STATUS: Record<FindingStatus, FindingAction[]> = {
  open: ["resolve", "drop", "defer", "ack"],
  acknowledged: ["resolve", "drop", "defer"],
  resolved: ["reopen", "drop", "defer", "ack"],
  dropped: ["reopen", "resolve", "defer", "ack"],
  deferred: ["reopen", "resolve", "drop", "defer"],
};

export function itemOfFinding(
  finding: Finding,
  now: number,
  linkHosts?: string[],
): FindingItem {
  const { id, source, key, firstSeen, answer, report } = finding;
  const { title, detail, url, severity, kind = "", pause } = report;
  const factors = { ...fixedFactors(finding), age: ageFactor(firstSeen, now) };
  const status = statusOf(finding, now);
  const word = blastWord(title, detail);
  return {
    id,
    type: "finding",
    title,
    severity,
    score: scoreOf(factors),
    factors,
    reasons: [
      waited(firstSeen, now),
      ...(KINDS.has(kind) ? [kind.replace("_", " ")] : []),
      ...(word ? [`mentions ${word}`] : []),
    ],
    firstSeen,
    isNow: isForNow(finding) && status === "open",
    source,
    key,
    detail,
    url,
    links: linksIn([url, title, detail], linkHosts),
    status,
    round: roundOf(finding),
    note: answer?.note,
    isQuestion: isQuestion(report),
    isWithdrawn: isWithdrawn(finding),
    hasLeft: !finding.present,
    options: report.options,
    choice: answer?.choice,
    decided: answer && {
      person: answer.by.person,
      at: answer.by.at,
      atTerminal: answer.by.surface === TERMINAL || undefined,
    },
    deferredUntil: status === "deferred" ? answer?.until : undefined,
    actions: ACTIONS_BY_STATUS[status].filter(
      (action) =>
        !isWithdrawn(finding) && !whyNotAnswerable(finding, action, now),
    ),
    pause: pause?.toString(),
    agent: report.agent,
  };
}

export function itemOfHold(hold: Hold, now: number): CallItem {
  const { id, agent, firstSeen, openedAt, expiresAt, ruling } = hold;
  const severity = severityOfHold(hold);
  // The agent's arguments and explanation are ignored, so that it cannot raise its own rank.
  const word = blastWord(toolOf(hold), ruling.reason.description);
  const elapsed = (now - openedAt) / Math.max(expiresAt - openedAt, 1);
  const factors = {
    severity: WEIGHTS.severity[severity],
    age: ageFactor(firstSeen, now),
    irreversibility: IRREVERSIBILITY[ruling.risk],
    blast: word ? WEIGHTS.blast : 1,
    acknowledged: 1,
    deadline: 1 + Math.min(Math.max(elapsed, 0), 1),
  };
  return {
    id,
    type: "call",
    title: titleOf(hold),
    tool: toolOf(hold),
    preview: hold.preview,
    headline: hold.headline,
    gist: hold.gist,
    severity,
    score: scoreOf(factors),
    factors,
    reasons: [
      waited(firstSeen, now),
      ruling.risk,
      ...(word ? [`mentions ${word}`] : []),
    ],
    firstSeen,
    isNow: true,
    isUrgent: isUrgent(hold),
    agent,
    expiresAt,
    timeLeft: expiresAt - now,
  };
}
