// Compares the calls of a batch. It works on their own cards, so nothing that those show is left
// out.

import { outlierScores } from "../../calls/outliers.ts";
import type { Hold } from "../../holds/hold.ts";
import type { HoldView } from "../../holds/view.ts";
import type { Json } from "../../input/json.ts";
import { shorten } from "../../text/shorten.ts";
import { cardOf } from "../hold/card.ts";
import { quorumPhrase } from "../hold/status-lines.ts";
import {
  code,
  flatten,
  type Line,
  line,
  listed,
  type Part,
} from "../message/message.ts";

const MOST_NAMED = 5;

export interface Compared {
  hold: Hold;
  url: string;
  /** What its card shows beyond the shared parts, after a line that says so if it is an outlier. */
  own: Part[];
  /** It has a ⚠ that not all the calls have, so it is approved only by an explicit choice. */
  isMarked: boolean;
}

export interface Comparison {
  /** What every one of their cards shows. */
  shared: Part[];
  /**
   * Outliers first, the most unusual at the top, then other marked calls, then the rest in their
   * given order.
   */
  calls: Compared[];
}

/** The parts of a call's card, keyed by their content. A repeated part gets a different key each time. */
function partsOf(view: HoldView, now: number): Map<string, Part> {
  const { head, args, claims } = cardOf(view, now);
  const votes = quorumPhrase(view.hold);
  const parts = new Map<string, Part>();
  for (const part of flatten<Part>(head, votes && line(votes), args, claims)) {
    let key = JSON.stringify(part);
    while (parts.has(key)) key += "+";
    parts.set(key, part.kind === "line" ? { ...part, style: undefined } : part);
  }
  return parts;
}

/** Flattens nested values by path, so that one unusual value in a large object still stands out. */
function* leavesOf(path: string, value: Json): Generator<[string, Json]> {
  if (value === null || typeof value !== "object" || Array.isArray(value))
    return yield [path, value];
  for (const [key, child] of Object.entries(value))
    yield* leavesOf(path ? `${path}.${key}` : key, child);
}

/** A call with more values is still shown in full, but only this many are checked for outliers. */
const MOST_VALUES = 100;

function valuesOf({ hold, args }: HoldView): Map<string, Json> {
  const { requester, account, workspace } = hold;
  const { earlierDenial, earlierEdit, earlierUndo, lastRun, twin } = hold;
  const history = [earlierDenial, earlierEdit, earlierUndo, lastRun, twin];
  // The trailing space keeps these names apart from those of arguments.
  return new Map<string, Json>([
    ["requester ", requester ?? ""],
    ["account ", account ?? ""],
    ["workspace ", workspace?.root ?? ""],
    ["branch ", workspace?.branch ?? ""],
    ["history ", [...history, hold.reopened].map(Boolean).join(" ")],
    ...[...leavesOf("", args)].slice(0, MOST_VALUES),
  ]);
}

function outlierLine(names: string[]): Line {
  const named = names.map((name) => code(shorten(name.trim(), 80)));
  return line("⚠ Unlike the rest in ", listed(named, MOST_NAMED));
}

/** Only the desk's own wording is a plain string, so an agent cannot fake a warning. */
function isWarning(part: Part): boolean {
  const [first] = part.kind === "line" ? part.spans : [];
  return typeof first === "string" && first.startsWith("⚠");
}

export function compare(views: HoldView[], now: number): Comparison {
  const parts = views.map((view) => partsOf(view, now));
  const shared = new Map(
    [...(parts[0] ?? [])].filter(([key]) => parts.every((one) => one.has(key))),
  );
  const outliers = outlierScores(views.map(valuesOf));
  const calls = views
    .map(({ hold, url }, index) => {
      const { score = 0, names = [] } = outliers[index] ?? {};
      const own = [...(parts[index] ?? [])]
        .filter(([key]) => !shared.has(key))
        .map(([, part]) => part);
      if (score > 0) own.unshift(outlierLine(names));
      return { score, call: { hold, url, own, isMarked: own.some(isWarning) } };
    })
    .sort(
      (a, b) =>
        b.score - a.score || Number(b.call.isMarked) - Number(a.call.isMarked),
    )
    .map(({ call }) => call);
  return { shared: [...shared.values()], calls };
}
