// What one row of a person's desk says and offers. Chat, the web page and the API only lay it out.

import type { CallItem, FindingItem, Item, PastCall } from "../../desk/item.ts";
import { isClosedOrDeferred, OWN_SOURCE } from "../../findings/finding.ts";
import { optionKey } from "../../findings/question.ts";
import { shorten } from "../../text/shorten.ts";
import { formatDuration } from "../../time/duration.ts";
import { STATUSES } from "../hold/status-lines.ts";
import type { Button } from "../message/button.ts";
import {
  brief,
  flatten,
  joined,
  phrase,
  type Span,
  time,
  untrusted,
  withLocalTimes,
} from "../message/message.ts";
import { utcTime } from "../message/plain-text.ts";

export interface DeskRow {
  /** Untrusted text. A call's title is the policy's headline for it, or else its gist or its tool. */
  title: string;
  titleIsTool?: boolean;
  /** The start of a call's arguments, or of a finding's detail. */
  detail: Span[];
  /** Who decided a call or answered a finding, and how. Empty while it waits. */
  status: Span[];
  /** The chosen option, the note, the agent or source, and the reasons for its rank. */
  facts: Span[];
  /** A question's options, each with its whole text as the label. */
  options: Button[];
  /** What the person can do from the row. A call is never decided there, only opened. */
  actions: Button[];
}

interface RowOptions {
  /** Details and notes are cut to this length. */
  maxLength: number;
  /** False leaves out Resume, which only managers may press. */
  isManager?: boolean;
}

export function takesAnswer(item: FindingItem): boolean {
  const { isQuestion, isWithdrawn, status } = item;
  const isSettled = status === "resolved" || status === "dropped";
  return isQuestion && !isWithdrawn && !isSettled;
}

/** `Deferred by cfo until 3 Jan`, or without the name if `withPerson` is false. */
export function statusSpans(item: FindingItem, withPerson = true): Span[] {
  const { status, decided, deferredUntil } = item;
  return flatten<Span>(
    status.charAt(0).toUpperCase() + status.slice(1),
    withPerson && decided && phrase` by ${untrusted(decided.person)}`,
    deferredUntil && phrase` until ${time(deferredUntil)}`,
  );
}

/** Who answered the finding and how, or that it was withdrawn. Empty while it waits. */
export function answerSpans(item: FindingItem): Span[] {
  if (item.hasLeft && !isClosedOrDeferred(item.status)) return ["Withdrawn"];
  return item.status === "open" ? [] : statusSpans(item);
}

export function optionButtons(item: FindingItem): Button[] {
  if (!takesAnswer(item)) return [];
  return (item.options ?? []).map((option) => ({
    action: "choose",
    item: item.id,
    round: item.round,
    option: optionKey(option),
    label: untrusted(option).text,
  }));
}

export function findingButtons(item: FindingItem, isManager = true): Button[] {
  const { id, round, agent, pause } = item;
  const answers = item.actions.map((action): Button => {
    const isAnswer = item.isQuestion && action === "resolve";
    return { action: isAnswer ? "answer" : action, item: id, round };
  });
  return flatten<Button>(
    pause && isManager && { action: "resume", item: pause },
    agent && { action: "pause", item: id },
    agent && { action: "deny_all", item: id },
    answers,
  );
}

/** `Approved by cfo`, `Allowed by cfo's grant, and it failed` or `Expired`. */
function describePast({ status, by, isGranted }: PastCall): string {
  if (status === "pending") return "Not decided yet";
  const people = by.join(" and ");
  if (status === "denied") return `Denied by ${people}`;
  if (status === "blocked" || status === "expired" || status === "cancelled")
    return STATUSES[status].words;
  const approval = isGranted
    ? `Allowed by a grant of ${people}`
    : `Approved by ${people}`;
  const yes = people ? approval : STATUSES.allowed.words;
  if (status === "lapsed") return `${yes}, but not collected`;
  return status === "failed" ? `${yes}, but it failed` : yes;
}

/** The API's `why`, which the terminal prints: `P1 · waiting 2h · write · expires in 4h`. */
export function whyOf(item: Item): string {
  const parts = [item.severity, ...item.reasons];
  if (item.type === "call" && item.past)
    parts.push(describePast(item.past), utcTime(item.past.at));
  else if (item.type === "call")
    parts.push(`expires in ${formatDuration(item.timeLeft)}`);
  else if (item.status !== "open") parts.push(item.status);
  return parts.join(" · ");
}

function callRow(item: CallItem, { maxLength }: RowOptions): DeskRow {
  const { id, tool, preview, agent, reasons, past } = item;
  const isBatch = id === item.batch;
  // A batch's calls each have their own headline, so none of them can name the batch.
  const headline = isBatch ? undefined : item.headline;
  const title = headline || (isBatch ? undefined : item.gist);
  // A past call was found by its arguments, which a headline may leave out.
  const detail = headline && !past ? tool : preview;
  return {
    title: title || tool,
    titleIsTool: !title,
    detail: detail ? [brief(detail, maxLength)] : [],
    status: past ? [untrusted(describePast(past))] : [],
    facts: joined([
      past && time(past.at),
      phrase`from ${brief(agent, maxLength)}`,
      ...reasons,
    ]),
    options: [],
    actions:
      past?.hadCard === false
        ? []
        : [{ action: isBatch ? "review" : "open", item: id }],
  };
}

function findingRow(item: FindingItem, options: RowOptions): DeskRow {
  const { title, source, choice, note } = item;
  const { maxLength, isManager } = options;
  const start = shorten(item.detail ?? "", maxLength);
  const detail =
    source === OWN_SOURCE ? withLocalTimes(start) : [untrusted(start)];
  return {
    title,
    detail: start ? detail : [],
    status: answerSpans(item),
    facts: joined([
      choice && phrase`chosen: ${brief(choice, maxLength)}`,
      note && phrase`note: ${brief(note, maxLength)}`,
      phrase`from ${brief(source, maxLength)}`,
      ...item.reasons,
    ]),
    options: optionButtons(item),
    actions: findingButtons(item, isManager),
  };
}

export function rowOf(item: Item, options: RowOptions): DeskRow {
  return item.type === "call"
    ? callRow(item, options)
    : findingRow(item, options);
}
