// The API's JSON for calls, desk items, findings and pauses. Each schema gives both a type and the
// OpenAPI text, and the function after it builds that JSON.

import { z } from "zod";
import { namesOf, type Push, RISKS } from "../../src/calls/call.ts";
import { shownScope } from "../../src/calls/scope.ts";
import { SEVERITIES } from "../../src/calls/severity.ts";
import { whyOf } from "../../src/cards/desk/row.ts";
import type { Item } from "../../src/desk/item.ts";
import { type Finding, statusOf } from "../../src/findings/finding.ts";
import {
  type AllowedCall,
  answerOfAllowedCall,
  isHold,
} from "../../src/holds/allowed-call.ts";
import { answer, answerOfHold, iso } from "../../src/holds/answer.ts";
import { type Hold, outcomeOf } from "../../src/holds/hold.ts";
import { describePause, type Pause } from "../../src/holds/pauses.ts";

const text = z.string().optional();
const isoIfAny = (time?: number) =>
  time === undefined ? undefined : iso(time);

export const holdShape = answer.extend({
  id: z.string(),
  agent: z.string(),
  connector: z.string(),
  action: z.string(),
  account: text,
  requester: text,
  session: text,
  gist: text.describe("What the call does, and in which project."),
  user_request: text,
  workspace: z
    .object({
      root: z.string(),
      home: text,
      branch: text,
      repository: text,
      worktrees: z.array(z.string()).optional(),
      checkouts: z.array(z.string()).optional(),
      remotes: z.record(z.string(), z.string()).optional(),
      push_remote: text,
      agent_folder: text,
      processes: z.array(z.number()).optional(),
      process_searches: z.array(z.string()).optional(),
      sandboxed: z.boolean().optional(),
      pushes: z.array(z.custom<Push>().meta({ type: "object" })).optional(),
      scripts: z.array(z.object({ name: z.string(), text })).optional(),
    })
    .optional(),
  risk: z.enum(RISKS),
  round: z.number(),
  quorum: z.number(),
  votes: z.array(z.string()).describe("Who has approved in this round."),
  args: z
    .looseObject({})
    .optional()
    .describe("Masked, and with any edits made."),
  editable: z
    .array(z.string())
    .optional()
    .describe("The arguments that an approval may change now."),
  outcome: text.describe("The detail that the agent reported."),
});
export type HoldJson = z.output<typeof holdShape>;

/** An allowed call is shown like a hold that needed no votes. */
export function callJson(call: Hold | AllowedCall, deskUrl: string): HoldJson {
  const common = {
    ...namesOf(call),
    id: call.id,
    session: call.session,
    scope: shownScope(call),
    workspace: call.workspace,
    risk: call.ruling.risk,
  };
  if (!isHold(call)) {
    const noVotes = { round: 1, quorum: 0, votes: [] };
    const outcome = call.outcome?.detail;
    return { ...answerOfAllowedCall(call), ...common, ...noVotes, outcome };
  }
  return {
    ...answerOfHold(call, deskUrl),
    ...common,
    gist: call.gist,
    user_request: call.userRequest,
    round: call.round,
    quorum: call.ruling.terms.quorum,
    votes: call.votes.map((vote) => vote.person),
    outcome: outcomeOf(call)?.detail,
  };
}

export const itemShape = z.object({
  id: z.string(),
  type: z.enum(["call", "finding"]),
  title: z.string(),
  severity: z.enum(SEVERITIES),
  score: z.number(),
  factors: z.record(z.string(), z.number()),
  why: z.string().describe("Why it ranks where it does."),
  now: z
    .literal(true)
    .optional()
    .describe("An unacknowledged P0, or a call or question that waits."),
  first_seen: z.string(),
  status: z.string(),
  agent: text,
  expires_at: text,
  batch: text.describe("The batch that a call is in."),
  decided_by: text.describe("For a past call: names, joined by commas."),
  decided_at: text,
  source: text,
  key: text,
  detail: text,
  url: text,
  options: z.array(z.string()).optional(),
  choice: text,
  note: text,
  deferred_until: text,
  withdrawn: z
    .literal(true)
    .optional()
    .describe("A question that is no longer asked."),
  round: z
    .number()
    .optional()
    .describe(
      "Send it with an answer, which is then refused if the finding has changed.",
    ),
  warning: text.describe(
    "Set after an answer that replaced a colleague's, or one that the agent has already read.",
  ),
});
export type ItemJson = z.output<typeof itemShape>;

export function itemJson(item: Item): ItemJson {
  const { id, type, title, severity, score } = item;
  const factors = { ...item.factors } as Record<string, number>;
  const row = {
    id,
    type,
    title,
    severity,
    score,
    factors,
    why: whyOf(item),
    now: item.isNow || undefined,
    first_seen: iso(item.firstSeen),
  };
  if (item.type === "call") {
    const { agent, expiresAt, batch, past } = item;
    const ended = past?.status === "pending" ? undefined : past;
    return {
      ...row,
      status: ended?.status ?? "pending_approval",
      decided_by: ended?.by.join(", ") || undefined,
      decided_at: isoIfAny(ended?.at),
      detail: past && item.headline ? item.preview : undefined,
      agent,
      batch,
      expires_at: iso(expiresAt),
    };
  }
  return {
    ...row,
    status: item.status,
    source: item.source,
    key: item.key,
    detail: item.detail,
    url: item.url,
    options: item.options,
    choice: item.choice,
    note: item.note,
    deferred_until: isoIfAny(item.deferredUntil),
    withdrawn: item.isWithdrawn || undefined,
    agent: item.agent,
    round: item.round,
  };
}

export const findingShape = z.object({
  id: z.string(),
  key: z.string(),
  title: z.string(),
  severity: z.enum(SEVERITIES),
  first_seen: z.string(),
  status: z.enum(["open", "acknowledged", "resolved", "dropped", "deferred"]),
  options: z.array(z.string()).optional(),
  choice: text.describe("The option that it was resolved with."),
  withdrawn: z
    .boolean()
    .optional()
    .describe("Its source no longer reports it."),
  workspace: z
    .object({ root: z.string() })
    .optional()
    .describe("The project that it came from."),
  note: text,
  decided_by: text,
  decided_at: text,
  deferred_until: text,
  warning: text.describe("Set if it was added with an unknown severity."),
});
export type FindingJson = z.output<typeof findingShape>;

/** A finding as its source sees it. */
export function findingJson(finding: Finding, now: number): FindingJson {
  const { id, key, report, answer } = finding;
  return {
    id,
    key,
    title: report.title,
    severity: report.severity,
    first_seen: iso(finding.firstSeen),
    status: statusOf(finding, now),
    options: report.options,
    choice: answer?.choice,
    withdrawn: finding.present ? undefined : true,
    workspace: report.project ? { root: report.project } : undefined,
    note: answer?.note,
    decided_by: answer?.by.person,
    decided_at: isoIfAny(answer?.by.at),
    deferred_until: isoIfAny(answer?.until),
  };
}

export const pauseShape = z.object({
  warning: z.string().optional().describe("Why it may match no calls."),
  id: z.string(),
  summary: z.string(),
  by: z.string(),
  agent: text,
  connector: text,
  block: z.boolean(),
  until: text,
});
export type PauseJson = z.output<typeof pauseShape>;

export function pauseJson(pause: Pause & { warning?: string }): PauseJson {
  return {
    id: String(pause.number),
    summary: describePause(pause),
    by: pause.by.person,
    agent: pause.agent,
    connector: pause.connector,
    block: pause.block,
    until: isoIfAny(pause.until),
    warning: pause.warning,
  };
}
