import { cardOf } from "../../../src/cards/hold/card.ts";
import { type Button, LABELS } from "../../../src/cards/message/button.ts";
import {
  approversOf,
  awaitedFor,
  decidersOf,
  isBarred,
} from "../../../src/holds/deciders.ts";
import { editablePaths } from "../../../src/holds/editable.ts";
import type { Hold } from "../../../src/holds/hold.ts";
import type { HoldView } from "../../../src/holds/view.ts";
import { hasVoted, mayUndo, whyBarred } from "../../../src/holds/votes.ts";
import type { Context } from "../../../src/operations/context.ts";
import { readHold } from "../../../src/operations/holds/read.ts";
import { html } from "../html.ts";
import { notice } from "../pages/frame.ts";
import { spanDialog } from "../pages/grants.ts";
import { holdHtml } from "../pages/hold.ts";
import type { SignedIn } from "../site.ts";

/** Only spares a person a button that would be refused: the operation is what decides. */
function isOffered(
  context: Context,
  { viewer, now }: SignedIn,
  { hold, team = context.config.team }: HoldView,
  { action }: Button,
) {
  if (action === "approve")
    return awaitedFor(hold, team, now).includes(viewer.name);
  if (action === "deny")
    return decidersOf(hold, team, now).includes(viewer.name);
  return mayUndo(hold, team, viewer.name);
}

/** Why this person has no Approve on a call that waits. */
function standingOf(context: Context, { viewer }: SignedIn, hold: Hold) {
  if (hold.state.status !== "pending") return undefined;
  if (isBarred(hold, context.config.team, viewer.name))
    return notice("neutral", whyBarred(hold, context.config.team, viewer.name));
  if (!hasVoted(hold, viewer.name)) return undefined;
  const count = `${hold.votes.length} of ${hold.ruling.terms.quorum}`;
  return notice("good", `Your vote is counted: ${count} approvals.`);
}

function editLink(
  context: Context,
  { viewer, now, base, carried }: SignedIn,
  { hold, args, team = context.config.team }: HoldView,
) {
  const mayEdit =
    editablePaths(hold, args).length > 0 &&
    approversOf(hold, team, now).includes(viewer.name);
  const back =
    carried && `?${new URLSearchParams(carried as Record<string, string>)}`;
  return (
    mayEdit &&
    html`<a class="button large" href="${base}/calls/${encodeURIComponent(hold.id)}/edit${back}">${LABELS.edit}</a>`
  );
}

/** A call whole, with the buttons that this person can use. `typed` is the reason of a refused press. */
export async function callCard(
  context: Context,
  visit: SignedIn,
  id: string,
  typed?: string,
) {
  const view = await readHold(context, visit.actor, id);
  const card = cardOf(view, visit.now);
  const buttons = card.buttons.filter((one) =>
    isOffered(context, visit, view, one),
  );
  const more = [editLink(context, visit, view), spanDialog(visit, view)];
  return {
    title: card.notification,
    card: holdHtml(
      visit,
      view,
      { ...card, buttons },
      {
        standing: standingOf(context, visit, view.hold),
        typed,
        more: more.some(Boolean) && more,
      },
    ),
  };
}
