import { toolOf } from "../../calls/call.ts";
import { type HeadlinePart, headlineOf } from "../../calls/display.ts";
import { byImportance } from "../../calls/preview.ts";
import { asOf } from "../../holds/deadlines.ts";
import { editablePaths } from "../../holds/editable.ts";
import type { Hold } from "../../holds/hold.ts";
import type { HoldView } from "../../holds/view.ts";
import { placeOf } from "../../policy/verdict.ts";
import { offerLine } from "../grants.ts";
import { type Button, type ButtonAction, OWN_VOTE } from "../message/button.ts";
import {
  buttonRow,
  code,
  type Field,
  heading,
  type Line,
  line,
  type Message,
  quiet,
  safeName,
  type Tone,
  untrusted,
} from "../message/message.ts";
import { argumentFields, textField } from "./arguments.ts";
import { askedAgainLines } from "./asked-again.ts";
import { editableLines, editedLines } from "./edited.ts";
import { headlineNotification, headlineSpans } from "./headline.ts";
import {
  askerSpans,
  HEADLINES,
  outcomeLines,
  waitingSpans,
  warningLines,
} from "./status-lines.ts";

/** Everything that people see of a held call, in reading order. */
export interface Card {
  notification: string;
  tone: Tone;
  /** The state and the tool, then the outcome, who asks, why it was held, and any warnings. */
  head: (Line | Field)[];
  /** The arguments, the most important first. */
  args: Field[];
  /** The agent's own words, labelled as unverified. */
  claims: Field[];
  /** Who may decide and until when, and the rule. */
  foot: Line[];
  buttons: Button[];
}

/** Keeps connector `a.b` with action `c` from reading like connector `a` with action `b.c`. */
function toolSpans(hold: Hold) {
  return hold.connector.includes(".")
    ? [code(hold.connector), " . ", code(hold.action)]
    : [code(toolOf(hold))];
}

/** If the policy gives the tool a headline, a waiting card leads with it. */
function titleLines(hold: Hold, headline?: HeadlinePart[]): Line[] {
  const state = `${HEADLINES[hold.state.status].words}: `;
  if (!headline) return [heading(state, ...toolSpans(hold))];
  return hold.state.status === "pending"
    ? [heading(...headlineSpans(headline)), line(state, ...toolSpans(hold))]
    : [heading(state, ...headlineSpans(headline)), line(...toolSpans(hold))];
}

function notificationOf(hold: Hold, headline?: HeadlinePart[]): string {
  const { words } = HEADLINES[hold.state.status];
  const call = `${safeName(toolOf(hold), "a call")} from ${safeName(hold.agent, "an agent")}`;
  if (!headline) return `${words}: ${call}`;
  return hold.state.status === "pending"
    ? `${headlineNotification(headline)} · ${words}: ${call}`
    : `${words}: ${headlineNotification(headline)} · ${call}`;
}

function whyLine({ ruling: { reason } }: Hold): Line {
  const { description, why } = reason;
  return line(
    "Held because: ",
    untrusted(description ? `${description} (${why})` : why),
  );
}

function claimsOf({ summary, context, session }: Hold): Field[] {
  const claims = {
    "Agent's summary": summary,
    "Agent's explanation": context,
    "Agent's session": session,
  };
  return Object.entries(claims).flatMap(([label, text]) => {
    if (!text) return [];
    const field = textField(label, text);
    return {
      ...field,
      note: field.note ? `unverified, ${field.note}` : "unverified",
    };
  });
}

function buttonsOf({ hold, args, offered, undoable }: HoldView): Button[] {
  const isPending = hold.state.status === "pending";
  // No button may appear under a finger that has just pressed another. Chat platforms pack a row from
  // the left, so only the order can ensure that. Details separates Approve from Deny, and Undo is last:
  //
  //   waiting   Approve   Details   Deny   and any others
  //   decided   Details   Undo
  const actions: ButtonAction[] = isPending
    ? ["approve", "details", "deny"]
    : ["details"];
  if (editablePaths(hold, args).length > 0) actions.push("edit");
  if (offered) actions.push("more");
  if (undoable && !isPending) actions.push("undo");
  const about = { item: hold.id, round: hold.round };
  const buttons = actions.map((action): Button => ({ ...about, action }));
  if (isPending && hold.votes.length > 0)
    buttons.push({
      ...about,
      action: "undo",
      label: "Undo my vote",
      option: OWN_VOTE,
    });
  return buttons;
}

/** The last line of a card: the rule that held the call, and a link to the card's web page. */
export function ruleLine(
  { ruling: { reason } }: Hold,
  id: string,
  url: string,
): Line {
  return quiet(
    "Rule ",
    code(reason.fitted ?? reason.rule),
    " in ",
    untrusted(placeOf(reason)),
    " · ",
    { kind: "link", url, text: id },
  );
}

export function cardOf(stored: HoldView, now: number): Card {
  // The job that records an expiry or a lapse may run late, so work out the state from the clock.
  const hold = asOf(stored.hold, now);
  const isPending = hold.state.status === "pending";
  const undoable = stored.undoable && hold.state === stored.hold.state;
  const offered = isPending ? stored.offered : undefined;
  const view = { ...stored, hold, undoable, offered };
  const { args, url } = view;
  const { reason } = hold.ruling;
  const fields = argumentFields(byImportance(args, reason.tested), hold);
  const headline = headlineOf(hold.display, args);
  return {
    notification: notificationOf(hold, headline),
    tone: HEADLINES[hold.state.status].tone,
    head: [
      ...titleLines(hold, headline),
      ...outcomeLines(hold),
      ...editedLines(view),
      line(...askerSpans(hold)),
      whyLine(hold),
      ...(isPending ? [...warningLines(hold), ...askedAgainLines(view)] : []),
      ...(fields.length === 0 ? [line("No arguments.")] : []),
    ],
    args: fields,
    claims: claimsOf(hold),
    foot: [
      ...editableLines(view),
      ...(offered ? [quiet(...offerLine(offered).spans)] : []),
      ...(isPending ? [quiet(...waitingSpans(view))] : []),
      ruleLine(hold, hold.id, url),
    ],
    buttons: buttonsOf(view),
  };
}

export function messageOfCard(card: Card): Message {
  const { notification, tone, head, args, claims, foot, buttons } = card;
  return {
    notification,
    tone,
    blocks: [...head, ...args, ...claims, ...foot, ...buttonRow(buttons)],
  };
}
