import { answerSpans } from "../../../src/cards/desk/row.ts";
import { decisionSpans } from "../../../src/cards/hold/status-lines.ts";
import type { Span } from "../../../src/cards/message/message.ts";
import { deskFilter } from "../../../src/desk/filter.ts";
import { type Item, isHoldId } from "../../../src/desk/item.ts";
import { isBatchId, isWaiting } from "../../../src/holds/batch.ts";
import type { Context } from "../../../src/operations/context.ts";
import { reviewBatch } from "../../../src/operations/desk/batch-review.ts";
import { isUnused } from "../../../src/operations/desk/counts.ts";
import { readDesk, readFinding } from "../../../src/operations/desk/read.ts";
import { readBatch } from "../../../src/operations/holds/batches.ts";
import { readHold } from "../../../src/operations/holds/read.ts";
import { Refusal } from "../../../src/refusal.ts";
import type { Content } from "../html.ts";
import { batchHtml } from "../pages/batch.ts";
import { type DeskView, deskPage, ROWS_ON_A_PAGE } from "../pages/desk.ts";
import { findingCard, type Retry } from "../pages/finding.ts";
import { notice } from "../pages/frame.ts";
import { type Place, pathOf, queryOf } from "../place.ts";
import type { SignedIn } from "../site.ts";
import { callCard } from "./call-card.ts";

interface Extras extends Pick<DeskView, "news" | "selection"> {
  /** The item to open if it still waits, or else the first that does. */
  next?: string;
  /** The rows that the page shows now. */
  shown?: string[];
  /** Why a press on the open item was refused, and what its form held. */
  refused?: {
    news: Content;
    reason?: string;
    retry?: Retry;
    noneTicked?: boolean;
  };
}

function unlessOutage(error: unknown): Refusal {
  if (error instanceof Refusal && error.code !== "unavailable") return error;
  throw error;
}

async function readRows(context: Context, { actor }: SignedIn, asked: Place) {
  const [issue] = deskFilter.safeParse(asked).error?.issues ?? [];
  if (issue) {
    const fault = `The filter “${issue.path.join()}” cannot be used: ${issue.message}.`;
    return { items: [], total: 0, page: 1, fault };
  }
  const read = async (page: number) => {
    const rows = await readDesk(context, actor, {
      ...asked,
      all: Boolean(asked.all),
      batches: true,
      narrowsBatches: true,
      nowFirst: true,
      limit: ROWS_ON_A_PAGE,
      offset: (page - 1) * ROWS_ON_A_PAGE,
    });
    return { ...rows, page };
  };
  const rows = await read(asked.page ?? 1);
  // Answering a page's last row must not leave a full desk looking empty.
  const last = Math.max(1, Math.ceil(rows.total / ROWS_ON_A_PAGE));
  return rows.page <= last ? rows : read(last);
}

async function cardOfItem(
  context: Context,
  visit: SignedIn,
  id: string,
  asked: Place,
  refused: Extras["refused"],
) {
  if (isHoldId(id)) return callCard(context, visit, id, refused?.reason);
  if (isBatchId(id)) {
    const review = await reviewBatch(context, visit.actor, id, asked);
    return { card: batchHtml(visit, review, refused?.noneTicked) };
  }
  const item = await readFinding(context, visit.actor, id);
  return { card: findingCard(visit, item, refused?.retry) };
}

/** Empty for an item that still waits, and has only moved to another page or into a batch. */
async function fateOf(
  context: Context,
  { actor }: SignedIn,
  id: string,
): Promise<Span[]> {
  if (isHoldId(id)) {
    const { hold } = await readHold(context, actor, id);
    return isWaiting(hold) ? [] : decisionSpans(hold);
  }
  if (isBatchId(id)) {
    const { view } = await readBatch(context, actor, id);
    return view.holds.some(isWaiting) ? [] : ["None of them waits any more"];
  }
  return answerSpans(await readFinding(context, actor, id));
}

function goneRows(
  context: Context,
  visit: SignedIn,
  shown: string[],
  items: Item[],
) {
  const gone = shown.filter((id) => !items.some((item) => item.id === id));
  return Promise.all(
    gone.map(async (id): Promise<[string, Span[]]> => {
      const fate = await fateOf(context, visit, id).catch(unlessOutage);
      return [id, fate instanceof Refusal ? ["No longer on your desk"] : fate];
    }),
  );
}

/** The row below, or after the last the row above. For one that is not listed, the first. */
function nextTo(items: Item[], id: string): string {
  const at = items.findIndex((item) => item.id === id);
  return (items[at + 1] ?? items[at - 1])?.id ?? "";
}

export async function drawDesk(
  context: Context,
  asker: SignedIn,
  asked: Place,
  { next, shown = [], refused, ...extras }: Extras = {},
) {
  const { page, ...rows } = await readRows(context, asker, asked);
  const items: Item[] = rows.items;
  const open = next
    ? (items.find(({ id }) => id === next) ?? items[0])?.id
    : asked.open;
  const place = { ...asked, page, open };
  const carried = { desk: queryOf(place) };
  const address = pathOf(place);
  const visit = { ...asker, path: "/", address, here: address, carried };

  let item: Content;
  if (open) {
    const inItem = {
      ...visit,
      carried: { ...carried, next: nextTo(items, open) },
    };
    const drawn = await cardOfItem(context, inItem, open, asked, refused).catch(
      unlessOutage,
    );
    item =
      drawn instanceof Refusal
        ? (refused?.news ?? notice("bad", drawn.message))
        : [refused?.news, drawn.card];
  }
  const gone = await goneRows(context, visit, shown, items);
  return deskPage(visit, {
    ...rows,
    ...extras,
    place,
    item,
    gone: gone.filter(([, words]) => words.length > 0),
    isUnused: items.length === 0 && (await isUnused(context)),
  });
}
