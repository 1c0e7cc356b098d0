import type { FastifyInstance } from "fastify";
import { z } from "zod";
import { type Button, LABELS } from "../../../src/cards/button.ts";
import { cardOf } from "../../../src/cards/card.ts";
import { readSpanOption } from "../../../src/cards/grants.ts";
import { HOLD_ACTIONS } from "../../../src/desk/item.ts";
import {
  approversOf,
  awaitedFor,
  decidersOf,
  isBarred,
} from "../../../src/holds/deciders.ts";
import { editablePaths } from "../../../src/holds/editable.ts";
import type { Hold } from "../../../src/holds/hold.ts";
import type { HoldView } from "../../../src/holds/view.ts";
import { BARRED, hasVoted, mayUndo } from "../../../src/holds/votes.ts";
import { readFields } from "../../../src/input/fields.ts";
import type { Context } from "../../../src/operations/context.ts";
import { actOnItem } from "../../../src/operations/desk/act.ts";
import { readHold } from "../../../src/operations/holds/read.ts";
import { type Content, html } from "../html.ts";
import { notice } from "../pages/frame.ts";
import { spanDialog } from "../pages/grants.ts";
import { holdPage } from "../pages/hold.ts";
import { type SignedIn, type Site, sendPage } from "../site.ts";
import { refusedPress } from "../trouble.ts";

const press = z.object({
  action: z.enum(HOLD_ACTIONS).optional(),
  /** A span's button stands for an approval with a grant. */
  span: z.string().optional(),
  round: z.coerce.number().int(),
  reason: z.string().optional(),
});

/** Only spares a person a button that would be refused: the operation is what decides. */
function isOffered(
  context: Context,
  { viewer, now }: SignedIn,
  hold: Hold,
  { action }: Button,
) {
  const { team } = context.config;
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
    return notice("neutral", BARRED);
  if (!hasVoted(hold, viewer.name)) return undefined;
  const count = `${hold.votes.length} of ${hold.ruling.terms.quorum}`;
  return notice("good", `Your vote is counted: ${count} approvals.`);
}

function editLink(
  context: Context,
  { viewer, now, base }: SignedIn,
  { hold, args }: HoldView,
) {
  const mayEdit =
    editablePaths(hold, args).length > 0 &&
    approversOf(hold, context.config.team, now).includes(viewer.name);
  return (
    mayEdit &&
    html`<a class="button large" href="${base}/calls/${encodeURIComponent(hold.id)}/edit">${LABELS.edit}</a>`
  );
}

async function draw(
  context: Context,
  visit: SignedIn,
  id: string,
  news?: Content,
  typed?: string,
) {
  const view = await readHold(context, visit.actor, id);
  const card = cardOf(view, visit.now);
  const buttons = card.buttons.filter((one) =>
    isOffered(context, visit, view.hold, one),
  );
  const more = [editLink(context, visit, view), spanDialog(visit, view)];
  return holdPage(
    visit,
    { ...card, buttons },
    news ?? standingOf(context, visit, view.hold),
    typed,
    more.some(Boolean) && more,
  );
}

export function holdRoutes(app: FastifyInstance, site: Site): void {
  const { context } = site;

  app.get<{ Params: { id: string } }>("/calls/:id", async (request, reply) => {
    const visit = await site.signedIn(request, reply);
    return sendPage(reply, await draw(context, visit, request.params.id));
  });

  app.post<{ Params: { id: string } }>("/calls/:id", async (request, reply) => {
    const visit = await site.signedIn(request, reply);
    const { id } = request.params;
    const {
      span,
      action = "",
      reason,
      ...given
    } = readFields(press, request.body, "The form");
    const chosen = span
      ? { action: "approve", ...readSpanOption(span) }
      : { action, reason: action === "deny" ? reason : undefined };
    try {
      await actOnItem(context, visit.actor, id, { ...given, ...chosen });
    } catch (error) {
      const { news, status } = refusedPress(error);
      return sendPage(
        reply,
        await draw(context, visit, id, news, reason),
        status,
      );
    }
    // A dialog's button has no column of its own.
    const query = span ? "?pressed=1" : "";
    return site.goTo(reply, `/calls/${encodeURIComponent(id)}${query}`);
  });
}
