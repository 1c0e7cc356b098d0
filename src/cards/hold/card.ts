import { projectOf, toolOf } from "../../calls/call.ts";
import { type HeadlinePart, headlineOf } from "../../calls/display.ts";
import { byImportance } from "../../calls/preview.ts";
import { asOf } from "../../holds/deadlines.ts";
import { editablePaths } from "../../holds/editable.ts";
import type { Hold } from "../../holds/hold.ts";
import { isUrgent, severityOfHold } from "../../holds/urgency.ts";
import type { HoldView } from "../../holds/view.ts";
import { placeOf } from "../../policy/verdict.ts";
import { offerLine } from "../grants.ts";
import { linksField } from "../links.ts";
import { type Button, type ButtonAction, OWN_VOTE } from "../message/button.ts";
import {
  buttonRow,
  code,
  type Field,
  flatten,
  heading,
  joined,
  type Line,
  line,
  link,
  type Message,
  type Part,
  type Phrase,
  phrase,
  quiet,
  type Tone,
  untrusted,
} from "../message/message.ts";
import { safeGist, safeName, safeWords } from "../message/notification.ts";
import { argumentFields, textField } from "./arguments.ts";
import { askedAgainLines } from "./asked-again.ts";
import { editedLines } from "./edited.ts";
import { gistOf, headlineNotification, leadOf } from "./headline.ts";
import { pushFields, pushLines } from "./push.ts";
import { sandboxLine, scriptFields } from "./sandbox.ts";
import {
  callerLine,
  outcomeLines,
  STATUSES,
  waitingLine,
  warningLines,
} from "./status-lines.ts";

/** Everything that people see of a held call, in reading order. */
export interface Card {
  notification: string;
  tone: Tone;
  /** The state and the tool, then the outcome, who asks, why it was held, and any warnings. */
  head: Part[];
  /** The arguments, the most important first. */
  args: Field[];
  /** What the agent says about the call, labelled as unverified. */
  claims: Field[];
  /** Who may decide and until when, and the rule. */
  foot: Line[];
  buttons: Button[];
}

/** Keeps connector `a.b` with action `c` from reading like connector `a` with action `b.c`. */
export function toolPhrase(hold: Hold): Phrase {
  return hold.connector.includes(".")
    ? phrase`${code(hold.connector)} . ${code(hold.action)}`
    : code(toolOf(hold));
}

/** What sets a call that cannot wait apart from the others, at the start of its card and of its notification. */
function urgencyMark(hold: Hold): string {
  if (hold.state.status !== "pending" || !isUrgent(hold)) return "";
  const cause = severityOfHold(hold) === "P0" ? "P0" : "expires soon";
  return `🚨 Urgent, ${cause} · `;
}

/** Some platforms notify with a message's first words, so a waiting card leads with what the call does. */
function titleLines(hold: Hold, headline?: HeadlinePart[]): Line[] {
  const state = `${STATUSES[hold.state.status].words}: `;
  const tool = toolPhrase(hold);
  const mark = urgencyMark(hold);
  const lead = leadOf(hold, headline);
  if (!lead) return [heading(mark + state, tool)];
  return hold.state.status === "pending"
    ? [heading(mark, lead), line(state, tool)]
    : [heading(state, lead), line(tool)];
}

function notificationOf(hold: Hold, headline?: HeadlinePart[]): string {
  const { words } = STATUSES[hold.state.status];
  const isPending = hold.state.status === "pending";
  const gist = gistOf(hold);
  if (gist && !headline)
    return isPending ? safeGist(gist) : `${words}: ${safeGist(gist)}`;
  const call = `${safeName(toolOf(hold), "a call")} from ${safeName(hold.agent, "an agent")}`;
  const { preview } = hold.edited ?? hold;
  if (!headline)
    return `${words}: ${call}${preview && ` · ${safeWords(preview)}`}`;
  const project = hold.workspace && `${safeWords(projectOf(hold.workspace))}: `;
  const said = (project ?? "") + headlineNotification(headline);
  return isPending
    ? `${said} · ${words}: ${call}`
    : `${words}: ${said} · ${call}`;
}

export function claimsOf({
  userRequest,
  summary,
  context,
  session,
}: Pick<Hold, "userRequest" | "summary" | "context" | "session">): Field[] {
  const claims = {
    "User's request": userRequest,
    "Agent's summary": summary,
    "Agent's explanation": context,
    "Agent's session": session,
  };
  return Object.entries(claims).flatMap(([label, text]) =>
    text ? textField(label, text, "unverified") : [],
  );
}

function buttonsOf({ hold, args, offered, undoable }: HoldView): Button[] {
  const isPending = hold.state.status === "pending";
  // No button may appear under a finger that has just pressed another. Chat platforms pack a row from
  // the left, so only the order can ensure that. Details separates Approve from Deny, and Undo is last:
  //
  //   waiting   Approve   Details   Deny   and any others
  //   decided   Details   Undo
  const button = (action: ButtonAction): Button => ({
    action,
    item: hold.id,
    round: hold.round,
  });
  const undoVote = {
    ...button("undo"),
    label: "Undo my vote",
    option: OWN_VOTE,
  };
  return flatten<Button>(
    isPending && button("approve"),
    button("details"),
    isPending && button("deny"),
    editablePaths(hold, args).length > 0 && button("edit"),
    offered && button("more"),
    isPending && hold.votes.length > 0 && undoVote,
    !isPending && undoable && button("undo"),
  );
}

/** The last line of a card: the rule that held the call, and a link to the card's web page. */
export function ruleLine({ ruling }: Hold, id: string, url: string): Line {
  const rule = code(ruling.reason.fitted ?? ruling.reason.rule);
  const place = untrusted(placeOf(ruling.reason));
  return quiet(phrase`Rule ${rule} in ${place} · ${link(url, id)}`);
}

export function cardOf(stored: HoldView, now: number): Card {
  // The job that records an expiry or a lapse may run late, so work out the state from the clock.
  const hold = asOf(stored.hold, now);
  const isPending = hold.state.status === "pending";
  const undoable = stored.undoable && hold.state === stored.hold.state;
  const offered = isPending ? stored.offered : undefined;
  const view = { ...stored, hold, undoable, offered };
  const { args, url } = view;
  const { description, why, tested } = hold.ruling.reason;
  const reason = description ? `${description} (${why})` : why;
  const fields = argumentFields(byImportance(args, tested), hold);
  const editable = editablePaths(hold, args).map(code);
  const headline = headlineOf(hold.display, args);
  return {
    notification: urgencyMark(hold) + notificationOf(hold, headline),
    tone: STATUSES[hold.state.status].tone,
    head: flatten<Part>(
      titleLines(hold, headline),
      outcomeLines(hold),
      editedLines(view),
      callerLine(hold),
      line("Held because: ", untrusted(reason)),
      isPending && pushLines(hold),
      isPending && sandboxLine(hold),
      isPending && [warningLines(hold), askedAgainLines(view)],
      fields.length === 0 && line("No arguments."),
    ),
    args: [...fields, ...pushFields(hold), ...scriptFields(hold)],
    claims: [...claimsOf(hold), ...linksField(view.links)],
    foot: flatten<Line>(
      editable.length > 0 && quiet("Can be edited: ", joined(editable, ", ")),
      offered && quiet(offerLine(offered).spans),
      isPending && waitingLine(view),
      ruleLine(hold, hold.id, url),
    ),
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
