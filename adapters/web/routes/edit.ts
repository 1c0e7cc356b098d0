import type { FastifyInstance, FastifyReply, FastifyRequest } from "fastify";
import { z } from "zod";
import {
  argsOfForm,
  changedTexts,
  type EditDraft,
} from "../../../src/cards/edit/form.ts";
import { readFields } from "../../../src/input/fields.ts";
import {
  approvePreview,
  isPreviewId,
  readDraft,
  readPreview,
  savePreview,
} from "../../../src/operations/desk/edit-preview.ts";
import { withReceipt } from "../../../src/operations/desk/receipt.ts";
import { Refusal } from "../../../src/refusal.ts";
import { refusedPress } from "../errors.ts";
import { withQuery } from "../here.ts";
import type { Html } from "../html.ts";
import { callPath, editPage, previewPage, WEB_FORM } from "../pages/edit.ts";
import { itemPage } from "../pages/hold.ts";
import { carried, isFromDesk, pathAfter } from "../place.ts";
import { type SignedIn, type Site, sendPage } from "../site.ts";
import { callCard } from "./call-card.ts";

/** A character can take nine bytes in a form. */
const LARGEST_FORM = 2 * 1024 * 1024;

const sent = z.object({ round: z.coerce.number().int() }).catchall(z.string());
const PREVIEW = "/calls/:id(^e_\\w+)/preview";
type Request = { Params: { id: string } };

/** An edit goes from its form to a preview, and is approved only there. Edit again opens the form at the preview's id. */
export function editRoutes(app: FastifyInstance, site: Site): void {
  const { context } = site;

  async function visitOf(
    request: FastifyRequest,
    reply: FastifyReply,
  ): Promise<SignedIn> {
    const from = request.method === "POST" ? request.body : request.query;
    return {
      ...(await site.signedIn(request, reply)),
      carried: carried.parse(from),
    };
  }

  async function holdIdOf({ actor }: SignedIn, id: string): Promise<string> {
    return isPreviewId(id) ? (await readPreview(context, actor, id)).hold : id;
  }

  /** A page of an edit gives way to the call's own, once the call no longer waits for it. */
  function showDraft(
    path: string,
    draw: (visit: SignedIn, id: string, draft: EditDraft) => Html,
  ) {
    app.get<Request>(path, async (request, reply) => {
      const visit = await visitOf(request, reply);
      const { id } = request.params;
      try {
        return sendPage(
          reply,
          draw(visit, id, await readDraft(context, visit.actor, id)),
        );
      } catch (error) {
        if (!(error instanceof Refusal) || error.code !== "conflict")
          throw error;
        return site.goTo(reply, callPath(await holdIdOf(visit, id)));
      }
    });
  }

  /** The call as it stands, under the reason why nothing was done. */
  async function showRefusal(
    reply: FastifyReply,
    visit: SignedIn,
    id: string,
    error: unknown,
  ) {
    const { news, status } = refusedPress(error);
    const { title, card } = await callCard(
      context,
      visit,
      await holdIdOf(visit, id),
    );
    return sendPage(reply, itemPage(visit, title, [news, card]), status);
  }

  showDraft("/calls/:id/edit", editPage);
  showDraft(PREVIEW, previewPage);

  app.post<Request>(
    "/calls/:id/edit",
    { bodyLimit: LARGEST_FORM },
    async (request, reply) => {
      const visit = await visitOf(request, reply);
      const { id } = request.params;
      const { round, ...typed } = readFields(sent, request.body, "The form");
      let draft: EditDraft | undefined;
      try {
        draft = await readDraft(context, visit.actor, id, round);
        const preview = await savePreview(context, visit.actor, draft, {
          args: argsOfForm(draft, WEB_FORM, changedTexts(draft, typed)),
          reason: typed.reason,
        });
        const query = { ...visit.carried, pressed: 1 };
        return site.goTo(
          reply,
          withQuery(`${callPath(preview.id)}/preview`, query),
        );
      } catch (error) {
        if (!draft) return showRefusal(reply, visit, id, error);
        const { news, status } = refusedPress(error);
        return sendPage(reply, editPage(visit, id, draft, news, typed), status);
      }
    },
  );

  app.post<Request>(PREVIEW, async (request, reply) => {
    const visit = await visitOf(request, reply);
    const {
      params: { id },
      body,
    } = request;
    try {
      const hold = await holdIdOf(visit, id);
      const receipt = await withReceipt(context, visit.actor, async () => [
        { id: hold, acted: await approvePreview(context, visit.actor, id) },
      ]);
      if (isFromDesk(body))
        return site.goTo(reply, pathAfter(body, receipt.id));
      return site.goTo(reply, `${callPath(hold)}?pressed=1`);
    } catch (error) {
      return showRefusal(reply, visit, id, error);
    }
  });
}
