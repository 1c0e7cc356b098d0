// What an agent is told about a call, over HTTP, on the queue and in a webhook.

import { z } from "zod";
import { toolOf } from "../calls/call.ts";
import { describeEdits } from "../calls/edit.ts";
import { argsObject } from "../calls/request.ts";
import type { Json } from "../input/json.ts";
import type { Reason, Verdict } from "../policy/verdict.ts";
import { type Hold, resultOf } from "./hold.ts";
import { decidedBy } from "./votes.ts";

const anyJson = z
  .custom<Json>()
  .meta({ type: ["string", "number", "boolean", "array", "object", "null"] });

export const answer = z.object({
  status: z.enum([
    "allowed",
    "pending_approval",
    "approved",
    "already_used",
    "used",
    "succeeded",
    "failed",
    "denied",
    "blocked",
    "expired",
    "lapsed",
    "cancelled",
  ]),
  execution_id: z.string().optional(),
  approval_url: z.string().optional(),
  approval_summary: z.string().optional(),
  expires_at: z.string().optional(),
  scope: z.string().optional(),
  grant: z
    .string()
    .optional()
    .describe("The id of the grant that allows it, or was made from it."),
  by_grant: z
    .literal(true)
    .optional()
    .describe("A grant released this hold, so nobody has read its own card."),
  prompted: z
    .literal(true)
    .optional()
    .describe(
      "The policy allows the call, and only the agent's own rules asked.",
    ),
  decided_by: z.string().optional().describe("Names, joined by commas."),
  decided_at: z.string().optional(),
  valid_until: z.string().optional().describe("When the approval lapses."),
  reason: z
    .string()
    .optional()
    .describe("The reason that the person or the policy gave."),
  args: argsObject
    .optional()
    .describe("In a 200 to a call with accepts_edits: the arguments to run."),
  edits: z
    .array(z.object({ path: z.string(), before: anyJson, after: anyJson }))
    .optional()
    .describe("What the approver changed."),
  rule: z.object({
    file: z.string(),
    line: z.number().optional(),
    name: z.string(),
  }),
});
export type Answer = z.output<typeof answer>;

export const iso = (time: number) => new Date(time).toISOString();

export function ruleOf({ file, line, rule }: Reason) {
  return { file, line, name: rule };
}

export const reasonText = (reason: Reason) => reason.description ?? reason.why;

export function answerOfVerdict({ verdict, reason }: Verdict): Answer {
  const status = verdict === "allow" ? "allowed" : "blocked";
  return { status, reason: reasonText(reason), rule: ruleOf(reason) };
}

export function titleOf(
  hold: Pick<
    Hold,
    "connector" | "action" | "headline" | "gist" | "preview" | "edited"
  >,
): string {
  const { headline, preview } = hold.edited ?? hold;
  if (headline) return `${headline} (${toolOf(hold)})`;
  const call = preview ? `${toolOf(hold)} (${preview})` : toolOf(hold);
  return hold.gist && !hold.edited ? `${hold.gist} · ${call}` : call;
}

export function urlOf(deskUrl: string, id: string): string {
  return `${deskUrl}/calls/${id}`;
}

function decisionFields({ state, votes }: Hold): Partial<Answer> {
  if ("approval" in state) {
    return {
      decided_at: iso(state.approval.at),
      grant: state.approval.made?.id ?? state.approval.under,
      by_grant: state.approval.under ? true : undefined,
      valid_until: iso(state.approval.validUntil),
      reason: votes.findLast((vote) => vote.reason)?.reason,
    };
  }
  switch (state.status) {
    case "pending":
      return {};
    case "denied":
      return { decided_at: iso(state.denial.at), reason: state.denial.reason };
    case "allowed":
      return {
        decided_at: iso(state.use.at),
        reason: reasonText(state.ruling.reason),
        rule: ruleOf(state.ruling.reason),
      };
    case "blocked":
      return {
        decided_at: iso(state.at),
        reason: reasonText(state.reason),
        rule: ruleOf(state.reason),
      };
    case "expired":
    case "cancelled":
      return { decided_at: iso(state.at) };
  }
}

/** Describes the hold's state. `approved` here means approved but not yet used, and is not permission to run. */
export function answerOfHold(hold: Hold, deskUrl: string): Answer {
  const status = resultOf(hold) ?? hold.state.status;
  return {
    status: status === "pending" ? "pending_approval" : status,
    execution_id: hold.id,
    approval_url: urlOf(deskUrl, hold.id),
    approval_summary: hold.summary ?? titleOf(hold),
    expires_at: iso(hold.expiresAt),
    scope: hold.scope,
    decided_by: decidedBy(hold).join(", ") || undefined,
    rule: ruleOf(hold.ruling.reason),
    edits: hold.edited?.edits,
    prompted: hold.queue ? undefined : hold.ruling.isAllowPassedOver,
    ...decisionFields(hold),
  };
}

/** The answer for a caller that accepts no edits, when only an edited version of its call was approved. */
export function answerToOriginal(hold: Hold, deskUrl: string): Answer {
  const changes = describeEdits(hold.edited?.edits ?? [], 300);
  return {
    ...answerOfHold(hold, deskUrl),
    status: "denied",
    valid_until: undefined,
    reason: `It was approved only with changes (${changes}), and this request has no accepts_edits.`,
  };
}
