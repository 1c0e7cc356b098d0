import { type Args, toolOf, type Workspace } from "../calls/call.ts";
import { describeEdits, withEdits } from "../calls/edit.ts";
import { coverSentence } from "../cards/grants.ts";
import { linesOfChanges } from "../changes/change.ts";
import { describeAnswer } from "../findings/finding.ts";
import { ENDINGS } from "../grants/grant.ts";
import {
  type AllowedCall,
  type AllowedCallStatus,
  statusOfAllowedCall,
} from "../holds/allowed-call.ts";
import { iso } from "../holds/answer.ts";
import type { HoldEvent } from "../holds/events.ts";
import type { Hold, HoldStatus, Vote } from "../holds/hold.ts";
import { describePause } from "../holds/pauses.ts";
import { isHoldEvent, type LedgerEvent } from "../ledger/events.ts";
import { placeOf, type Reason } from "../policy/verdict.ts";
import type { Proof } from "../team/actor.ts";
import { describeHolder, idOfToken } from "../team/tokens.ts";
import { type CallVersion, latestVersion } from "./past.ts";
import { stampOf } from "./stamp.ts";

/** One thing that happened. A row about a held call repeats the call, so that it stands alone. */
export interface AuditRow {
  at: string;
  event: string;
  /** A held call's or a finding's. */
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
  /** How the call stands today. */
  outcome?: HoldStatus | AllowedCallStatus;
  args?: Args;
  /** The id of the grant that was made, used or ended. */
  grant?: string;
  workspace?: Workspace;
  /** The chat group that gave the person their say. */
  group?: string;
  /** What an edit of the policy or the team file changed, a line for each. */
  changes?: string[];
}

/** The event of a row that is not from the ledger, and says that the others cannot be trusted. */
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

type Part = Omit<AuditRow, "at">;

function doer(by?: Proof & Partial<Vote>): Partial<Part> {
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

function under(reason: Reason, policy?: string): Partial<Part> {
  const detail = `${reason.why} (${placeOf(reason)})`;
  return { rule: reason.rule, policy, detail };
}

function holdPart(event: HoldEvent): Part | undefined {
  const name = event.type.slice(event.type.indexOf(".") + 1);
  switch (event.type) {
    case "hold.opened":
    case "job.blocked": {
      const { reason, policy } = event.opening.ruling;
      return {
        event: name === "opened" ? "held" : name,
        ...under(reason, policy),
      };
    }
    case "hold.ruled":
      return {
        event: "rule_changed",
        ...under(event.ruling.reason, event.ruling.policy),
      };
    case "hold.blocked":
      return { event: name, ...under(event.reason) };
    case "hold.allowed":
      return { event: name, ...under(event.reason, event.policy) };
    case "hold.voted":
    case "hold.denied":
      return {
        event: name,
        ...doer(event.vote),
        rule: event.rule,
        policy: event.policy,
      };
    case "hold.edited": {
      const { edited, rule, policy } = event;
      const detail = describeEdits(edited.edits);
      return { event: name, ...doer(edited.by), rule, policy, detail };
    }
    case "hold.approved":
      // The row for the grant's use names its maker, who never saw this call.
      return event.under
        ? { event: name, grant: event.under, detail: "released by a grant" }
        : { event: name, person: event.by.join(", ") };
    case "hold.reopened":
      return {
        event: event.cause === "undo" ? "undone" : `voided_by_${event.cause}`,
        ...doer(event.by),
      };
    case "hold.withdrawn":
      return { event: "vote_withdrawn", ...doer(event.by) };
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

function otherPart(event: Exclude<LedgerEvent, HoldEvent>): Part | undefined {
  const name = event.type.replace(".", "_");
  switch (event.type) {
    case "call.passed": {
      const { id, ruling, grants } = event.pass;
      // Each grant that it used has a row.
      if (grants) return undefined;
      return { event: "allowed", id, ...under(ruling.reason, ruling.policy) };
    }
    case "grant.made": {
      const { hold, by, until, rule } = event.grant;
      const detail = `until ${iso(until)}: ${coverSentence(event.grant)}`;
      const made = { id: hold, grant: event.id, rule, detail };
      return { event: name, ...made, ...doer(by) };
    }
    case "grant.used":
      return { event: name, id: event.call, grant: event.id, person: event.by };
    case "grant.ended":
      return {
        event: event.cause === "revoked" ? "grant_revoked" : name,
        grant: event.id,
        ...doer(event.by),
        detail: ENDINGS[event.cause],
      };
    case "call.reported": {
      const { id, ok, detail } = event;
      return { event: ok ? "succeeded" : "failed", id, detail };
    }
    case "attempt.refused": {
      const { by, action, why, item: id } = event;
      const who = { ...doer(by), ...(by.agent && { agent: by.agent }) };
      return { event: "refused", id, ...who, detail: `${action}: ${why}` };
    }
    case "pause.began": {
      const { pause } = event;
      const until = pause.until ? ` until ${iso(pause.until)}` : "";
      const detail = `pause ${pause.number}: ${describePause(pause)}${until}`;
      return { event: "paused", ...doer(pause.by), detail };
    }
    case "pause.ended":
      return {
        event: "resumed",
        ...doer(event.by),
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
        ...doer(by),
        reason: note,
        detail: choice && `chose: ${choice}`,
      };
    }
    case "finding.undone":
      return {
        event: "finding_undo",
        id: event.finding,
        ...doer(event.by),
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
  const part = isHoldEvent(event) ? holdPart(event) : otherPart(event);
  if (!part) return undefined;
  const row = Object.assign({ at: stampOf(event.at) }, part);
  row.id = isHoldEvent(event) ? event.hold : part.id;
  return row;
}

/** Fills in the call that the row is about, as it was then. A copy for each row would double the time of a report. */
export function addCall(
  row: AuditRow,
  stored: Hold | AllowedCall,
  args: Args | undefined,
  { ruling, edits }: CallVersion = latestVersion(stored),
): void {
  row.tool = toolOf(stored);
  row.agent ??= stored.agent;
  row.requester = stored.requester;
  row.account = stored.account;
  row.workspace = stored.workspace;
  // A row that names its own rule was decided under that one, whatever holds now.
  if (!row.rule) {
    row.rule = ruling.reason.rule;
    row.policy = ruling.policy;
  }
  row.outcome =
    "state" in stored ? stored.state.status : statusOfAllowedCall(stored);
  row.args = args && edits ? withEdits(args, edits) : args;
}
