export const LABELS = {
  approve: "Approve",
  more: "Allow more like this",
  grant: "Allow",
  always: "Always",
  add_rule: "Add the rule",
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
  /** The id of a hold, finding, batch, grant or pause. Empty on a button that turns a list's pages. */
  item: string;
  /** The item's round when the button was drawn, so that an outdated press can be refused. */
  round?: number;
  /** For `choose`, `grant` and `add_rule`: the option that it stands for. For `undo`: OWN_VOTE. */
  option?: string;
  /**
   * Replaces the action's usual label. It is plain text, may come from an agent, and is not sent
   * with a press.
   */
  label?: string;
  /** Drawn without colour, so that a safer button beside it stands out. */
  isPlain?: boolean;
  /** The view to show after the press. */
  view?: View;
}

const VIEWS = ["desk", "all", "card", "details", "grants", "found"] as const;

/** A private message that is redrawn after a press. Pages count from 0. */
export interface View {
  name: (typeof VIEWS)[number];
  page: number;
  /** For `found`: the id under which the words are stored, since a button has no room for them. */
  search?: string;
}

/** Marks an Undo that takes back only the person's own vote, even if a colleague has decided since. */
export const OWN_VOTE = "own";

export function labelOf({ action, label }: Button): string {
  return label ?? LABELS[action];
}

/** A button that can lead to an approval may appear only where the whole call is shown. */
export function leadsToYes({ action }: Button): boolean {
  return (
    ["more", "always", "edit"].includes(action) || action.startsWith("approve")
  );
}

export function emphasisOf({
  action,
  isPlain,
}: Button): "primary" | "danger" | undefined {
  if (isPlain) return undefined;
  if (action.startsWith("approve") || action === "review") return "primary";
  return action === "deny" || action === "deny_all" ? "danger" : undefined;
}

/** The button as text for the platform to send back with a press. No process keeps any state about it. */
export function encodeButton(button: Button): string {
  const { action, item, round, view, option } = button;
  const target = option ? `${item}/${option}` : item;
  const viewName = view?.search ? `${view.name}_${view.search}` : view?.name;
  return [action, round, viewName, view?.page, target].join(":");
}

function isAction(word: string): word is ButtonAction {
  return Object.hasOwn(LABELS, word);
}

export function decodeButton(text: string): Button | undefined {
  const parts = /^(\w+):(\d{0,9}):(\w*):(\d{0,9}):(.*)$/.exec(text);
  const [, action = "", round, shown = "", page, target = ""] = parts ?? [];
  const [viewName, search] = shown.split("_");
  const [item = "", option] = target.split("/");
  if (!isAction(action)) return undefined;
  const name = VIEWS.find((view) => view === viewName);
  return {
    action,
    item,
    ...(option && { option }),
    ...(round && { round: Number(round) }),
    ...(name && { view: { name, page: Number(page), search } }),
  };
}

/** The buttons that turn a list to these pages. One whose page is undefined is left out. */
export function pageButtons(
  list: Omit<View, "page">,
  pages: { previous?: number; next?: number },
): Button[] {
  return (["previous", "next"] as const).flatMap((action) => {
    const page = pages[action];
    return page === undefined
      ? []
      : { action, item: "", view: { ...list, page } };
  });
}

/** Redraws the same page. It takes the place of a button that has gone, so that a double tap is harmless. */
export function refreshButton(page: Omit<Button, "action">): Button {
  return { ...page, action: "next", label: "Refresh" };
}
