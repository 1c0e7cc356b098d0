import type { FastifyInstance, FastifyRequest } from "fastify";
import { z } from "zod";
import { FINDING_ACTIONS } from "../../../src/findings/finding.ts";
import { readFields } from "../../../src/input/fields.ts";
import { actOnMany } from "../../../src/operations/desk/act-on-many.ts";
import { actOnButton } from "../../../src/operations/desk/press.ts";
import {
  isUndoable,
  type Receipt,
  readReceipt,
  undoReceipt,
  withReceipt,
} from "../../../src/operations/desk/receipt.ts";
import { pauseAgentOf } from "../../../src/operations/oversight/pause-agent.ts";
import { Refusal } from "../../../src/refusal.ts";
import type { Actor } from "../../../src/team/actor.ts";
import { refusedPress } from "../errors.ts";
import type { Content } from "../html.ts";
import { receiptNotice } from "../pages/answers.ts";
import {
  afterPress,
  carried,
  pathAfter,
  pathOf,
  place,
  placeOf,
} from "../place.ts";
import { type SignedIn, type Site, sendPage } from "../site.ts";
import { drawDesk } from "./draw-desk.ts";
import { roundsSeen, typed } from "./typed.ts";

const MOST_SHOWN = 100;

const answer = z.object({
  action: z.enum(FINDING_ACTIONS),
  reason: typed,
  until: typed,
  option: typed,
  round: z.coerce.number().optional(),
});
const several = answer.pick({ action: true, reason: true, until: true });
const full = z.object({ item: z.string(), reason: typed });
const undoing = z.object({ receipt: z.string().max(100) });

type Request = FastifyRequest<{ Params: { id: string } }>;

/** A press gives the path to go on to. `redraw` shows a refusal, with what was typed. */
interface Press {
  act(actor: Actor): Promise<string>;
  redraw?(visit: SignedIn, news: Content): ReturnType<typeof drawDesk>;
}

export function deskRoutes(app: FastifyInstance, site: Site): void {
  const { context } = site;

  async function confirmation(
    visit: SignedIn,
    receipt: Receipt,
    desk: string,
    isOpen: boolean,
  ) {
    const [only, more] = receipt.undoings;
    const next = isOpen && !more ? only?.item : undefined;
    const canUndo = await isUndoable(context, receipt);
    return receiptNotice(
      { ...visit, carried: { desk } },
      receipt,
      canUndo,
      next,
    );
  }

  app.get("/", async (request, reply) => {
    const visit = await site.signedIn(request, reply);
    const asked = place.parse(request.query);
    const { answered, next } = afterPress.parse(request.query);
    const receipt =
      answered && (await readReceipt(context, visit.actor, answered));
    const news =
      receipt &&
      (await confirmation(
        visit,
        receipt,
        pathOf(asked).slice(2),
        Boolean(next),
      ));
    const shown = String(request.headers["x-desk-shown"] ?? "")
      .match(/\w+/g)
      ?.slice(0, MOST_SHOWN);
    return sendPage(
      reply,
      await drawDesk(context, visit, asked, { news, next, shown }),
    );
  });

  const onPress = (path: string, pressOf: (request: Request) => Press) =>
    app.post(path, async (request: Request, reply) => {
      const visit = await site.signedIn(request, reply);
      const { act, redraw } = pressOf(request);
      try {
        return site.goTo(reply, await act(visit.actor));
      } catch (error) {
        const { news, status } = refusedPress(error);
        const page =
          redraw?.(visit, news) ??
          drawDesk(context, visit, placeOf(request.body), { news });
        return sendPage(reply, await page, status);
      }
    });

  onPress("/findings/:id", ({ params: { id }, body }) => {
    const { option, ...given } = readFields(answer, body, "The form");
    const { action, reason = "", until = "" } = given;
    return {
      async act(actor) {
        const receipt = await withReceipt(context, actor, async () => {
          const pressed = option ? "choose" : action;
          const button = {
            action: pressed,
            item: id,
            option,
            round: given.round,
          } as const;
          const acted = await actOnButton(context, actor, button, {
            reason,
            until,
          });
          return [{ id, acted }];
        });
        return pathAfter(body, receipt.id);
      },
      redraw(visit, news) {
        const retry =
          reason || until ? { action, typed: { reason, until } } : undefined;
        const opened = { ...placeOf(body), open: id };
        return drawDesk(context, visit, opened, { refused: { news, retry } });
      },
    };
  });

  onPress("/findings", ({ body }) => {
    const {
      action,
      reason = "",
      until = "",
    } = readFields(several, body, "The form");
    const rounds = roundsSeen(body);
    const ids = Object.keys(rounds);
    // One form holds the fields of every action.
    const words = { resolve: { reason }, defer: { until } }[action as string];
    return {
      async act(actor) {
        if (ids.length === 0)
          throw new Refusal(
            "invalid",
            "No finding was selected, so nothing was done.",
          );
        const receipt = await withReceipt(context, actor, async () => {
          const results = await actOnMany(context, actor, {
            action,
            ids,
            rounds,
            ...words,
          });
          if (results.some(({ acted }) => acted)) return results;
          throw results[0]?.refusal;
        });
        return pathAfter(body, receipt.id);
      },
      redraw(visit, news) {
        const selection = { ids, typed: { reason, until } };
        return drawDesk(context, visit, placeOf(body), { news, selection });
      },
    };
  });

  onPress("/undo", ({ body }) => ({
    async act(actor) {
      await undoReceipt(
        context,
        actor,
        readFields(undoing, body, "The form").receipt,
      );
      const from = placeOf(body);
      const open = carried.parse(body).next ?? from.open;
      return pathOf({ ...from, open }, { pressed: "1" });
    },
  }));

  onPress("/full/pause", ({ body }) => ({
    async act(actor) {
      await pauseAgentOf(
        context,
        actor,
        readFields(full, body, "The form").item,
      );
      return pathOf(placeOf(body), { pressed: "1" });
    },
  }));

  onPress("/full/deny", ({ body }) => ({
    async act(actor) {
      const { item, reason } = readFields(full, body, "The form");
      const receipt = await withReceipt(context, actor, () =>
        actOnMany(context, actor, { action: "deny", ids: [item], reason }),
      );
      return pathAfter(body, receipt.id);
    },
  }));
}
