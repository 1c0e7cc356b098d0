import { hasQuorum } from "../../holds/deciders.ts";
import {
  type Hold,
  type HoldStatus,
  resultOf,
  type Vote,
} from "../../holds/hold.ts";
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

/** `Approved by lead`, for a row or a card that has just stopped waiting. */
export function decisionSpans(hold: Hold): Span[] {
  const { state } = hold;
  const word = "approval" in state ? "Approved" : HEADLINES[state.status].words;
  const people = decidedBy(hold).join(" and ");
  return people ? [word, " by ", untrusted(people)] : [word];
}

function because(reason: string | undefined): Span[] {
  return reason ? [": ", untrusted(reason)] : [];
}

/** A deed and the person's reason for it. One of several lines goes in a box, which keeps them. */
export function withReason(
  deed: Span[],
  reason: string | undefined,
): (Line | Field)[] {
  return reason?.includes("\n")
    ? [line(...deed), textField("Reason", reason)]
    : [line(...deed, ...because(reason))];
}

function voters(votes: Vote[]): Span[] {
  return listed(votes.map(voterSpans), MOST_VOTERS_NAMED);
}

function grantedLines({ state }: Hold): Line[] {
  const { made, under } = "approval" in state ? state.approval : {};
  if (under) return [line("Released by their grant ", code(under), ".")];
  if (!made) return [];
  const until = time(made.until);
  return [line("They allowed more like it, at most until ", until, ".")];
}

function approvedBy(hold: Hold, at: number): (Line | Field)[] {
  const { votes } = hold;
  const reasons = votes.flatMap((vote) => vote.reason || []).join("; ");
  const deed = ["Approved by ", ...voters(votes), ", ", time(at)];
  return [...withReason(deed, reasons), ...grantedLines(hold)];
}

/** Who ended the hold, when and why, and what came of it. */
export function outcomeLines(hold: Hold): (Line | Field)[] {
  const { state } = hold;
  switch (state.status) {
    case "pending":
      return [];
    case "approved":
      return [
        ...approvedBy(hold, state.approval.at),
        line(
          "Not collected yet. The agent has until ",
          time(state.approval.validUntil),
          ".",
        ),
      ];
    case "lapsed":
      return [
        ...approvedBy(hold, state.approval.at),
        line("The agent did not collect it in time, so nothing was released."),
      ];
    case "used":
      return [
        ...approvedBy(hold, state.approval.at),
        line(
          "The agent collected it ",
          time(state.use.at),
          ", and has not said that it ran, so the result is unknown.",
        ),
      ];
    case "succeeded":
    case "failed":
      return [
        ...approvedBy(hold, state.approval.at),
        line(
          "The agent collected it ",
          time(state.use.at),
          ` and reports that it ${state.status}`,
          ...because(state.outcome.detail),
        ),
      ];
    case "allowed": {
      const { use, outcome } = state;
      const result = outcome
        ? [
            `The agent reports that it ${resultOf(hold)}`,
            ...because(outcome.detail),
          ]
        : ["The agent has not said that it ran, so the result is unknown."];
      return [
        line(
          "Released ",
          time(use.at),
          " with no decision, since the policy allowed it when the agent asked again.",
        ),
        line(...result),
      ];
    }
    case "denied": {
      const { at, reason } = state.denial;
      return withReason(
        ["Denied by ", ...voterSpans(state.denial), ", ", time(at)],
        reason,
      );
    }
    case "blocked":
      return [
        line(
          "Blocked ",
          time(state.at),
          ...because(state.reason.description ?? state.reason.why),
        ),
      ];
    case "expired":
      return [
        line(
          "Expired ",
          time(state.at),
          " with no decision. Nothing was released.",
        ),
      ];
    case "cancelled":
      return [line("Cancelled ", time(state.at), ". Nothing was released.")];
  }
}

const LAST_RUN = {
  used: ", and may have run.",
  succeeded: ", and succeeded.",
  failed: ", and failed.",
};

const REOPENED = {
  undo: "A decision was undone",
  pause: "A pause took the approval back",
  grant: "The grant that released it is over, or no longer covers it",
  rewind: "The ledger's history went back",
  recount: "The approval fell short after a change of policy or team",
};

/** What someone about to decide should know of the call's past. */
export function warningLines(hold: Hold): (Line | Field)[] {
  const { lastRun, twin, earlierEdit, earlierUndo, reopened } = hold;
  const lines: (Line | Field)[] = [];
  if (lastRun) {
    lines.push(
      line(
        "⚠ The same call was last released ",
        time(lastRun.at),
        LAST_RUN[lastRun.status],
      ),
    );
  }
  if (twin) {
    lines.push(
      line(
        "⚠ The same call was already waiting as ",
        code(twin),
        ". If both are approved, it runs twice.",
      ),
    );
  }
  if (earlierUndo) {
    lines.push(line("⚠ An earlier decision on the same call was undone."));
  }
  if (earlierEdit) {
    lines.push(
      line(
        "⚠ It was approved earlier only with changes, by ",
        untrusted(earlierEdit.person),
        ", ",
        time(earlierEdit.at),
        ". This is the call without them.",
      ),
    );
  }
  if (reopened) {
    const by = reopened.by ? [" by ", untrusted(reopened.by)] : [];
    lines.push(
      line(
        `⚠ Pending again. ${REOPENED[reopened.cause]}`,
        ...by,
        ", ",
        time(reopened.at),
        ".",
      ),
    );
  }
  if (hold.rewound) {
    lines.push(
      line(
        "⚠ Part of the record is lost, so this call may have been denied or have run already. Check before you approve.",
      ),
    );
  }
  if (hasQuorum(hold)) {
    lines.push(
      line(
        "⚠ Its rule now needs fewer approvals, and it has enough. One more press of Approve releases it, even by someone who has voted.",
      ),
    );
  }
  return lines;
}

/** Who may decide, the votes so far, and the time left. */
export function waitingSpans({ hold, deciders, groups }: HoldView): Span[] {
  const { quorum } = hold.ruling.terms;
  const mentions = mentionsOf(deciders, groups);
  const who =
    mentions.length > 0
      ? [
          hold.escalated ? "Escalated. Can decide: " : "Can decide: ",
          ...listed(mentions, MOST_MENTIONS),
        ]
      : ["Nobody in the team file can approve this"];
  const cast = hold.votes.length > 0 ? [" (", ...voters(hold.votes), ")"] : [];
  const votes =
    quorum > 1 ? [`${hold.votes.length} of ${quorum} approvals`, ...cast] : [];
  const { requester, ruling } = hold;
  const barred =
    requester && !ruling.terms.selfApprove
      ? [untrusted(requester), " started this work, so cannot approve it"]
      : [];
  return joined(
    [who, barred, votes, ["Expires ", time(hold.expiresAt, "relative")]],
    " · ",
  );
}

export function askerSpans({
  agent,
  requester,
  account,
  workspace,
  ruling,
}: Hold): Span[] {
  return joined(
    [
      ["Agent ", code(agent)],
      requester === undefined ? [] : ["for ", code(requester)],
      account === undefined ? [] : ["account ", code(account)],
      workspace ? ["in ", code(workspace.root)] : [],
      workspace?.branch ? ["on branch ", code(workspace.branch)] : [],
      [`risk: ${ruling.risk}`],
    ],
    " · ",
  );
}
