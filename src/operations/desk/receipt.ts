// A receipt is what one press did, with how to take it back. It is a plain key that expires: an item
// can still be undone or reopened without it.
import { randomBytes } from "node:crypto";
import { outcomeOfMany } from "../../cards/batch.ts";
import type { Line } from "../../cards/message.ts";
import { answeredLines, decidedLine } from "../../cards/receipt.ts";
import { isHoldId } from "../../desk/item.ts";
import type { FindingAnswer } from "../../findings/finding.ts";
import { Repeat } from "../../holds/votes.ts";
import { reaching } from "../../ledger/connection.ts";
import { findings } from "../../ledger/views.ts";
import { Refusal } from "../../refusal.ts";
import type { Actor } from "../../team/actor.ts";
import { HOUR } from "../../time/duration.ts";
import { asPerson } from "../access/identify.ts";
import type { Context } from "../context.ts";
import { viewHold } from "../holds/read.ts";
import { actOnItem, type ItemAction } from "./act.ts";
import { callResults, type Result } from "./act-on-many.ts";

const RECEIPT_LIFE = 2 * HOUR;

export interface Receipt {
  id: string;
  person: string;
  lines: Line[];
  undoings: { item: string; action: ItemAction }[];
}

const keyOf = (id: string) => `desk:receipt:${id}`;

/** The action that brings back a finding's earlier answer. */
function restoring(
  before: FindingAnswer | undefined,
  pressed: string,
  now: number,
): ItemAction {
  const hasEnded = (before?.until ?? Infinity) <= now;
  // The second half of a double click finds the first half's answer.
  const isRepeat = before?.action === pressed && now - before.by.at < 2000;
  if (!before || hasEnded || isRepeat) return { action: "reopen" };
  const { action, note: reason, choice, until } = before;
  const end = until === undefined ? undefined : new Date(until).toISOString();
  return { action, reason, choice, until: end };
}

/** Carries out `act`, which does `pressed` to calls or to the findings with these ids. */
export async function withReceipt(
  context: Context,
  actor: Actor,
  { ids, pressed }: { ids: string[]; pressed: string },
  act: () => Promise<Result[]>,
): Promise<Receipt> {
  const { person, at } = await asPerson(context, actor);
  const earlier = await context.ledger.getMany(findings, ids);
  const before = new Map(earlier.map(({ id, answer }) => [id, answer]));
  const results = await act();

  const calls = callResults(results.filter(({ id }) => isHoldId(id)));
  const decided = calls.flatMap(({ hold }) => hold ?? []);
  const items = results.flatMap(({ acted }) =>
    acted?.type === "finding" ? acted.item : [],
  );
  const refusals = results.flatMap(({ refusal }) => refusal?.message ?? []);
  const only = calls.length === 1 && decided[0];
  const ofCalls = only ? [decidedLine(only)] : outcomeOfMany(calls);
  const receipt: Receipt = {
    id: `r_${randomBytes(8).toString("hex")}`,
    person,
    lines:
      calls.length < results.length ? answeredLines(items, refusals) : ofCalls,
    undoings: [
      ...decided.map(({ id, round }) => ({
        item: id,
        action: { action: "undo", round },
      })),
      ...items.map(({ id, round }) => ({
        item: id,
        action: { ...restoring(before.get(id), pressed, at), round },
      })),
    ],
  };
  // The answer is stored, and must not look as if it had failed.
  await context.ledger.redis
    .set(keyOf(receipt.id), JSON.stringify(receipt), "PX", RECEIPT_LIFE)
    .catch(() => {});
  return receipt;
}

export async function readReceipt(context: Context, actor: Actor, id: string) {
  const { person } = await asPerson(context, actor);
  const json = await reaching(context.ledger.redis.get(keyOf(id)));
  const receipt: Receipt | undefined = json ? JSON.parse(json) : undefined;
  return receipt?.person === person ? receipt : undefined;
}

/** False once, say, the agent has collected every approval. */
export async function isUndoable(context: Context, { undoings }: Receipt) {
  for (const { item } of undoings) {
    if (!isHoldId(item)) return true;
    const view = await viewHold(context, item);
    if (view?.undoable || view?.hold.state.status === "pending") return true;
  }
  return false;
}

/** Takes back all that it can, and then refuses if any is left. */
export async function undoReceipt(context: Context, actor: Actor, id: string) {
  const receipt = await readReceipt(context, actor, id);
  if (!receipt) {
    throw new Refusal(
      "not_found",
      "That answer is over two hours old, so nothing was undone. Open the item to take it back.",
    );
  }
  const refusals: Refusal[] = [];
  for (const { item, action } of receipt.undoings) {
    try {
      await actOnItem(context, actor, item, { ...action, own: isHoldId(item) });
    } catch (error) {
      if (!(error instanceof Refusal) || error.code === "unavailable")
        throw error;
      if (!(error instanceof Repeat)) refusals.push(error);
    }
  }
  const [first] = refusals;
  if (!first) return;
  const { length } = receipt.undoings;
  const share =
    length > 1 ? `${refusals.length} of ${length} were not undone. ` : "";
  throw new Refusal(first.code, share + first.message);
}
