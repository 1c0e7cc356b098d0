import { type Args, type Call, toolOf, type Workspace } from "../calls/call.ts";
import {
  type Display,
  describeEditsAsMoney,
  withMoney,
} from "../calls/display.ts";
import { describeEdits, type Edit, withEdits } from "../calls/edit.ts";
import { type PreviewSize, previewOf } from "../calls/preview.ts";
import { coverSentence } from "../cards/grants.ts";
import { linesOfChanges } from "../changes/change.ts";
import { describeAnswer } from "../findings/finding.ts";
import { ENDINGS } from "../grants/grant.ts";
import { isHold } from "../holds/allowed-call.ts";
import { iso } from "../holds/answer.ts";
import type { Vote } from "../holds/hold.ts";
import { describePause } from "../holds/pauses.ts";
import { isHoldEvent, type LedgerEvent } from "../ledger/events.ts";
import { placeOf, type Reason } from "../policy/verdict.ts";
import type { Proof } from "../team/actor.ts";
import { describeHolder, idOfToken } from "../team/tokens.ts";
import { type CallRow, outcomeFields, type StoredCall } from "./call-rows.ts";

/** The fields of a row, in the order of the CSV's columns. */
export const AUDIT_COLUMNS = [
  "at",
  "event",
  "id", // of the call or finding
  "tool",
  "agent",
  "requester",
  "account",
  "person", // who acted; for an approval, every voter
  "surface",
  "chat_id",
  "token", // the id of the token that they acted with
  "reason",
  "detail",
  "rule",
  "policy", // the SHA-256 of the policy file
  "outcome", // the call's status today
  "args",
  "grant", // the id of the grant that was made, used or ended
  "workspace",
  "group", // the chat group that let the person vote
  "changes", // what an edit of the policy or the team file changed, a line for each
  "headline", // the policy's words for the call, as its card began
  "explanation", // the agent's own, unverified
  "execution_id", // a runtime's own id for a queued call
] as const;

interface TypedFields {
  at: string;
  event: string;
  outcome?: CallRow["status"];
  args?: Args;
  workspace?: Workspace;
  changes?: string[];
  /** How the card showed the arguments, by dot path. This and `edits` are not in the CSV. */
  formats?: Display["formats"];
  edits?: Edit[];
}
type TextField = Exclude<(typeof AUDIT_COLUMNS)[number], keyof TypedFields>;

/** One thing that happened. A row about a held call repeats the call, so that it stands alone. */
export type AuditRow = TypedFields & Partial<Record<TextField, string>>;

/** The `event` of the extra row which says that the other rows cannot be trusted. */
export const SEAL_BROKEN = "seal_broken";

type Fields = Partial<AuditRow>;

function actorFields(by?: Proof & Partial<Vote>): Fields {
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

function ruleFields({ reason, policy }: { reason: Reason; policy?: string }) {
  const detail = `${reason.why} (${placeOf(reason)})`;
  return { rule: reason.rule, policy, detail };
}

/** The fields of an event's row. `event` is left out where the event's own type names it. */
function fieldsOf(event: LedgerEvent): Fields | undefined {
  switch (event.type) {
    case "hold.opened":
      return { event: "held", ...ruleFields(event.opening.ruling) };
    case "job.blocked":
      return ruleFields(event.opening.ruling);
    case "hold.ruled":
      return { event: "rule_changed", ...ruleFields(event.ruling) };
    case "hold.raised":
      return { event: "severity_raised", detail: `to ${event.severity}` };
    case "hold.blocked":
    case "hold.allowed":
      return ruleFields(event);
    case "hold.voted":
    case "hold.denied": {
      const { vote, rule, policy } = event;
      const detail = vote.covers && `as cover for ${vote.covers}`;
      return { ...actorFields(vote), rule, policy, detail };
    }
    case "hold.edited": {
      const { edited, rule, policy } = event;
      const detail = describeEdits(edited.edits);
      return {
        ...actorFields(edited.by),
        rule,
        policy,
        detail,
        edits: edited.edits,
      };
    }
    case "hold.approved":
      // The grant's maker never saw this call, so only the row for the grant's use names them.
      return event.under
        ? { grant: event.under, detail: "released by a grant" }
        : {
            person: event.by.join(", "),
            detail:
              event.covered && `with cover for ${event.covered.join(", ")}`,
          };
    case "hold.reopened":
      return {
        event: event.cause === "undo" ? "undone" : `voided_by_${event.cause}`,
        ...actorFields(event.by),
      };
    case "hold.withdrawn":
      return { event: "vote_withdrawn", ...actorFields(event.by) };
    case "hold.recounted": {
      const left = event.votes.map((vote) => vote.person).join(", ") || "none";
      return { detail: `votes that still count: ${left}` };
    }
    case "hold.overtaken": {
      const detail = "it had already run on a yes at the terminal";
      return { event: "approved", ...actorFields(event.vote), detail };
    }
    case "hold.reported":
      return { event: event.ok ? "succeeded" : "failed", detail: event.detail };
    case "call.reported": {
      const { id, ok, detail } = event;
      return { event: ok ? "succeeded" : "failed", id, detail };
    }
    case "call.passed": {
      const { id, ruling, grants } = event.pass;
      // Each grant that the call used has a `grant_used` row instead.
      if (grants) return undefined;
      return { event: "allowed", id, ...ruleFields(ruling) };
    }
    case "grant.made": {
      const { hold, by, until, rule } = event.grant;
      const detail = `until ${iso(until)}: ${coverSentence(event.grant)}`;
      return { id: hold, grant: event.id, rule, detail, ...actorFields(by) };
    }
    case "grant.used":
      return { id: event.call, grant: event.id, person: event.by };
    case "grant.ended":
      return {
        event: event.cause === "revoked" ? "grant_revoked" : "grant_ended",
        grant: event.id,
        ...actorFields(event.by),
        detail: ENDINGS[event.cause],
      };
    case "attempt.refused": {
      const { by, action, why, item: id } = event;
      const who = { ...actorFields(by), agent: by.agent };
      return { event: "refused", id, ...who, detail: `${action}: ${why}` };
    }
    case "pause.began": {
      const { pause } = event;
      const until = pause.until ? ` until ${iso(pause.until)}` : "";
      const detail = `pause ${pause.number}: ${describePause(pause)}${until}`;
      return {
        event: "paused",
        agent: pause.agent,
        ...actorFields(pause.by),
        detail,
      };
    }
    case "pause.ended": {
      const detail = `pause ${event.number}`;
      return {
        event: "resumed",
        agent: event.agent,
        ...actorFields(event.by),
        detail,
      };
    }
    case "person.away": {
      const { by, person, until, cover } = event;
      const end = until ? `until ${iso(until)}` : "until they are back";
      const detail = `${end}, ${cover ? `covered by ${cover}` : "with no cover"}`;
      return { event: "away", ...actorFields(by), person, detail };
    }
    case "person.back":
      return { event: "back", ...actorFields(event.by), person: event.person };
    case "history.rewound": {
      const { since } = event.rewind;
      const span = since ? `since ${iso(since)}` : "before this";
      return { detail: `what was stored ${span} may be lost` };
    }
    case "ledger.resealed": {
      const accepted = event.event
        ? `, accepting changes from event ${event.event}`
        : "";
      return { detail: `with the key ${event.key}${accepted}` };
    }
    case "token.created": {
      const detail = describeHolder(event.holder);
      return { token: idOfToken(event.hash), detail };
    }
    case "token.revoked":
      return { token: idOfToken(event.hash) };
    case "policy.changed": {
      const changes = event.changes && linesOfChanges(event.changes);
      return { policy: event.hash, detail: event.file, changes };
    }
    case "team.changed": {
      const { people, groups } = event.roster;
      const detail = Object.entries({ people, ...groups })
        .map(([list, names]) => `${list}: ${names.join(", ")}`)
        .join("; ");
      const changes = event.changes && linesOfChanges(event.changes);
      return { detail, changes };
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
    case "finding.undone": {
      const { finding: id, by, restored } = event;
      const detail = restored && `stands again: ${describeAnswer(restored)}`;
      return { event: "finding_undo", id, ...actorFields(by), detail };
    }
    case "hold.used":
    case "hold.expired":
    case "hold.lapsed":
    case "hold.cancelled":
    case "hold.escalated":
    case "history.settled":
      return {};
    case "hold.shortened":
    case "hold.shown":
    case "hold.left":
    case "hold.heard":
    case "hold.sealed":
    case "hold.warned":
    case "hold.reminded":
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
  const fields = fieldsOf(event);
  if (!fields) return undefined;
  // `hold.voted` becomes `voted`, and `token.created` becomes `token_created`.
  const name = event.type.replace(/^(hold|job)\./, "").replace(".", "_");
  const id = isHoldEvent(event) ? event.hold : fields.id;
  return { at: iso(event.at), event: name, ...fields, id };
}

/** Fills in whose call or grant the row is about, so that a filter by tool or agent finds it. */
export function addNames(row: AuditRow, call: Omit<Call, "args">): void {
  row.tool = toolOf(call);
  row.agent ??= call.agent;
  row.requester = call.requester;
  row.account = call.account;
  row.workspace = call.workspace;
}

/** Fills in the call that the row is about. `then` is the call as it was at the row's event. */
export function addCall(
  row: AuditRow,
  call: StoredCall,
  args: Args | undefined,
  then = call,
): void {
  const { edits } = outcomeFields(then);
  addNames(row, call);
  // An event that names a rule was decided under that rule.
  if (!row.rule) {
    row.rule = then.ruling.reason.rule;
    row.policy = then.ruling.policy;
  }
  const overtook = isHold(call) ? call.overtook : undefined;
  if (overtook?.denial && row.event === "denied") row.event = "late_denial";
  row.outcome = outcomeFields(call).status;
  row.args = args && edits ? withEdits(args, edits) : args;
  row.formats = call.display?.formats;
  row.headline = ((isHold(then) && then.edited) || then).headline;
  row.explanation = call.context;
  row.execution_id = call.queue?.executionId;
}

/** The formats of a row, in the shape that the functions for money take. */
export const displayOf = ({ formats }: Pick<AuditRow, "formats">) =>
  formats && { headlines: [], formats };

/** A row's arguments on one line, with amounts as money. */
export function argumentsOf(row: AuditRow, size?: PreviewSize) {
  return row.args && previewOf(withMoney(displayOf(row), row.args), [], size);
}

/** A row's detail, with the amounts of an edit as money. */
export function detailOf(row: AuditRow) {
  const { edits, args = {}, detail } = row;
  return edits ? describeEditsAsMoney(displayOf(row), args, edits) : detail;
}
