import type { FastifyInstance } from "fastify";
import { z } from "zod";
import { cardOf } from "../../../src/cards/card.ts";
import {
  argsWithTexts,
  changedTexts,
  editForm,
} from "../../../src/cards/edit-form.ts";
import type { Typed } from "../../../src/cards/form.ts";
import type { HoldView } from "../../../src/holds/view.ts";
import { readFields } from "../../../src/input/fields.ts";
import { actOnItem } from "../../../src/operations/desk/act.ts";
import { readHold } from "../../../src/operations/holds/read.ts";
import { readToEdit } from "../../../src/operations/holds/read-to-edit.ts";
import { Refusal } from "../../../src/refusal.ts";
import { type Content, html } from "../html.ts";
import { form, notice } from "../pages/frame.ts";
import { cardHtml, itemPage } from "../pages/hold.ts";
import { inputsHtml } from "../pages/inputs.ts";
import { carried, isFromDesk, pathOf, placeOf } from "../place.ts";
import { type SignedIn, type Site, sendPage } from "../site.ts";
import { refusedPress } from "../trouble.ts";
import { decideOnDesk } from "./hold.ts";

const ROOM = { fields: 50, characters: 50_000 };
/** A character can take nine bytes in a form. */
const LARGEST_FORM = 2 * 1024 * 1024;

const sent = z.object({ round: z.coerce.number().int() }).catchall(z.string());
type Request = { Params: { id: string } };

/** The whole card, with the form in place of its buttons. */
function editPage(
  visit: SignedIn,
  view: HoldView,
  news?: Content,
  typed?: Typed,
) {
  const path = `/calls/${encodeURIComponent(view.hold.id)}`;
  const fields = editForm(view, ROOM);
  const from = isFromDesk(visit.carried)
    ? pathOf({ ...placeOf(visit.carried), open: view.hold.id })
    : path;
  const back = html`<a class="button large" href="${visit.base}${from}">${fields ? "Cancel" : "Back"}</a>`;
  const controls = fields
    ? form(
        visit,
        `${path}/edit`,
        { round: view.hold.round },
        html`<div class="fields" id="edit">
          <h2>${fields.title}</h2>
          ${inputsHtml(fields, typed)}
          <div class="buttons"><button class="large filled good">${fields.submit}</button>${back}</div>
        </div>`,
      )
    : html`<div class="buttons">${back}</div>`;
  const noRoom = notice(
    "neutral",
    html`No form can hold what is editable here. Use <code>desk approve --set</code>.`,
  );
  const card = cardOf(view, visit.now);
  return itemPage(visit, card.notification, [
    news ?? (!fields && noRoom),
    cardHtml(visit, view, card, controls),
  ]);
}

export function editRoutes(app: FastifyInstance, site: Site): void {
  const { context } = site;

  app.get<Request>("/calls/:id/edit", async (request, reply) => {
    const signedIn = await site.signedIn(request, reply);
    const visit = { ...signedIn, carried: carried.parse(request.query) };
    const { id } = request.params;
    try {
      return sendPage(
        reply,
        editPage(visit, await readToEdit(context, visit.actor, id)),
      );
    } catch (error) {
      if (!(error instanceof Refusal) || error.code !== "conflict") throw error;
      return site.goTo(reply, `/calls/${encodeURIComponent(id)}`);
    }
  });

  app.post<Request>(
    "/calls/:id/edit",
    { bodyLimit: LARGEST_FORM },
    async (request, reply) => {
      const signedIn = await site.signedIn(request, reply);
      const visit = { ...signedIn, carried: carried.parse(request.body) };
      const { id } = request.params;
      const { round, ...typed } = readFields(sent, request.body, "The form");
      const read = () => readHold(context, visit.actor, id);
      const { args } = await read();
      try {
        const given = {
          action: "approve",
          round,
          reason: typed.reason,
          args: argsWithTexts(args, changedTexts(args, typed)),
        };
        if (isFromDesk(request.body))
          return site.goTo(
            reply,
            await decideOnDesk(context, visit, id, given, request.body),
          );
        await actOnItem(context, visit.actor, id, given);
      } catch (error) {
        const { news, status } = refusedPress(error);
        return sendPage(
          reply,
          editPage(visit, await read(), news, typed),
          status,
        );
      }
      return site.goTo(reply, `/calls/${encodeURIComponent(id)}?pressed=1`);
    },
  );
}
