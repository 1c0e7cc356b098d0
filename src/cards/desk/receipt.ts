// What an answer did, in words.
import type { FindingItem } from "../../desk/item.ts";
import { isClosedOrDeferred } from "../../findings/finding.ts";
import { titleOf } from "../../holds/answer.ts";
import type { Hold } from "../../holds/hold.ts";
import { decidedBy } from "../../holds/votes.ts";
import { shorten } from "../../text/shorten.ts";
import { HEADLINES } from "../hold/status-lines.ts";
import {
  counted,
  type Line,
  line,
  type Span,
  time,
  untrusted,
} from "../message/message.ts";

const LONGEST_TITLE = 80;

const brief = (text: string) => untrusted(shorten(text, LONGEST_TITLE));
const by = (people: string[]) =>
  people.length > 0 ? [" by ", untrusted(people.join(" and "))] : [];

function statusSpans({ status, deferredUntil }: FindingItem, who: Span[] = []) {
  const word = status.replace(/^./, (first) => first.toUpperCase());
  const end = deferredUntil ? [" until ", time(deferredUntil)] : [];
  return [word, ...who, ...end];
}

/** Who answered it and how, or that it was withdrawn. Empty while it waits. */
export function answerSpans(item: FindingItem): Span[] {
  const { status, decided } = item;
  if (item.isWithdrawn && !isClosedOrDeferred(status)) return ["Withdrawn"];
  if (!decided || status === "open") return [];
  return statusSpans(item, by([decided.person]));
}

export function decisionSpans(hold: Hold): Span[] {
  const { status } = hold.state;
  const word = "approval" in hold.state ? "Approved" : HEADLINES[status].words;
  return [word, ...by(decidedBy(hold))];
}

export function decidedLine(hold: Hold): Line {
  const { status } = hold.state;
  const words =
    status === "pending" ? "Your vote is counted" : HEADLINES[status].words;
  return line(`${words}: `, brief(titleOf(hold)));
}

export function answeredLines(
  items: FindingItem[],
  refusals: string[],
  warnings: string[],
): Line[] {
  const [first] = items;
  const what =
    first && items.length === 1
      ? [
          brief(first.title),
          ...(first.choice ? [" · ", brief(first.choice)] : []),
        ]
      : [counted(items.length, "finding")];
  const left = [...new Set(refusals)].slice(0, 3).map((reason) => {
    const number = refusals.filter((one) => one === reason).length;
    return line(`Left out, ${counted(number, "finding")}: `, untrusted(reason));
  });
  if (!first) return left;
  return [
    line(...statusSpans(first), ": ", ...what),
    ...warnings.slice(0, 3).map((warning) => line(untrusted(warning))),
    ...left,
  ];
}
