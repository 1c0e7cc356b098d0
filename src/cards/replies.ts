// The short private replies that tell a person what their press or command did.

import type { FindingItem } from "../desk/item.ts";
import { isClosedOrDeferred } from "../findings/finding.ts";
import { titleOf } from "../holds/answer.ts";
import { isWaiting } from "../holds/batch.ts";
import type { Hold } from "../holds/hold.ts";
import { describePause, type Pause } from "../holds/pauses.ts";
import { shorten } from "../text/shorten.ts";
import { statusSpans } from "./desk/row.ts";
import { approvalCount, STATUSES } from "./hold/status-lines.ts";
import {
  brief,
  code,
  counted,
  joined,
  type Line,
  line,
  link,
  listed,
  type Message,
  type Phrase,
  phrase,
  time,
  untrusted,
} from "./message/message.ts";

const MOST_PAUSES_NAMED = 3;
const MOST_REFUSALS_NAMED = 10;
const LONGEST_TITLE = 80;

export function replyMessage(...lines: Line[]): Message {
  return { notification: "Decision Desk", tone: "neutral", blocks: lines };
}

/** A refusal may quote what someone typed, so it is untrusted. Its backticks mark commands. */
export function refusalReply(message: string): Line {
  const parts = shorten(message, 600).split("`");
  return line(
    parts.map(
      (part, index) => part && (index % 2 ? code(part) : untrusted(part)),
    ),
  );
}

/** `undoneRound` is set if the press was Undo, and is the round that the button was drawn in. */
export function holdReply(hold: Hold, undoneRound?: number): Line {
  const { state, votes } = hold;
  const count = approvalCount(hold);
  let words = `Your vote is counted, ${count}`;
  if (state.status !== "pending") words = STATUSES[state.status].words;
  else if (undoneRound === hold.round)
    words = `Your vote is taken back, ${count}`;
  else if (votes.length === 0) words = "Pending again";
  return line(`${words}: `, brief(titleOf(hold), 120));
}

function titleAndChoice({ title, choice }: FindingItem): Phrase {
  return joined([title, choice].map((one) => one && brief(one, LONGEST_TITLE)));
}

/** For chat, which has no Undo for findings and so says how to take an answer back. */
export function findingReply(item: FindingItem, warning?: string): Line {
  if (item.isQuestion && item.status === "resolved")
    return line("Answered: ", titleAndChoice(item));
  const status = item.status === "open" ? "Reopened" : statusSpans(item, false);
  const wayBack =
    isClosedOrDeferred(item.status) &&
    phrase` · To take it back, reopen it in ${code("/desk all")}`;
  return line(
    phrase`${status}: ${brief(item.title, LONGEST_TITLE)}`,
    warning ? phrase` · ${brief(warning, 500)}` : wayBack,
  );
}

function leftOutLines(refusals: string[], noun: string): Line[] {
  return [...new Set(refusals)].slice(0, MOST_REFUSALS_NAMED).map((reason) => {
    const count = refusals.filter((one) => one === reason).length;
    return line(`Left out, ${counted(count, noun)}: `, untrusted(reason));
  });
}

/** What one answer did to one or more findings, and why it left any out. */
export function answeredLines(
  answered: { item: FindingItem; warning?: string }[],
  refusals: string[],
): Line[] {
  const leftOut = leftOutLines(refusals, "finding");
  const first = answered[0]?.item;
  if (!first) return leftOut;
  const what =
    answered.length === 1
      ? titleAndChoice(first)
      : counted(answered.length, "finding");
  const warnings = answered.flatMap(({ warning }) => warning ?? []);
  return [
    line(statusSpans(first, false), ": ", what),
    ...warnings.slice(0, 3).map((warning) => line(untrusted(warning))),
    ...leftOut,
  ];
}

const BULK_OUTCOMES: [words: string, fits: (hold: Hold) => boolean][] = [
  ["Approved", ({ state }) => "approval" in state],
  ["Your vote is counted on", isWaiting],
  ["Denied", ({ state }) => state.status === "denied"],
  ["A pause blocked", ({ state }) => state.status === "blocked"],
];

/** What one press did to several calls, such as `Approved 78 calls.`, and why it left any out. */
export function bulkOutcomeLines(
  results: { hold?: Hold; refusal?: string }[],
): Line[] {
  const holds = results.flatMap(({ hold }) => hold ?? []);
  const refusals = results.flatMap(({ refusal }) => refusal ?? []);
  const lines = BULK_OUTCOMES.flatMap(([words, fits]) => {
    const count = holds.filter(fits).length;
    return count > 0 ? line(`${words} ${counted(count, "call")}.`) : [];
  }).concat(leftOutLines(refusals, "call"));
  return lines.length > 0 ? lines : [line("None of them waits any more.")];
}

export function pausedReply(pause: Pause & { warning?: string }): Line {
  return line(
    phrase`Paused: ${brief(describePause(pause), 300)}`,
    pause.until && phrase` until ${time(pause.until)}`,
    phrase`. End it with ${code("/desk resume")}`,
    pause.warning && phrase`. ${untrusted(pause.warning)}`,
  );
}

export function resumedReply(result: {
  ended: Pause[];
  left: Pause[];
  warning?: string;
}): Line {
  const { ended, left, warning } = result;
  let words = "Nothing is paused.";
  if (ended.length > 0) words = "Resumed.";
  else if (left.length > 0) words = "No such pause is in force.";
  if (warning) words += ` ${warning}`;
  if (left.length === 0) return line(words);
  const pauses = left.map((pause) => brief(describePause(pause), 60));
  const named = listed(pauses, MOST_PAUSES_NAMED, "; ");
  return line(phrase`${words} Still in force: ${named}`);
}

/** `wayBack` says how to end the absence on the surface that shows this. */
export function awayReply(
  { until, cover }: { until?: number; cover?: string },
  wayBack: Phrase = phrase` End it with ${code("/desk back")}.`,
): Line {
  return line(
    phrase`You are away${until && phrase` until ${time(until)}`}. `,
    cover
      ? phrase`${untrusted(cover)} decides calls in your place.`
      : "The team file names no cover for you.",
    " You are pinged only for a P0, or if nobody else can decide.",
    wayBack,
  );
}

export function backReply({ wasAway }: { wasAway: boolean }): Line {
  return line(
    wasAway ? "Welcome back. Cards ping you again." : "You were not away.",
  );
}

export function signInReply(signIn: { url: string; expiresAt: number }): Line {
  return line(
    link(signIn.url, "Sign in to the desk"),
    phrase`. The link is yours alone, and works once, until ${time(signIn.expiresAt)}.`,
  );
}

export function helpMessage(usage: [form: string, meaning: string][]): Message {
  return replyMessage(
    ...usage.map(([form, meaning]) => line(code(form), `: ${meaning}`)),
  );
}
