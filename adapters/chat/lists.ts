// The lists that /desk shows, and presses on their findings and grants.
import {
  deskMessage,
  deskTitle,
  foundMessage,
  ROWS_ON_A_PAGE,
  refusedRow,
} from "../../src/cards/desk/list.ts";
import { questionCard } from "../../src/cards/desk/question.ts";
import { grantsMessage, revokedReply } from "../../src/cards/grants.ts";
import type { Button, View } from "../../src/cards/message/button.ts";
import { type FormValues, formOf } from "../../src/cards/message/form.ts";
import {
  buttonRow,
  type Line,
  type Message,
} from "../../src/cards/message/message.ts";
import {
  findingReply,
  refusalReply,
  resumedReply,
} from "../../src/cards/replies.ts";
import { actOnButton } from "../../src/operations/desk/press.ts";
import {
  findCalls,
  readDesk,
  readFinding,
} from "../../src/operations/desk/read.ts";
import {
  readSearch,
  saveSearch,
} from "../../src/operations/desk/saved-search.ts";
import {
  listGrants,
  revokeGrant,
} from "../../src/operations/oversight/grants.ts";
import { resume } from "../../src/operations/oversight/pause.ts";
import { Refusal } from "../../src/refusal.ts";
import {
  type ChatRequest,
  inPlace,
  newMessage,
  type Reply,
} from "./replies.ts";

export const FIRST_PAGE: View = { name: "desk", page: 0 };

async function readPage({ context, actor }: ChatRequest, view: View) {
  const all = view.name === "all";
  const page = await readDesk(context, actor, {
    all,
    batches: true,
    nowFirst: true,
    limit: ROWS_ON_A_PAGE,
    offset: view.page * ROWS_ON_A_PAGE,
  });
  return { ...page, view, title: deskTitle(page.total, all) };
}

/** Without a `view`, this is a new search, and it is saved if it has more pages. */
export async function foundPage(
  { context, actor, fullness }: ChatRequest,
  q: string,
  view: View = { name: "found", page: 0 },
): Promise<Message> {
  const offset = view.page * ROWS_ON_A_PAGE;
  const found = await findCalls(context, actor, {
    q,
    limit: ROWS_ON_A_PAGE,
    offset,
  });
  const hasPages = found.total > ROWS_ON_A_PAGE;
  const search =
    view.search ?? (hasPages ? await saveSearch(context, q) : undefined);
  return foundMessage({ ...found, view: { ...view, search } }, q, fullness);
}

/** A page of the desk, of the grants or of a search. `feedback` says what the last press did. */
export async function listPage(
  request: ChatRequest,
  view: View,
  feedback?: Line,
): Promise<Message> {
  const { context, actor, fullness } = request;
  if (view.search)
    return foundPage(request, await readSearch(context, view.search), view);
  if (view.name === "grants") {
    const grants = await listGrants(context, actor);
    return grantsMessage(grants, view.page, fullness, feedback);
  }
  const listing = await readPage(request, view);
  const last = Math.max(Math.ceil(listing.total / ROWS_ON_A_PAGE) - 1, 0);
  if (view.page > last)
    return listPage(request, { ...view, page: last }, feedback);
  return deskMessage({ ...listing, feedback }, fullness);
}

/** The reply is not the list, in which the next grant's Revoke would move under the finger. */
export async function revoke(
  { context, actor }: ChatRequest,
  { item, view }: Button,
): Promise<Reply> {
  const feedback = revokedReply(await revokeGrant(context, actor, item));
  const back: Button = { action: "next", label: "Grants", item: "", view };
  return inPlace([feedback, ...buttonRow([back])]);
}

/** The page as it is before a one-tap press, so that it can be redrawn with no row moving under the finger. */
async function pageBefore(request: ChatRequest, button: Button, view: View) {
  if (formOf(button)) return undefined;
  // Someone who may not read the desk is refused by the action itself, which records the attempt.
  const listing = await readPage(request, view).catch(() => undefined);
  const row = listing?.items.find(
    (one) =>
      one.id === button.item || ("pause" in one && one.pause === button.item),
  );
  return listing && row && { listing, row };
}

async function answer(
  { context, actor }: ChatRequest,
  button: Button,
  values: FormValues,
) {
  if (button.action === "resume")
    return resumedReply(await resume(context, actor, { id: button.item }));
  const acted = await actOnButton(context, actor, button, values);
  if (acted.type !== "finding") return undefined;
  return findingReply(acted.item, acted.warning);
}

export async function pressOnFinding(
  request: ChatRequest,
  button: Button,
  values: FormValues,
): Promise<Reply | undefined> {
  const { context, actor, fullness } = request;
  const { action, item, view } = button;
  if (action === "open") {
    const question = await readFinding(context, actor, item);
    const shown = { item: question, people: [], view: FIRST_PAGE };
    return newMessage(questionCard(shown, fullness));
  }
  // With no view, the press was on a question's own card, which shows the answer to everyone.
  if (!view) {
    await answer(request, button, values);
    return undefined;
  }

  const before = await pageBefore(request, button, view);
  let feedback: Line | undefined;
  try {
    feedback = await answer(request, button, values);
  } catch (error) {
    if (!(error instanceof Refusal && error.code === "conflict")) throw error;
    // The list is out of date, and its buttons would only be refused again, so it is replaced.
    const refusal = refusalReply(error.message);
    if (formOf(button)) return inPlace(await listPage(request, view, refusal));
    return inPlace(refusedRow(before?.row, view, refusal));
  }
  if (before && feedback) {
    const { total, title } = await readPage(request, view);
    const answered = { id: before.row.id, feedback };
    const listing = { ...before.listing, title, answered };
    if (total > 0) return inPlace(deskMessage(listing, fullness));
  }
  return inPlace(await listPage(request, view, feedback));
}
