import type { FastifyInstance, FastifyRequest } from "fastify";
import { z } from "zod";
import { FINDING_ACTIONS } from "../../../src/findings/finding.ts";
import { readFields } from "../../../src/input/fields.ts";
import type { Context } from "../../../src/operations/context.ts";
import { actOnItem } from "../../../src/operations/desk/act.ts";
import { actOnMany } from "../../../src/operations/desk/act-on-many.ts";
import { optionWithKey } from "../../../src/operations/desk/options.ts";
import { readDesk, readFinding } from "../../../src/operations/desk/read.ts";
import { pauseAgentOf } from "../../../src/operations/oversight/pause-agent.ts";
import { Refusal } from "../../../src/refusal.ts";
import type { Actor } from "../../../src/team/actor.ts";
import type { Content } from "../html.ts";
import {
  answeredNotice,
  deskPage,
  pathOf,
  ROWS_ON_A_PAGE,
} from "../pages/desk.ts";
import type { Place } from "../pages/row.ts";
import { type SignedIn, type Site, sendPage } from "../site.ts";
import { refusedPress } from "../trouble.ts";
import { typed } from "./typed.ts";

/** A mistyped address shows the first page rather than an error. */
const place = z.object({
  all: z.literal("1").optional().catch(undefined),
  page: z.coerce.number().int().min(1).max(10_000).catch(1),
});
const query = place.extend({
  answered: z.string().optional().catch(undefined),
});

const answer = z.object({
  action: z.enum(FINDING_ACTIONS),
  reason: typed,
  until: typed,
  option: typed,
  round: z.coerce.number().optional(),
});
const full = z.object({ item: z.string(), reason: typed });

async function draw(
  context: Context,
  visit: SignedIn,
  asked: Place,
  news?: Content,
) {
  const read = (page: number) =>
    readDesk(context, visit.actor, {
      all: Boolean(asked.all),
      batches: true,
      limit: ROWS_ON_A_PAGE,
      offset: (page - 1) * ROWS_ON_A_PAGE,
    });
  const { all, page = 1 } = asked;
  const rows = await read(page);
  // Answering a page's last row must not leave a full desk looking empty.
  const last = Math.max(1, Math.ceil(rows.total / ROWS_ON_A_PAGE));
  if (page <= last) return deskPage(visit, rows, { all, page }, news);
  return deskPage(visit, await read(last), { all, page: last }, news);
}

type Press = (
  actor: Actor,
  request: FastifyRequest<{ Params: { id: string } }>,
) => Promise<unknown>;

export function deskRoutes(app: FastifyInstance, site: Site): void {
  const { context } = site;

  app.get("/", async (request, reply) => {
    const visit = await site.signedIn(request, reply);
    const { answered, ...asked } = query.parse(request.query);
    // The notice is drawn from the finding as it is, so no link can make it claim anything.
    const item =
      answered &&
      (await readFinding(context, visit.actor, answered).catch(
        () => undefined,
      ));
    const news = item && answeredNotice(visit, item, asked);
    return sendPage(reply, await draw(context, visit, asked, news));
  });

  const onPress = (path: string, press: Press) =>
    app.post<{ Params: { id: string } }>(path, async (request, reply) => {
      const visit = await site.signedIn(request, reply);
      const from = readFields(place, request.body, "The form");
      try {
        await press(visit.actor, request);
      } catch (error) {
        const { news, status } = refusedPress(error);
        return sendPage(reply, await draw(context, visit, from, news), status);
      }
      // With no finding to name, it still marks the page as the answer to a press.
      return site.goTo(reply, pathOf(from, request.params.id ?? "none"));
    });

  onPress("/findings/:id", async (actor, { params: { id }, body }) => {
    const { option, ...given } = readFields(answer, body, "The form");
    const choice = await optionWithKey(context, actor, id, option);
    return actOnItem(context, actor, id, { ...given, choice });
  });
  onPress("/full/pause", (actor, { body }) =>
    pauseAgentOf(context, actor, readFields(full, body, "The form").item),
  );
  onPress("/full/deny", async (actor, { body }) => {
    const { item, reason } = readFields(full, body, "The form");
    const given = { action: "deny", ids: [item], reason };
    const results = await actOnMany(context, actor, given);
    const refusals = results.flatMap(({ refusal }) => refusal ?? []);
    const [first] = refusals;
    if (!first) return;
    const left = `${refusals.length} of ${results.length} were not denied.`;
    throw new Refusal(first.code, `${left} ${first.message}`);
  });
}
