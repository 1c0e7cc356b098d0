// The short private answers to a press or a command.
import { toolOf } from "../calls/call.ts";
import type { FindingItem } from "../desk/item.ts";
import { type FindingStatus, isClosedOrDeferred } from "../findings/finding.ts";
import type { Hold } from "../holds/hold.ts";
import { describePause, type Pause } from "../holds/pauses.ts";
import { shorten } from "../text/shorten.ts";
import { HEADLINES } from "./hold/status-lines.ts";
import {
  code,
  joined,
  type Line,
  line,
  type Message,
  type Span,
  time,
  untrusted,
} from "./message/message.ts";

const MOST_PAUSES_NAMED = 3;

const ANSWERS: Record<FindingStatus, string> = {
  open: "Reopened",
  acknowledged: "Acknowledged",
  resolved: "Resolved",
  dropped: "Dropped",
  deferred: "Deferred",
};

const brief = (text: string) => untrusted(shorten(text, 60));

export function replyMessage(...lines: Line[]): Message {
  return { notification: "Decision Desk", tone: "neutral", blocks: lines };
}

/** A refusal can quote what someone typed. Its backticks mark commands. */
export function refusalReply(message: string): Line {
  const parts = shorten(message, 600).split("`");
  return line(
    ...parts.flatMap((part, index) =>
      part ? [index % 2 ? code(part) : untrusted(part)] : [],
    ),
  );
}

/** What a press has made of a call. `from` is the round of an Undo that was pressed. */
export function holdReply(hold: Hold, from?: number): Line {
  const { state, votes, ruling } = hold;
  const tool = code(shorten(toolOf(hold), 100));
  if (state.status !== "pending")
    return line(`${HEADLINES[state.status].words}: `, tool);
  const count = `${votes.length} of ${ruling.terms.quorum} approvals`;
  if (from === hold.round)
    return line(`Your vote is taken back, ${count}: `, tool);
  if (votes.length === 0) return line("Pending again: ", tool);
  return line(`Your vote is counted, ${count}: `, tool);
}

export function findingReply(
  { status, title, deferredUntil, isQuestion, choice }: FindingItem,
  warning?: string,
): Line {
  if (isQuestion && status === "resolved")
    return line(
      "Answered: ",
      brief(title),
      ...(choice ? [" · ", brief(choice)] : []),
    );
  const until = deferredUntil ? [" until ", time(deferredUntil)] : [];
  const wayBack = isClosedOrDeferred(status)
    ? [" · To take it back, reopen it in ", code("/desk all")]
    : [];
  const more = warning ? [" · ", untrusted(shorten(warning, 500))] : wayBack;
  return line(ANSWERS[status], ...until, ": ", brief(title), ...more);
}

export function pausedReply(pause: Pause & { warning?: string }): Line {
  const until = pause.until ? [" until ", time(pause.until)] : [];
  return line(
    "Paused: ",
    untrusted(shorten(describePause(pause), 300)),
    ...until,
    ". End it with ",
    code("/desk resume"),
    ...(pause.warning ? [". ", untrusted(pause.warning)] : []),
  );
}

export function resumedReply({
  ended,
  left,
  warning,
}: {
  ended: Pause[];
  left: Pause[];
  warning?: string;
}): Line {
  const outcome =
    ended.length > 0
      ? "Resumed."
      : left.length > 0
        ? "No such pause is in force."
        : "Nothing is paused.";
  const words = warning ? `${outcome} ${warning}` : outcome;
  if (left.length === 0) return line(words);
  const named = left
    .slice(0, MOST_PAUSES_NAMED)
    .map((pause): Span[] => [brief(describePause(pause))]);
  const more =
    left.length > named.length
      ? [`; and ${left.length - named.length} more`]
      : [];
  return line(`${words} Still in force: `, ...joined(named, "; "), ...more);
}

export function signInReply({
  url,
  expiresAt,
}: {
  url: string;
  expiresAt: number;
}): Line {
  return line(
    { kind: "link", url, text: "Sign in to the desk" },
    ". The link is yours alone, and works once, until ",
    time(expiresAt),
    ".",
  );
}

export function helpMessage(usage: [form: string, meaning: string][]): Message {
  return replyMessage(
    ...usage.map(([form, meaning]) => line(code(form), `: ${meaning}`)),
  );
}
