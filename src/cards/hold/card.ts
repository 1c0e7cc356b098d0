import { toolOf } from "../../calls/call.ts";
import { type HeadlinePart, headlineOf } from "../../calls/display.ts";
import { byImportance } from "../../calls/preview.ts";
import { asOf } from "../../holds/deadlines.ts";
import { editablePaths } from "../../holds/editable.ts";
import type { Hold } from "../../holds/hold.ts";
import type { HoldView } from "../../holds/view.ts";
import { placeOf } from "../../policy/verdict.ts";
import { offerLine } from "../grants.ts";
import {
  type Button,
  type ButtonAction,
  inSafeOrder,
  OWN_VOTE,
} from "../message/button.ts";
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

/** A held call as people see it, with nothing left out. Its parts stand in reading order. */
export interface Card {
  notification: string;
  tone: Tone;
  /** The state and the tool, then the outcome, who asks, why it was held, and any warnings. */
  head: (Line | Field)[];
  /** The arguments, decisive ones first. */
  args: Field[];
  /** The agent's own words, labelled as unverified. */
  claims: Field[];
  /** Who may decide and until when, and the rule. */
  foot: Line[];
  buttons: Button[];
}

/** `a.b` + `c` must not read as `a` + `b.c`. */
function toolSpans(hold: Hold) {
  return hold.connector.includes(".")
    ? [code(hold.connector), " . ", code(hold.action)]
    : [code(toolOf(hold))];
}

/** A card that waits begins with what would happen, if the policy has words for it. */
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
  const actions: ButtonAction[] = ["details"];
  if (hold.state.status === "pending") actions.unshift("approve", "deny");
  else if (undoable) actions.push("undo");
  if (editablePaths(hold, args).length > 0) actions.push("edit");
  if (offered) actions.push("more");
  const about = { item: hold.id, round: hold.round };
  const buttons = actions.map((action): Button => ({ action, ...about }));
  if (hold.state.status === "pending" && hold.votes.length > 0)
    buttons.push({
      action: "undo",
      label: "Undo my vote",
      option: OWN_VOTE,
      ...about,
    });
  return inSafeOrder(buttons);
}

export function cardOf(stored: HoldView, now: number): Card {
  // The job that records an expiry or a lapse may be late. The card is not.
  const hold = asOf(stored.hold, now);
  const undoable = stored.undoable && hold.state === stored.hold.state;
  const offered = hold.state.status === "pending" ? stored.offered : undefined;
  const view = { ...stored, hold, undoable, offered };
  const { args, url } = view;
  const { reason } = hold.ruling;
  const { tone } = HEADLINES[hold.state.status];
  const isPending = hold.state.status === "pending";
  const fields = argumentFields(byImportance(args, reason.tested), hold);
  const headline = headlineOf(hold.display, args);
  return {
    notification: notificationOf(hold, headline),
    tone,
    head: [
      ...titleLines(hold, headline),
      ...outcomeLines(hold),
      ...editedLines(view),
      line(...askerSpans(hold)),
      whyLine(hold),
      ...(isPending ? warningLines(hold) : []),
      ...(isPending ? askedAgainLines(view) : []),
      ...(fields.length === 0 ? [line("No arguments.")] : []),
    ],
    args: fields,
    claims: claimsOf(hold),
    foot: [
      ...editableLines(view),
      ...(offered ? [quiet(...offerLine(offered).spans)] : []),
      ...(isPending ? [quiet(...waitingSpans(view))] : []),
      quiet(
        "Rule ",
        code(reason.fitted ?? reason.rule),
        " in ",
        untrusted(placeOf(reason)),
        " · ",
        { kind: "link", url, text: hold.id },
      ),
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
