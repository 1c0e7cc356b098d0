export const LABELS = {
  approve: "Approve",
  more: "Allow more like this",
  grant: "Allow",
  revoke: "Revoke",
  edit: "Edit",
  deny: "Deny",
  details: "Details",
  review: "Review",
  approve_usual: "Approve unmarked",
  deny_all: "Deny all",
  pause: "Pause",
  undo: "Undo",
  open: "Open",
  choose: "Choose",
  answer: "Answer",
  resolve: "Resolve",
  drop: "Drop",
  defer: "Defer",
  ack: "Acknowledge",
  reopen: "Reopen",
  resume: "Resume",
  previous: "Previous",
  next: "Next",
} as const;

export type ButtonAction = keyof typeof LABELS;

export interface Button {
  action: ButtonAction;
  /** A hold's, finding's or pause's id. Empty on a button that turns the desk's pages. */
  item: string;
  /** The item's round when the button was drawn, by which a stale press is known. */
  round?: number;
  /** For `choose` and `grant`: the option that it stands for. For `undo`: OWN_VOTE. */
  option?: string;
  /** In place of the action's own. Plain text, which may be an agent's. A press does not carry it. */
  label?: string;
  /** Drawn without its colour, where a safer button beside it should catch the eye. */
  isPlain?: boolean;
  /** The private view to show after the press, and its page, from 0. */
  view?: View;
}

const VIEWS = ["desk", "all", "card", "details", "grants"] as const;

/** A private message that is redrawn after a press. Pages count from 0. */
export interface View {
  name: (typeof VIEWS)[number];
  page: number;
}

/** Such an Undo may be pressed after a colleague has decided, and must not take that back. */
export const OWN_VOTE = "own";

export function labelOf({ action, label }: Button): string {
  return label ?? LABELS[action];
}

/** Such a button goes only where the whole call has been shown. */
export function leadsToYes({ action }: Button): boolean {
  return action === "more" || action === "edit" || action.startsWith("approve");
}

export function emphasisOf({
  action,
  isPlain,
}: Button): "primary" | "danger" | undefined {
  if (isPlain) return undefined;
  if (action.startsWith("approve") || action === "review") return "primary";
  return action === "deny" || action === "deny_all" ? "danger" : undefined;
}

/** All that a press must carry, since nothing about a button is kept in a process. */
export function encodeButton(button: Button): string {
  const { action, item, round, view, option } = button;
  const target = option ? `${item}/${option}` : item;
  return [action, round, view?.name, view?.page, target].join(":");
}

function isAction(word: string): word is ButtonAction {
  return Object.hasOwn(LABELS, word);
}

export function decodeButton(text: string): Button | undefined {
  const parts = /^(\w+):(\d{0,9}):(\w*):(\d{0,9}):(.*)$/.exec(text);
  const [, action = "", round, viewName, page, target = ""] = parts ?? [];
  const [item = "", option] = target.split("/");
  if (!isAction(action)) return undefined;
  const name = VIEWS.find((view) => view === viewName);
  return {
    action,
    item,
    ...(option && { option }),
    ...(round && { round: Number(round) }),
    ...(name && { view: { name, page: Number(page) } }),
  };
}
// No button may appear under the finger that has just pressed another. A platform packs a row from
// the left and has no gaps, so the order alone must see to that:
//
//   waiting   Approve   Details   Deny   and any others
//   decided   Details   Undo
//
// Whatever a press brings to its own place is the same button, nothing, or one that only shows.

/** A button that is not named comes after Deny, where a decided card has none. */
const FIRST: ButtonAction[] = ["approve", "review", "details", "deny"];

const ONLY_SHOW: ButtonAction[] = [
  "details",
  "review",
  "open",
  "previous",
  "next",
];

/** A stray press of it changes nothing, and leads to no form. */
export function onlyShows({ action }: Button): boolean {
  return ONLY_SHOW.includes(action);
}

/** Undo comes and goes with a vote, so it is last, where it moves no other. */
function rankOf({ action }: Button): number {
  if (action === "undo") return FIRST.length + 1;
  return FIRST.includes(action) ? FIRST.indexOf(action) : FIRST.length;
}

export function inSafeOrder(buttons: Button[]): Button[] {
  return buttons.toSorted((a, b) => rankOf(a) - rankOf(b));
}

/** Takes the place of a button that has gone, and draws the same page again. */
export function refreshButton(page: Omit<Button, "action">): Button {
  return { ...page, action: "next", label: "Refresh" };
}
