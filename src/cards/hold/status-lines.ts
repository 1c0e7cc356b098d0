// The sentences on a card that say how a hold stands, how it ended, and what to watch out for.
import { hasQuorum } from "../../holds/deciders.ts";
import { type Hold, type HoldStatus, resultOf } from "../../holds/hold.ts";
import type { HoldView } from "../../holds/view.ts";
import { decidedBy } from "../../holds/votes.ts";
import { MOST_MENTIONS, mentionsOf, voterSpans } from "../message/mentions.ts";
import {
  code,
  type Field,
  joined,
  type Line,
  line,
  listed,
  type Span,
  type Tone,
  time,
  untrusted,
} from "../message/message.ts";
import { textField } from "./arguments.ts";

const MOST_VOTERS_NAMED = 10;

export const HEADLINES: Record<HoldStatus, { words: string; tone: Tone }> = {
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
  pause: "A pause took the approval back",
  grant: "The grant that released it is over, or no longer covers it",
  rewind: "The ledger's history went back",
  recount: "The approval was no longer enough after a change of policy or team",
};

export const byPerson = (person?: string): Span[] =>
  person ? [" by ", untrusted(person)] : [];

const because = (reason?: string): Span[] =>
  reason ? [": ", untrusted(reason)] : [];

const voters = ({ votes }: Hold) =>
  listed(votes.map(voterSpans), MOST_VOTERS_NAMED);

/** What someone did, and their reason. A reason of several lines goes in a box, to keep its line breaks. */
export function withReason(action: Span[], reason?: string): (Line | Field)[] {
  return reason?.includes("\n")
    ? [line(...action), textField("Reason", reason)]
    : [line(...action, ...because(reason))];
}

/** `Approved by lead`, for a row or a card that has just stopped waiting. */
export function decisionSpans(hold: Hold): Span[] {
  const { state } = hold;
  const word = "approval" in state ? "Approved" : HEADLINES[state.status].words;
  return [word, ...byPerson(decidedBy(hold).join(" and "))];
}

function approvalLines(hold: Hold): (Line | Field)[] {
  if (!("approval" in hold.state)) return [];
  const { at, made, under } = hold.state.approval;
  const reasons = hold.votes.flatMap((vote) => vote.reason || []).join("; ");
  const lines = withReason(
    ["Approved by ", ...voters(hold), ", ", time(at)],
    reasons,
  );
  if (under) lines.push(line("Released by their grant ", code(under), "."));
  else if (made)
    lines.push(
      line("They allowed more like it, at most until ", time(made.until), "."),
    );
  return lines;
}

/** Who ended the hold, when and why, and what came of the call. */
export function outcomeLines(hold: Hold): (Line | Field)[] {
  const { state } = hold;
  const outcome = (...spans: Span[]) => [
    ...approvalLines(hold),
    line(...spans),
  ];
  switch (state.status) {
    case "pending":
      return [];
    case "approved": {
      const deadline = time(state.approval.validUntil);
      return outcome(
        "Not collected yet. The agent has until ",
        deadline,
        " to use the approval.",
      );
    }
    case "lapsed":
      return outcome(
        "The agent did not collect it in time, so nothing was released.",
      );
    case "used":
      return outcome(
        "Approved, result unknown. The agent collected it ",
        time(state.use.at),
        " and has not reported back.",
      );
    case "succeeded":
    case "failed":
      return outcome(
        "The agent collected it ",
        time(state.use.at),
        ` and reports that the call ${state.status}`,
        ...because(state.outcome.detail),
      );
    case "allowed": {
      const result = state.outcome
        ? [
            `The agent reports that it ${resultOf(hold)}`,
            ...because(state.outcome.detail),
          ]
        : ["Result unknown. The agent has not reported back."];
      return outcome(
        "Released ",
        time(state.use.at),
        " with no decision, since the policy allowed it when the agent asked again. ",
        ...result,
      );
    }
    case "denied": {
      const { at, reason } = state.denial;
      return withReason(
        ["Denied by ", ...voterSpans(state.denial), ", ", time(at)],
        reason,
      );
    }
    case "blocked": {
      const { description, why } = state.reason;
      return outcome(
        "Blocked ",
        time(state.at),
        ...because(description ?? why),
      );
    }
    case "expired":
      return outcome(
        "Expired ",
        time(state.at),
        " with no decision. Nothing was released.",
      );
    case "cancelled":
      return outcome("Cancelled ", time(state.at), ". Nothing was released.");
  }
}

/** What someone who is about to decide should know about the call's past. */
export function warningLines(hold: Hold): Line[] {
  const { lastRun, twin, earlierEdit, earlierUndo, reopened } = hold;
  const lines: Line[] = [];
  const warn = (words: string, ...rest: Span[]) =>
    lines.push(line(`⚠ ${words}`, ...rest));
  if (lastRun) {
    const result = `, and ${LAST_RUN[lastRun.status]}.`;
    warn("The same call was last released ", time(lastRun.at), result);
  }
  if (twin) {
    const risk = ". If both are approved, it runs twice.";
    warn("The same call was already waiting as ", code(twin), risk);
  }
  if (earlierUndo) warn("An earlier decision on the same call was undone.");
  if (earlierEdit) {
    warn(
      "It was approved earlier only with changes,",
      ...byPerson(earlierEdit.person),
      ", ",
      time(earlierEdit.at),
      ". This is the call without them.",
    );
  }
  if (reopened) {
    const { cause, by, at } = reopened;
    warn(
      `Pending again. ${REOPENED[cause]}`,
      ...byPerson(by),
      ", ",
      time(at),
      ".",
    );
  }
  if (hold.rewound) {
    warn(
      "Part of the record is lost, so this call may have been denied or have run already. Check before you approve.",
    );
  }
  if (hasQuorum(hold)) {
    warn(
      "Its rule now needs fewer approvals, and it has enough. One more press of Approve releases it, even by someone who has voted.",
    );
  }
  return lines;
}

/** Who may decide, the votes so far, and the time left. */
export function waitingSpans({ hold, deciders, groups }: HoldView): Span[] {
  const { requester, votes } = hold;
  const { quorum, selfApprove } = hold.ruling.terms;
  const mentions = listed(mentionsOf(deciders, groups), MOST_MENTIONS);
  const label = hold.escalated ? "Escalated. Can decide: " : "Can decide: ";
  const parts: Span[][] = [
    mentions.length > 0
      ? [label, ...mentions]
      : ["Nobody in the team file can approve this"],
  ];
  if (requester && !selfApprove)
    parts.push([
      untrusted(requester),
      " started this work, so cannot approve it",
    ]);
  if (quorum > 1) {
    const names = votes.length > 0 ? [" (", ...voters(hold), ")"] : [];
    parts.push([`${votes.length} of ${quorum} approvals`, ...names]);
  }
  parts.push(["Expires ", time(hold.expiresAt, "relative")]);
  return joined(parts, " · ");
}

/** The agent, whom it acts for, and where. */
export function askerSpans(hold: Hold): Span[] {
  const { agent, requester, account, workspace, ruling } = hold;
  const part = (label: string, value?: string) =>
    value === undefined ? [] : [label, code(value)];
  return joined(
    [
      part("Agent ", agent),
      part("for ", requester),
      part("account ", account),
      part("in ", workspace?.root),
      part("on branch ", workspace?.branch || undefined),
      [`risk: ${ruling.risk}`],
    ],
    " · ",
  );
}
