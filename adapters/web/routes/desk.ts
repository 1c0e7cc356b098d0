// Reads what the desk page and an item's own page show.
import { allowedCallCard } from "../../../src/cards/allowed-call.ts";
import { batchCard } from "../../../src/cards/batch/card.ts";
import { answerSpans } from "../../../src/cards/desk/row.ts";
import { cardOf } from "../../../src/cards/hold/card.ts";
import { decisionSpans } from "../../../src/cards/hold/status-lines.ts";
import type { ButtonAction } from "../../../src/cards/message/button.ts";
import type { FormValues } from "../../../src/cards/message/form.ts";
import { deskFilter } from "../../../src/desk/filter.ts";
import { type DeskPage, isHoldId, isPastCall } from "../../../src/desk/item.ts";
import { isBatchId, isWaiting } from "../../../src/holds/batch.ts";
import { reviewBatch } from "../../../src/operations/desk/batch-review.ts";
import { isUnused } from "../../../src/operations/desk/counts.ts";
import { readDesk, readFinding } from "../../../src/operations/desk/read.ts";
import {
  isUndoable,
  readReceipt,
} from "../../../src/operations/desk/receipt.ts";
import { batchIdOf, readBatch } from "../../../src/operations/holds/batches.ts";
import {
  readAllowedCall,
  readHold,
} from "../../../src/operations/holds/read.ts";
import type { Content } from "../html.ts";
import { batchHtml } from "../pages/batch.ts";
import { type DeskView, deskPage, ROWS_ON_A_PAGE } from "../pages/desk.ts";
import { notice } from "../pages/elements.ts";
import { findingCard } from "../pages/finding.ts";
import { itemPage } from "../pages/frame.ts";
import { articleHtml, holdHtml, liveCard } from "../pages/hold.ts";
import { receiptNotice } from "../pages/receipt.ts";
import {
  afterAnswer,
  type DeskParams,
  deskParams,
  deskPath,
  deskQuery,
} from "../paths.ts";
import type { SignedIn } from "../site.ts";
import { asRefusal, type PageRequest, type Router } from "./router.ts";

const MOST_SHOWN_ROWS = 100;

/** A refused press on an item: the notice that says why, and what its form held. */
export interface RefusedPress {
  notice: Content;
  action?: ButtonAction;
  values?: FormValues;
}

async function drawItem(
  visit: SignedIn,
  id: string,
  params: DeskParams,
  refused?: RefusedPress,
): Promise<{ title: string; card: Content }> {
  const { context, actor } = visit;
  if (isBatchId(id)) {
    const review = await reviewBatch(context, actor, id, {
      ...params,
      byPrefix: true,
    });
    const card = batchHtml(visit, review, refused !== undefined);
    return { title: batchCard(review.batch).notification, card };
  }
  if (id.startsWith("f_")) {
    const item = await readFinding(context, actor, id);
    return { title: "Finding", card: findingCard(visit, item, refused) };
  }
  const allowed = await readAllowedCall(context, actor, id);
  if (allowed) {
    const card = allowedCallCard(allowed.call, allowed.args, allowed.links);
    return {
      title: card.notification,
      card: liveCard(articleHtml(visit, card), undefined),
    };
  }
  const view = await readHold(context, actor, id);
  const team = view.team ?? context.config.team;
  const card = cardOf(view, visit.now);
  return {
    title: card.notification,
    card: holdHtml(visit, { ...view, team }, card, refused?.values?.reason),
  };
}

/** An item on a page of its own. */
export async function drawItemPage(visit: PageRequest, refused?: RefusedPress) {
  const params = deskParams.parse(visit.query);
  const { title, card } = await drawItem(visit, visit.id, params, refused);
  const batch = isHoldId(visit.id)
    ? await batchIdOf(visit.context, visit.id)
    : undefined;
  return itemPage(visit, title, [refused?.notice, card], batch);
}

async function readRows(
  visit: SignedIn,
  params: DeskParams,
): Promise<DeskPage & { page: number; filterError?: string }> {
  const [issue] = deskFilter.safeParse(params).error?.issues ?? [];
  if (issue) {
    const filterError = `The filter “${issue.path.join()}” cannot be used: ${issue.message}.`;
    return { items: [], total: 0, page: 1, filterError };
  }
  const { page = 1 } = params;
  const rows = await readDesk(visit.context, visit.actor, {
    ...params,
    all: Boolean(params.all),
    past: Boolean(params.q),
    byPrefix: true,
    batches: true,
    narrowsBatches: true,
    nowFirst: true,
    limit: ROWS_ON_A_PAGE,
    offset: (page - 1) * ROWS_ON_A_PAGE,
  });
  // After the last row of the last page is answered, show the page before it.
  const last = Math.max(1, Math.ceil(rows.total / ROWS_ON_A_PAGE));
  if (page > last) return readRows(visit, { ...params, page: last });
  return { ...rows, page };
}

/** Empty for an item that still waits, and has only moved to another page or into a batch. */
async function statusOfGone({ context, actor }: SignedIn, id: string) {
  try {
    if (isHoldId(id)) {
      const { hold } = await readHold(context, actor, id);
      return isWaiting(hold) ? [] : decisionSpans(hold);
    }
    if (!isBatchId(id))
      return answerSpans(await readFinding(context, actor, id));
    const { view } = await readBatch(context, actor, id);
    return view.holds.some(isWaiting) ? [] : ["None of them waits any more"];
  } catch (error) {
    asRefusal(error);
    return ["No longer on your desk"];
  }
}

interface DeskExtras extends Pick<DeskView, "feedback" | "selection"> {
  /** The item to open. If it no longer waits, the first row is opened. */
  next?: string;
  /** The ids of the rows that are on the screen now. */
  shown?: string[];
  refused?: RefusedPress;
}

export async function drawDesk(
  signedIn: SignedIn,
  asked: DeskParams,
  { next, shown = [], refused, ...extras }: DeskExtras,
) {
  const { page, ...rows } = await readRows(signedIn, asked);
  const ids = rows.items.map(({ id }) => id);
  const waiting = rows.items
    .filter((item) => !isPastCall(item))
    .map(({ id }) => id);
  const open = next
    ? (waiting.find((id) => id === next) ?? waiting[0])
    : asked.open;
  const params = { ...asked, page, open };
  const address = deskPath(params);
  const returnFields = { desk: deskQuery(params) };
  const visit = {
    ...signedIn,
    path: "/",
    address,
    here: address,
    returnFields,
  };

  async function drawOpenItem(id: string): Promise<Content> {
    // After an answer, the row below opens, or the row above if this was the last.
    const index = waiting.indexOf(id);
    const next = waiting[index + 1] ?? waiting[index - 1] ?? "";
    const inItem = { ...visit, returnFields: { ...returnFields, next } };
    try {
      const { card } = await drawItem(inItem, id, asked, refused);
      return [refused?.notice, card];
    } catch (error) {
      const { message } = asRefusal(error);
      return refused?.notice ?? notice("bad", message);
    }
  }

  const gone = await Promise.all(
    shown
      .filter((id) => !ids.includes(id))
      .map(async (id) => ({ id, status: await statusOfGone(visit, id) })),
  );
  return deskPage(visit, {
    ...rows,
    ...extras,
    params,
    openItem: open && (await drawOpenItem(open)),
    gone: gone.filter(({ status }) => status.length > 0),
    isUnused: ids.length === 0 && (await isUnused(visit.context)),
  });
}

/** What the last press did, if the address names its receipt. */
async function drawReceipt(visit: PageRequest, params: DeskParams) {
  const { context, actor, query } = visit;
  const { answered, next } = afterAnswer.parse(query);
  const receipt = answered && (await readReceipt(context, actor, answered));
  if (!receipt) return undefined;
  const [first, second] = receipt.undoings;
  const onDesk = { ...visit, returnFields: { desk: deskQuery(params) } };
  return receiptNotice(onDesk, {
    receipt,
    canUndo: await isUndoable(context, receipt),
    // Undo goes back to the item, if the answer moved on from a single open one.
    next: next && !second ? first?.item : undefined,
  });
}

export function deskRoutes(router: Router): void {
  router.page("/", async (visit) => {
    const params = deskParams.parse(visit.query);
    const { next } = afterAnswer.parse(visit.query);
    const feedback = await drawReceipt(visit, params);
    const shown = String(visit.headers["x-desk-shown"] ?? "")
      .match(/\w+/g)
      ?.slice(0, MOST_SHOWN_ROWS);
    return drawDesk(visit, params, { feedback, next, shown });
  });
  router.page("/calls/:id", drawItemPage);
  router.page("/batches/:id", drawItemPage);
}
