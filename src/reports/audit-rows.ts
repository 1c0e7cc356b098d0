import { type Args, toolOf, type Workspace } from "../calls/call.ts";
import { describeEdits, withEdits } from "../calls/edit.ts";
import { coverSentence } from "../cards/grants.ts";
import { linesOfChanges } from "../changes/change.ts";
import { describeAnswer } from "../findings/finding.ts";
import { ENDINGS } from "../grants/grant.ts";
import { iso } from "../holds/answer.ts";
import type { HoldEvent } from "../holds/events.ts";
import type { Vote } from "../holds/hold.ts";
import { describePause } from "../holds/pauses.ts";
import { isHoldEvent, type LedgerEvent } from "../ledger/events.ts";
import { placeOf, type Reason } from "../policy/verdict.ts";
import type { Proof } from "../team/actor.ts";
import { describeHolder, idOfToken } from "../team/tokens.ts";
import { type CallRow, outcomeOf, type StoredCall } from "./call-rows.ts";
import type { CallVersion } from "./item-history.ts";

/** One thing that happened. A row about a held call repeats the call, so that it stands alone. */
export interface AuditRow {
  at: string;
  event: string;
  /** The id of the call or finding. */
  id?: string;
  tool?: string;
  agent?: string;
  requester?: string;
  account?: string;
  /** Who acted; for an approval, every voter. */
  person?: string;
  surface?: string;
  chat_id?: string;
  /** The id of the token that they acted with. */
  token?: string;
  reason?: string;
  detail?: string;
  rule?: string;
  /** The SHA-256 of the policy file. */
  policy?: string;
  /** The call's status today. */
  outcome?: CallRow["status"];
  args?: Args;
  /** The id of the grant that was made, used or ended. */
  grant?: string;
  workspace?: Workspace;
  /** The chat group that gave the person their say. */
  group?: string;
  /** What an edit of the policy or the team file changed, a line for each. */
  changes?: string[];
}

/** The `event` of the extra row which says that the other rows cannot be trusted. */
export const SEAL_BROKEN = "seal_broken";

export const AUDIT_COLUMNS = [
  "at",
  "event",
  "id",
  "tool",
  "agent",
  "requester",
  "account",
  "person",
  "surface",
  "chat_id",
  "token",
  "reason",
  "detail",
  "rule",
  "policy",
  "outcome",
  "args",
  "grant",
  "workspace",
  "group",
  "changes",
] satisfies (keyof AuditRow)[];

type Fields = Omit<AuditRow, "at">;

function actorFields(by?: Proof & Partial<Vote>): Partial<Fields> {
  if (!by) return {};
  const { person, surface, chatId, token, reason, through } = by;
  return {
    person,
    surface,
    chat_id: chatId,
    token: token && idOfToken(token),
    reason,
    group: through?.group,
  };
}

function ruleFields(reason: Reason, policy?: string): Partial<Fields> {
  const detail = `${reason.why} (${placeOf(reason)})`;
  return { rule: reason.rule, policy, detail };
}

function fieldsOfHoldEvent(event: HoldEvent): Fields | undefined {
  const name = event.type.slice(event.type.indexOf(".") + 1);
  switch (event.type) {
    case "hold.opened":
    case "job.blocked": {
      const { reason, policy } = event.opening.ruling;
      return {
        event: name === "opened" ? "held" : name,
        ...ruleFields(reason, policy),
      };
    }
    case "hold.ruled":
      return {
        event: "rule_changed",
        ...ruleFields(event.ruling.reason, event.ruling.policy),
      };
    case "hold.blocked":
      return { event: name, ...ruleFields(event.reason) };
    case "hold.allowed":
      return { event: name, ...ruleFields(event.reason, event.policy) };
    case "hold.voted":
    case "hold.denied":
      return {
        event: name,
        ...actorFields(event.vote),
        rule: event.rule,
        policy: event.policy,
      };
    case "hold.edited": {
      const { edited, rule, policy } = event;
      const detail = describeEdits(edited.edits);
      return { event: name, ...actorFields(edited.by), rule, policy, detail };
    }
    case "hold.approved":
      // The grant's maker never saw this call, so only the row for the grant's use names them.
      return event.under
        ? { event: name, grant: event.under, detail: "released by a grant" }
        : { event: name, person: event.by.join(", ") };
    case "hold.reopened":
      return {
        event: event.cause === "undo" ? "undone" : `voided_by_${event.cause}`,
        ...actorFields(event.by),
      };
    case "hold.withdrawn":
      return { event: "vote_withdrawn", ...actorFields(event.by) };
    case "hold.recounted": {
      const left = event.votes.map((vote) => vote.person).join(", ") || "none";
      return { event: name, detail: `votes that still count: ${left}` };
    }
    case "hold.reported":
      return { event: event.ok ? "succeeded" : "failed", detail: event.detail };
    case "hold.used":
    case "hold.expired":
    case "hold.lapsed":
    case "hold.cancelled":
    case "hold.escalated":
      return { event: name };
    case "hold.shortened":
    case "hold.sealed":
    case "hold.warned":
    case "hold.reminded":
      return undefined;
  }
}

function fieldsOfOtherEvent(
  event: Exclude<LedgerEvent, HoldEvent>,
): Fields | undefined {
  const name = event.type.replace(".", "_");
  switch (event.type) {
    case "call.passed": {
      const { id, ruling, grants } = event.pass;
      // Each grant that the call used has a `grant_used` row instead.
      if (grants) return undefined;
      return {
        event: "allowed",
        id,
        ...ruleFields(ruling.reason, ruling.policy),
      };
    }
    case "grant.made": {
      const { hold, by, until, rule } = event.grant;
      const detail = `until ${iso(until)}: ${coverSentence(event.grant)}`;
      const made = { id: hold, grant: event.id, rule, detail };
      return { event: name, ...made, ...actorFields(by) };
    }
    case "grant.used":
      return { event: name, id: event.call, grant: event.id, person: event.by };
    case "grant.ended":
      return {
        event: event.cause === "revoked" ? "grant_revoked" : name,
        grant: event.id,
        ...actorFields(event.by),
        detail: ENDINGS[event.cause],
      };
    case "call.reported": {
      const { id, ok, detail } = event;
      return { event: ok ? "succeeded" : "failed", id, detail };
    }
    case "attempt.refused": {
      const { by, action, why, item: id } = event;
      const who = { ...actorFields(by), ...(by.agent && { agent: by.agent }) };
      return { event: "refused", id, ...who, detail: `${action}: ${why}` };
    }
    case "pause.began": {
      const { pause } = event;
      const until = pause.until ? ` until ${iso(pause.until)}` : "";
      const detail = `pause ${pause.number}: ${describePause(pause)}${until}`;
      return { event: "paused", ...actorFields(pause.by), detail };
    }
    case "pause.ended":
      return {
        event: "resumed",
        ...actorFields(event.by),
        detail: `pause ${event.number}`,
      };
    case "history.rewound": {
      const { since } = event.rewind;
      const span = since ? `since ${iso(since)}` : "before this";
      return { event: name, detail: `what was stored ${span} may be lost` };
    }
    case "history.settled":
      return { event: name };
    case "ledger.resealed": {
      const accepted = event.event
        ? `, accepting changes from event ${event.event}`
        : "";
      return { event: name, detail: `with the key ${event.key}${accepted}` };
    }
    case "token.created":
      return {
        event: name,
        token: idOfToken(event.hash),
        detail: describeHolder(event.holder),
      };
    case "token.revoked":
      return { event: name, token: idOfToken(event.hash) };
    case "policy.changed": {
      const changes = event.changes && linesOfChanges(event.changes);
      return { event: name, policy: event.hash, detail: event.file, changes };
    }
    case "team.changed": {
      const lists = Object.entries({
        people: event.roster.people,
        ...event.roster.groups,
      });
      const detail = lists
        .map(([list, names]) => `${list}: ${names.join(", ")}`)
        .join("; ");
      const changes = event.changes && linesOfChanges(event.changes);
      return { event: name, detail, changes };
    }
    case "finding.answered": {
      const { action, by, note, choice } = event.answer;
      return {
        event: `finding_${action}`,
        id: event.finding,
        ...actorFields(by),
        reason: note,
        detail: choice ? `chose: ${choice}` : event.title,
      };
    }
    case "finding.undone":
      return {
        event: "finding_undo",
        id: event.finding,
        ...actorFields(event.by),
        detail:
          event.restored && `stands again: ${describeAnswer(event.restored)}`,
      };
    case "call.repeated":
    case "call.sealed":
    case "finding.taken":
    case "finding.reported":
    case "finding.backdated":
    case "finding.left":
    case "finding.woke":
    case "limit.spent":
    case "limit.cleared":
    case "notice.due":
    case "source.claimed":
      return undefined;
  }
}

/** Undefined for an event that is only bookkeeping. */
export function auditRowOf(event: LedgerEvent): AuditRow | undefined {
  const fields = isHoldEvent(event)
    ? fieldsOfHoldEvent(event)
    : fieldsOfOtherEvent(event);
  if (!fields) return undefined;
  const id = isHoldEvent(event) ? event.hold : fields.id;
  return { at: iso(event.at), ...fields, id };
}

/** Fills in the call that the row is about. `version` is how it was then, if it may have changed since. */
export function addCall(
  row: AuditRow,
  call: StoredCall,
  args: Args | undefined,
  version?: CallVersion,
): void {
  const outcome = outcomeOf(call);
  const { ruling } = version ?? call;
  const { edits } = version ?? outcome;
  row.tool = toolOf(call);
  row.agent ??= call.agent;
  row.requester = call.requester;
  row.account = call.account;
  row.workspace = call.workspace;
  // An event that names a rule was decided under that rule.
  if (!row.rule) {
    row.rule = ruling.reason.rule;
    row.policy = ruling.policy;
  }
  row.outcome = outcome.status;
  row.args = args && edits ? withEdits(args, edits) : args;
}
