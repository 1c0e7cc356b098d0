// The API's JSON for holds, items and pauses.
import { z } from "zod";
import { RISKS } from "../../src/calls/call.ts";
import { shownScope } from "../../src/calls/scope.ts";
import { SEVERITIES } from "../../src/calls/severity.ts";
import { whyOf } from "../../src/cards/desk/row.ts";
import type { Item } from "../../src/desk/item.ts";
import { type Finding, statusOf } from "../../src/findings/finding.ts";
import {
  type AllowedCall,
  answerOfAllowedCall,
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
  workspace: z
    .object({ root: z.string(), home: text, branch: text })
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

export function holdJson(hold: Hold, deskUrl: string): HoldJson {
  const { id, agent, connector, action, account, requester, session } = hold;
  return {
    ...answerOfHold(hold, deskUrl),
    ...{ id, agent, connector, action, account, requester, session },
    scope: shownScope(hold),
    workspace: hold.workspace,
    risk: hold.ruling.risk,
    round: hold.round,
    quorum: hold.ruling.terms.quorum,
    votes: hold.votes.map((vote) => vote.person),
    outcome: outcomeOf(hold)?.detail,
  };
}

/** In a hold's shape, as one that needed no vote. */
export function passJson(pass: AllowedCall): HoldJson {
  const { id, agent, connector, action, account, requester, session } = pass;
  return {
    ...answerOfAllowedCall(pass),
    ...{ id, agent, connector, action, account, requester, session },
    scope: shownScope(pass),
    workspace: pass.workspace,
    risk: pass.ruling.risk,
    round: 1,
    quorum: 0,
    votes: [],
    outcome: pass.outcome?.detail,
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
    .describe("An unacknowledged P0, or a call that is about to expire."),
  first_seen: z.string(),
  status: z.string(),
  agent: text,
  expires_at: text,
  batch: text.describe("The batch that a call is in."),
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
      "A finding's. Send it with an answer, so that a stale one is refused.",
    ),
  warning: text.describe(
    "After an answer: a colleague's that it replaced, or one that the agent has taken.",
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
    const { agent, expiresAt, batch } = item;
    return {
      ...row,
      status: "pending_approval",
      agent,
      batch,
      expires_at: iso(expiresAt),
    };
  }
  const { status, source, key, detail, url, note, round, options, choice } =
    item;
  const deferred_until = isoIfAny(item.deferredUntil);
  return {
    ...row,
    status,
    source,
    key,
    detail,
    url,
    options,
    choice,
    note,
    deferred_until,
    withdrawn: item.isWithdrawn || undefined,
    agent: item.agent,
    round,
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
    .describe("Its source's latest run does not hold it."),
  workspace: z
    .object({ root: z.string() })
    .optional()
    .describe("The project that it came from."),
  note: text,
  decided_by: text,
  decided_at: text,
  deferred_until: text,
  warning: text.describe("After an addition: a severity that is not known."),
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
  warning: z.string().optional().describe("Why it may cover nothing."),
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
  const { agent, connector, block } = pause;
  return {
    id: String(pause.number),
    summary: describePause(pause),
    by: pause.by.person,
    ...{ agent, connector, block },
    until: isoIfAny(pause.until),
    warning: pause.warning,
  };
}
