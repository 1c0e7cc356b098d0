// The row of a call that a search found, which says what became of it and has no rank.
import { type Args, toolOf } from "../calls/call.ts";
import { withMoney } from "../calls/display.ts";
import { withEdits } from "../calls/edit.ts";
import { previewOf } from "../calls/preview.ts";
import { searchable, searchFor } from "../calls/search.ts";
import {
  type AllowedCall,
  grantMakersOf,
  isHold,
  statusOfAllowedCall,
} from "../holds/allowed-call.ts";
import { titleOf } from "../holds/answer.ts";
import { asOf } from "../holds/deadlines.ts";
import { type Hold, resultOf } from "../holds/hold.ts";
import { severityOfHold } from "../holds/urgency.ts";
import { decidedBy } from "../holds/votes.ts";
import type { CallItem, PastCall } from "./item.ts";

function decidedAt({ state, openedAt }: Hold): number {
  if ("approval" in state) return state.approval.at;
  if (state.status === "denied") return state.denial.at;
  if (state.status === "allowed") return state.use.at;
  return "at" in state ? state.at : openedAt;
}

function pastOf(call: Hold | AllowedCall): PastCall {
  if (!isHold(call)) {
    const by = grantMakersOf(call);
    const status = statusOfAllowedCall(call);
    return {
      status,
      by,
      isGranted: by.length > 0,
      at: call.at,
      hadCard: false,
    };
  }
  const { state } = call;
  return {
    status: resultOf(call) ?? state.status,
    by: decidedBy(call),
    isGranted: "approval" in state && state.approval.under !== undefined,
    at: decidedAt(call),
    hadCard: true,
  };
}

/** The arguments that the search found, which its row shows first. */
function keysFoundIn(args: Args, query?: string): string[] {
  const words = searchFor(query);
  return Object.keys(args).filter((key) => {
    const text = searchable([JSON.stringify(args[key])]);
    return words.some((word) => text.includes(word));
  });
}

export function itemOfPastCall(
  stored: Hold | AllowedCall,
  args: Args,
  now: number,
  query?: string,
): CallItem {
  const call = isHold(stored) ? asOf(stored, now) : stored;
  const edited = isHold(call) ? call.edited : undefined;
  const { headline } = edited ?? call;
  const shown = withMoney(call.display, withEdits(args, edited?.edits));
  const preview = previewOf(shown, keysFoundIn(shown, query));
  const past = pastOf(call);
  const expiresAt = isHold(call) ? call.expiresAt : call.at;
  return {
    id: call.id,
    type: "call",
    title: titleOf({ ...call, headline, preview }),
    tool: toolOf(call),
    preview,
    headline,
    gist: isHold(call) && !edited ? call.gist : undefined,
    severity: severityOfHold(call),
    score: 0,
    factors: {
      severity: 0,
      age: 1,
      irreversibility: 1,
      blast: 1,
      acknowledged: 1,
    },
    reasons: [],
    firstSeen: isHold(call) ? call.openedAt : call.at,
    isNow: false,
    isUrgent: false,
    agent: call.agent,
    expiresAt,
    timeLeft: Math.max(expiresAt - now, 0),
    past,
  };
}
