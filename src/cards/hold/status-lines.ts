// The sentences on a card that say how a hold stands, how it ended, and what to watch out for.

import type { AllowedCall } from "../../holds/allowed-call.ts";
import { hasQuorum } from "../../holds/deciders.ts";
import {
  type Hold,
  type HoldStatus,
  isOpen,
  resultOf,
  type Vote,
} from "../../holds/hold.ts";
import type { HoldView } from "../../holds/view.ts";
import { decidedBy } from "../../holds/votes.ts";
import { TERMINAL } from "../../team/actor.ts";
import {
  code,
  flatten,
  joined,
  type Line,
  line,
  listed,
  mentions,
  type Part,
  type Phrase,
  phrase,
  quiet,
  type Span,
  type Tone,
  time,
  untrusted,
} from "../message/message.ts";
import { textField } from "./arguments.ts";

const MOST_VOTERS_NAMED = 10;

export const STATUSES: Record<HoldStatus, { words: string; tone: Tone }> = {
  pending: { words: "Approval needed", tone: "waiting" },
  approved: { words: "Approved", tone: "good" },
  used: { words: "Approved and collected", tone: "good" },
  succeeded: { words: "Approved and done", tone: "good" },
  failed: { words: "Approved, but it failed", tone: "bad" },
  allowed: { words: "Allowed by the policy", tone: "good" },
  lapsed: { words: "Approval lapsed", tone: "neutral" },
  denied: { words: "Denied", tone: "bad" },
  blocked: { words: "Blocked", tone: "bad" },
  expired: { words: "Expired", tone: "neutral" },
  cancelled: { words: "Cancelled", tone: "neutral" },
};

const LAST_RUN = {
  used: "may have run",
  succeeded: "succeeded",
  failed: "failed",
};

const REOPENED = {
  undo: "A decision was undone",
  pause: "The approval was taken back in a pause",
  grant: "The grant that released it is over, or no longer covers it",
  rewind: "The ledger's history went back",
  recount: "The approval was no longer enough after a change of policy or team",
};

export const byPerson = (person?: string): Phrase =>
  person && [" by ", untrusted(person)];

const because = (reason?: string): Phrase =>
  reason && [": ", untrusted(reason)];

/** A guest, who votes through a chat group, is known only by a chat id. A mention shows it as their name. */
export function voter(vote: Vote): Phrase {
  const { person, chatId, through, covers, surface } = vote;
  if (surface === TERMINAL) return phrase`${untrusted(person)} at the terminal`;
  if (covers)
    return phrase`${untrusted(person)} as cover for ${untrusted(covers)}`;
  if (!through) return untrusted(person);
  const chatIds = { [through.platform]: chatId ?? "" };
  const who: Span =
    chatId && person.startsWith(`${chatId} (`)
      ? { kind: "mention", person: { name: person, chatIds } }
      : untrusted(person);
  return phrase`${who} of ${untrusted(through.group)}`;
}

export const voters = ({ votes }: Hold) =>
  listed(votes.map(voter), MOST_VOTERS_NAMED);

export const approvalCount = ({ votes, ruling }: Hold) =>
  `${votes.length} of ${ruling.terms.quorum} approvals`;

/** `1 of 2 approvals (lead)`, or nothing if one approval is enough. */
export function quorumPhrase(hold: Hold): Phrase {
  const names = hold.votes.length > 0 && phrase` (${voters(hold)})`;
  return hold.ruling.terms.quorum > 1 && [approvalCount(hold), names];
}

/** What someone did, and their reason. A reason of several lines goes in a box, to keep its line breaks. */
export function withReason(action: Phrase, reason?: string): Part[] {
  return reason?.includes("\n")
    ? [line(action), textField("Reason", reason)]
    : [line(action, because(reason))];
}

/** `Approved by lead`, for a row or a card that has just stopped waiting. */
export function decisionSpans(hold: Hold): Span[] {
  const { state } = hold;
  const word = "approval" in state ? "Approved" : STATUSES[state.status].words;
  return phrase`${word}${byPerson(decidedBy(hold).join(" and "))}`;
}

function approvalLines(hold: Hold): Part[] {
  if (!("approval" in hold.state)) return [];
  const { at, made, under } = hold.state.approval;
  const reasons = hold.votes.flatMap((vote) => vote.reason || []).join("; ");
  return flatten<Part>(
    withReason(phrase`Approved by ${voters(hold)}, ${time(at)}`, reasons),
    under && line(phrase`Released by their grant ${code(under)}.`),
    !under &&
      made &&
      line(
        phrase`They allowed more like it, at most until ${time(made.until)}.`,
      ),
  );
}

function outcomePhrase(hold: Hold): Phrase {
  const { state } = hold;
  switch (state.status) {
    case "pending":
    case "denied":
      return undefined;
    case "approved":
      if (hold.unheard)
        return phrase`Not collected yet. It lapses ${time(state.approval.validUntil)} unless the agent hears of it by then.`;
      return phrase`Not collected yet. The agent has until ${time(state.approval.validUntil)} to use the approval.`;
    case "lapsed":
      return "The agent did not collect it in time, so nothing was released.";
    case "used":
      return phrase`Approved, result unknown. The agent collected it ${time(state.use.at)} and has not reported back.`;
    case "succeeded":
    case "failed":
      return [
        phrase`The agent collected it ${time(state.use.at)} and reports that the call ${state.status}`,
        because(state.outcome.detail),
      ];
    case "allowed":
      return [
        phrase`Released ${time(state.use.at)} with no decision, since the policy allowed it when the agent asked again. `,
        state.outcome
          ? `The agent reports that it ${resultOf(hold)}`
          : "Result unknown. The agent has not reported back.",
        because(state.outcome?.detail),
      ];
    case "blocked":
      return phrase`Blocked ${time(state.at)}${because(state.reason.description ?? state.reason.why)}`;
    case "expired":
      return phrase`Expired ${time(state.at)} with no decision. Nothing was released.`;
    case "cancelled":
      if (hold.dialog === "open")
        return phrase`Cancelled at the terminal ${time(state.at)}. Nothing was released.`;
      return phrase`Cancelled ${time(state.at)}. Nothing was released.`;
  }
}

/** Whether the session that made an open call will learn of the decision. */
function sessionLine(hold: Hold): Line | undefined {
  if (!hold.unheard || !isOpen(hold)) return undefined;
  const { resume, isGone } = hold.unheard;
  const command = resume && phrase` with ${code(resume)}`;
  return line(
    isGone
      ? phrase`Its session has ended. Resume it${command}, or start another in that project.`
      : phrase`The agent has stopped waiting, and is told when its session next stops or gets a prompt. If that has ended, resume it${command}.`,
  );
}

function overtakenLine({ overtook }: Hold): Line | undefined {
  if (!overtook) return undefined;
  const { status, denial } = overtook;
  if (!denial && status !== "approved" && status !== "used") return undefined;
  const late = denial ? phrase`The denial by ${voter(denial)}` : "An edit";
  return line(
    phrase`⚠ ${late} came too late. The call had already started, as it was sent.`,
  );
}

/** Who ended the hold, when and why, and what came of the call. */
export function outcomeLines(hold: Hold): Part[] {
  if (hold.state.status === "denied") {
    const { denial } = hold.state;
    const action = phrase`Denied by ${voter(denial)}, ${time(denial.at)}`;
    return withReason(action, denial.reason);
  }
  const outcome = outcomePhrase(hold);
  return flatten<Part>(
    outcome && [approvalLines(hold), overtakenLine(hold), line(outcome)],
    sessionLine(hold),
  );
}

/** What someone who is about to decide should know about the call's past. */
export function warningLines(hold: Hold): Line[] {
  const { lastRun, twin, earlierEdit, earlierUndo, reopened } = hold;
  const warnings = [
    lastRun &&
      phrase`The same call was last released ${time(lastRun.at)}, and ${LAST_RUN[lastRun.status]}.`,
    twin &&
      phrase`The same call was already waiting as ${code(twin)}. If both are approved, it runs twice.`,
    earlierUndo && "An earlier decision on the same call was undone.",
    earlierEdit &&
      phrase`It was approved earlier only with changes,${byPerson(earlierEdit.person)}, ${time(earlierEdit.at)}. This is the call without them.`,
    reopened &&
      phrase`Pending again. ${REOPENED[reopened.cause]}${byPerson(reopened.by)}, ${time(reopened.at)}.`,
    hold.rewound &&
      "Part of the record is lost, so this call may have been denied or have run already. Check before you approve.",
    hasQuorum(hold) &&
      "Its rule now needs fewer approvals, and it has enough. One more press of Approve releases it, even by someone who has voted.",
  ];
  return warnings.filter(Boolean).map((warning) => line("⚠ ", warning));
}

/** Who may decide, the votes so far, and the time left. */
export function waitingLine({ hold, deciders, groups }: HoldView): Line {
  const who = mentions(deciders, groups);
  const barred = !hold.ruling.terms.selfApprove && hold.requester;
  return quiet(
    joined([
      who.length > 0
        ? [hold.escalated && "Escalated. ", "Can decide: ", who]
        : "Nobody in the team file can approve this",
      barred &&
        phrase`${untrusted(barred)} started this work, so cannot approve it`,
      quorumPhrase(hold),
      phrase`Expires ${time(hold.expiresAt, "relative")}`,
    ]),
  );
}

/** The agent, whom it acts for, and where. */
export function callerLine(hold: Hold | AllowedCall): Line {
  const { agent, requester, account, workspace, ruling } = hold;
  const named = (label: string, value?: string) =>
    value !== undefined && [label, code(value)];
  return line(
    joined([
      named("Agent ", agent),
      named("for ", requester),
      named("account ", account),
      named("in ", workspace?.root),
      named("on branch ", workspace?.branch || undefined),
      `risk: ${ruling.risk}`,
    ]),
  );
}
