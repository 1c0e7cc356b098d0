// Many calls side by side. It is made from their own cards, so it leaves out nothing that they show.
import { outlierScores } from "../../calls/outliers.ts";
import type { Hold } from "../../holds/hold.ts";
import type { HoldView } from "../../holds/view.ts";
import type { Json } from "../../input/json.ts";
import { shorten } from "../../text/shorten.ts";
import { cardOf } from "../hold/card.ts";
import {
  code,
  type Field,
  joined,
  type Line,
  line,
  untrusted,
} from "../message/message.ts";

const MOST_NAMED = 5;

type Part = Line | Field;

export interface Compared {
  hold: Hold;
  url: string;
  /** What its card shows beyond the shared parts. */
  own: Part[];
  /** Says how it stands out, if it does. */
  odd?: Line;
  /** It shows a ⚠ that not all of them do, so it is approved only by a choice of its own. */
  isMarked: boolean;
}

export interface Comparison {
  /** What every one of their cards shows. */
  shared: Part[];
  /** The marked ones first, the oddest leading, and then in the order given. */
  calls: Compared[];
}

function votesLine({ votes, ruling }: Hold): Line[] {
  const { quorum } = ruling.terms;
  if (quorum === 1) return [];
  const names = votes.map(({ person }) => person).join(", ");
  const cast = names ? [" (", untrusted(names), ")"] : [];
  return [line(`${votes.length} of ${quorum} approvals`, ...cast)];
}

/** By a key that two parts have in common only if they read alike, and are repeated as often. */
function partsOf(view: HoldView, now: number): Map<string, Part> {
  const { head, args, claims } = cardOf(view, now);
  const parts = new Map<string, Part>();
  for (const part of [...head, ...votesLine(view.hold), ...args, ...claims]) {
    let key = JSON.stringify(part);
    while (parts.has(key)) key += "+";
    parts.set(key, part.kind === "line" ? { ...part, style: undefined } : part);
  }
  return parts;
}

/** Nested values go by their paths, so that one odd value in a large object still stands out. */
function* leavesOf(path: string, value: Json): Generator<[string, Json]> {
  if (value === null || typeof value !== "object" || Array.isArray(value))
    return yield [path, value];
  for (const [key, child] of Object.entries(value))
    yield* leavesOf(path ? `${path}.${key}` : key, child);
}

/** A call with more values than this is still shown whole, but not searched for oddities. */
const MOST_VALUES = 100;

function valuesOf({ hold, args }: HoldView): Map<string, Json> {
  const { requester, account, workspace } = hold;
  const { earlierDenial, earlierEdit, earlierUndo, lastRun, twin } = hold;
  const past = [
    earlierDenial,
    earlierEdit,
    earlierUndo,
    lastRun,
    twin,
    hold.reopened,
  ];
  return new Map<string, Json>([
    ["requester ", requester ?? ""],
    ["account ", account ?? ""],
    ["workspace ", workspace?.root ?? ""],
    ["branch ", workspace?.branch ?? ""],
    ["history ", past.map(Boolean).join(" ")],
    ...[...leavesOf("", args)].slice(0, MOST_VALUES),
  ]);
}

function oddLine(names: string[]): Line {
  const named = names
    .slice(0, MOST_NAMED)
    .map((name) => [code(shorten(name.trim(), 80))]);
  const more = names.length > MOST_NAMED ? [" and more"] : [];
  return line("⚠ Unlike the rest in ", ...joined(named, ", "), ...more);
}

/** A plain string is the product's own text, so an agent cannot write one of these. */
function isWarning(part: Part): boolean {
  const [first] = part.kind === "line" ? part.spans : [];
  return typeof first === "string" && first.startsWith("⚠");
}

export function compare(views: HoldView[], now: number): Comparison {
  const parts = views.map((view) => partsOf(view, now));
  const shared = new Map(
    [...(parts[0] ?? [])].filter(([key]) => parts.every((one) => one.has(key))),
  );
  const oddities = outlierScores(views.map(valuesOf));
  const calls = views
    .map(({ hold, url }, index) => {
      const { score = 0, names = [] } = oddities[index] ?? {};
      const own = [...(parts[index] ?? [])]
        .filter(([key]) => !shared.has(key))
        .map(([, part]) => part);
      const odd = score > 0 ? oddLine(names) : undefined;
      const isMarked = odd !== undefined || own.some(isWarning);
      return { score, call: { hold, url, own, odd, isMarked } };
    })
    .sort(
      (a, b) =>
        b.score - a.score || Number(b.call.isMarked) - Number(a.call.isMarked),
    )
    .map(({ call }) => call);
  return { shared: [...shared.values()], calls };
}
