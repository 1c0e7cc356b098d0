// No button may appear under the finger that has just pressed another. A platform packs a row from
// the left and has no gaps, so the order alone must see to that:
//
//   waiting   Approve   Details   Deny   and any others
//   decided   Details   Undo
//
// Whatever a press brings to its own place is the same button, nothing, or one that only shows.
import type { Button, ButtonAction } from "./button.ts";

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

export function inPlaces(buttons: Button[]): Button[] {
  return buttons.toSorted((a, b) => rankOf(a) - rankOf(b));
}

/** Takes the place of a button that has gone, and draws the same page again. */
export function refreshButton(page: Omit<Button, "action">): Button {
  return { ...page, action: "next", label: "Refresh" };
}
