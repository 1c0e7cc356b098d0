import type { FindingItem } from "../../desk/item.ts";
import {
  type FindingStatus,
  isClosedOrDeferred,
} from "../../findings/finding.ts";
import { optionKey } from "../../findings/question.ts";
import type { Person } from "../../team/team.ts";
import { visible } from "../../text/visible.ts";
import { safeName } from "../hold/card.ts";
import type { Button } from "../message/button.ts";
import { startOf } from "../message/exact-text.ts";
import { MOST_MENTIONS } from "../message/mentions.ts";
import {
  type Block,
  buttonRow,
  code,
  heading,
  joined,
  type Line,
  line,
  type Message,
  quiet,
  type Span,
  type Tone,
  time,
  untrusted,
} from "../message/message.ts";
import type { Fullness } from "../platform.ts";

/** A phone shows no more of a button. Longer options are listed by number above their buttons. */
const LONGEST_LABEL = 28;
/** Lengths to which the texts are cut, until the card fits. */
const CUTS = [3000, 1500, 700, 300, 100];
const SHORTEST_CUT = 30;

const STATES: Record<FindingStatus | "withdrawn", [words: string, Tone]> = {
  open: ["Question", "waiting"],
  acknowledged: ["Question", "waiting"],
  resolved: ["Answered", "good"],
  dropped: ["Dropped", "neutral"],
  deferred: ["Deferred", "neutral"],
  withdrawn: ["Withdrawn", "neutral"],
};

type View = Button["view"];

const cut = (text: string, length: number) =>
  text.length > length ? `${startOf(text, length)}…` : text;

export function takesAnswer(item: FindingItem): boolean {
  const { isQuestion, isWithdrawn, status } = item;
  const isSettled = status === "resolved" || status === "dropped";
  return isQuestion && !isWithdrawn && !isSettled;
}

function isNumbered({ options = [] }: FindingItem): boolean {
  return options.some((one) => untrusted(one).text.length > LONGEST_LABEL);
}

/** The options in full, where their buttons cannot hold them. */
export function optionLines(item: FindingItem, length: number): Line[] {
  if (!isNumbered(item) || !takesAnswer(item)) return [];
  return (item.options ?? []).map((option, index) =>
    line(`${index + 1} · `, untrusted(cut(option, length))),
  );
}

/** Rows of their own, so that no option passes for one of the desk's buttons. */
export function optionRows(item: FindingItem, view: View): Block[] {
  if (!takesAnswer(item)) return [];
  const buttons = (item.options ?? []).map((option, index): Button => {
    const label = cut(untrusted(option).text, LONGEST_LABEL);
    return {
      action: "choose",
      item: item.id,
      round: item.round,
      view,
      option: optionKey(option),
      label: isNumbered(item) ? `${index + 1} · ${label}` : label,
    };
  });
  return buttonRow(buttons);
}

/** A finding's buttons, less its options. A question is resolved by answering it. */
export function findingButtons(item: FindingItem, view: View): Button[] {
  return item.actions.map((action) => ({
    action: item.isQuestion && action === "resolve" ? "answer" : action,
    item: item.id,
    round: item.round,
    view,
  }));
}

function outcomeLines(item: FindingItem, length: number): Line[] {
  const { status, decided, choice, note, deferredUntil } = item;
  if (!decided || !isClosedOrDeferred(status)) return [];
  const answer = [choice, note].map((text): Span[] =>
    text ? [untrusted(cut(text, length))] : [],
  );
  return [
    line(
      `${STATES[status][0]} by `,
      untrusted(cut(decided.person, length)),
      ", ",
      time(decided.at),
      ...(deferredUntil ? [", until ", time(deferredUntil)] : []),
      ...(choice || note ? [": ", ...joined(answer, " · ")] : []),
    ),
  ];
}

export interface QuestionView {
  item: FindingItem;
  /** Whom it is for. */
  people: Person[];
  /** Set for a private copy, which a press then redraws. */
  view?: View;
}

function cardAt(question: QuestionView, length: number): Message {
  const { item, people, view } = question;
  const isOver = isClosedOrDeferred(item.status);
  const [words, tone] =
    STATES[item.isWithdrawn && !isOver ? "withdrawn" : item.status];
  const isWaiting = tone === "waiting";
  const detail = item.detail?.replaceAll("\r\n", "\n").trim();
  const mentions = people
    .slice(0, MOST_MENTIONS)
    .map((person): Span[] => [{ kind: "mention", person }]);
  const forWhom =
    isWaiting && mentions.length > 0 ? ["For ", ...joined(mentions, ", ")] : [];
  const own = findingButtons(item, view).filter(
    ({ action }) => action !== "ack",
  );
  return {
    notification: `${isWaiting ? "A" : `${words}: a`} question from ${safeName(item.source, "an agent")}`,
    tone,
    blocks: [
      heading(`${words}: `, untrusted(cut(item.title, length))),
      ...outcomeLines(item, length),
      ...(detail
        ? [
            {
              kind: "field" as const,
              label: "Detail",
              spans: [],
              box: cut(visible(detail), length),
            },
          ]
        : []),
      ...(item.url ? [line(code(cut(item.url, length)))] : []),
      ...(isWaiting ? optionLines(item, length) : []),
      quiet(
        ...joined(
          [["From ", untrusted(item.source)], forWhom, [untrusted(item.id)]],
          " · ",
        ),
      ),
      // An answered card has no button for a second tap to land on.
      ...(isWaiting ? [...optionRows(item, view), ...buttonRow(own)] : []),
    ],
  };
}

export function smallestQuestion(question: QuestionView): Message {
  return cardAt(question, SHORTEST_CUT);
}

export function questionCard(
  question: QuestionView,
  fullness: Fullness,
): Message {
  const length = CUTS.find((one) => fullness(cardAt(question, one)) <= 1);
  return cardAt(question, length ?? SHORTEST_CUT);
}
