// A receipt records what one press on the web page did, and how to undo it. If one expires, its
// items can still be undone or reopened one by one.
import { randomBytes } from "node:crypto";
import { addedRuleReply, grantedReply } from "../../cards/grants.ts";
import type { Line } from "../../cards/message/message.ts";
import {
  answeredLines,
  bulkOutcomeLines,
  holdReply,
} from "../../cards/replies.ts";
import { isHoldId } from "../../desk/item.ts";
import { whyNotUndoable } from "../../findings/answers.ts";
import type { Hold } from "../../holds/hold.ts";
import { RepeatedPress } from "../../holds/votes.ts";
import { ExpiringStore } from "../../ledger/expiring.ts";
import { findings, holds } from "../../ledger/views/views.ts";
import { Refusal } from "../../refusal.ts";
import type { Actor } from "../../team/actor.ts";
import { HOUR } from "../../time/duration.ts";
import { attempt } from "../access/attempts.ts";
import { asPerson } from "../access/identify.ts";
import type { Context } from "../context.ts";
import { undoAnswer } from "../findings/answer.ts";
import { viewHold } from "../holds/read.ts";
import { actOnItem } from "./act.ts";
import { callResults, type Result } from "./act-on-many.ts";

/** Identifies the vote, denial or answer that a press made on an item. */
interface UndoTarget {
  item: string;
  round: number;
  at?: number;
  isDenial?: boolean;
}

export interface Receipt {
  id: string;
  person: string;
  lines: Line[];
  /** What its Undo button would take back. */
  undoings: UndoTarget[];
}

const receipts = new ExpiringStore<Receipt>("receipt", 2 * HOUR);

/** The person's latest vote on the call, or their denial. `at` is undefined if they have neither. */
function undoTargetOf(
  { id, round, state, votes }: Hold,
  person: string,
): UndoTarget {
  if (state.status === "denied" && state.denial.person === person)
    return { item: id, round, at: state.denial.at, isDenial: true };
  const vote = votes.find((one) => one.person === person);
  return { item: id, round, at: vote?.at };
}

function linesOf(results: Result[]): Line[] {
  if (results.some(({ id }) => id.startsWith("f_"))) {
    const answered = results.flatMap(({ acted }) =>
      acted?.type === "finding" ? acted : [],
    );
    const refusals = results.flatMap(({ refusal }) => refusal?.message ?? []);
    return answeredLines(answered, refusals);
  }
  const calls = callResults(results);
  const only = calls.length === 1 && calls[0]?.hold;
  if (!only) return bulkOutcomeLines(calls);
  const { acted } = results[0] ?? {};
  const { grant, always } = acted?.type === "call" ? acted : {};
  const more =
    (grant && grantedReply(grant)) ?? (always && addedRuleReply(always));
  return more ? [holdReply(only), more] : [holdReply(only)];
}

function undoTargetsOf(result: Result, person: string): UndoTarget[] {
  if (result.acted?.type === "finding") {
    const { id, round, decided } = result.acted.item;
    return [{ item: id, round, at: decided?.at }];
  }
  return callResults([result]).flatMap(({ hold }) =>
    hold ? undoTargetOf(hold, person) : [],
  );
}

export async function saveReceipt(
  context: Context,
  person: string,
  lines: Line[],
  results: Result[] = [],
): Promise<Receipt> {
  const receipt: Receipt = {
    id: `r_${randomBytes(8).toString("hex")}`,
    person,
    lines,
    undoings: results.flatMap((result) => undoTargetsOf(result, person)),
  };
  // The action is stored by now, so failing to save its receipt must not make it look as if it failed.
  await receipts
    .set(context.ledger.redis, `${person}:${receipt.id}`, receipt)
    .catch(() => {});
  return receipt;
}

/** Runs `act`, and saves a receipt for what it did. `more` may add lines to it. */
export async function withReceipt(
  context: Context,
  actor: Actor,
  act: () => Promise<Result[]>,
  more?: () => Promise<Line[]>,
): Promise<Receipt> {
  const { person } = await asPerson(context, actor);
  const results = await act();
  const added = (await more?.().catch(() => [])) ?? [];
  return saveReceipt(context, person, [...linesOf(results), ...added], results);
}

export async function readReceipt(context: Context, actor: Actor, id: string) {
  const { person } = await asPerson(context, actor);
  return receipts.get(context.ledger.redis, `${person}:${id}`);
}

/** False once nothing can be taken back, as when the agent has collected every approval. */
export async function isUndoable(
  context: Context,
  { person, undoings }: Receipt,
) {
  for (const { item, ...target } of undoings) {
    if (isHoldId(item)) {
      const view = await viewHold(context, item);
      if (view?.undoable || view?.hold.state.status === "pending") return true;
    } else {
      const finding = await context.ledger.get(findings, item);
      if (finding && !whyNotUndoable(finding, person, target)) return true;
    }
  }
  return false;
}

/** The round alone is not enough: it stays the same when a person votes again, or denies after voting. */
async function checkLatestVote(
  context: Context,
  person: string,
  target: UndoTarget,
) {
  const hold = await context.ledger.get(holds, target.item);
  const latest = hold && undoTargetOf(hold, person);
  if (latest?.at === undefined) return;
  if (latest.at === target.at && latest.isDenial === target.isDenial) return;
  throw new Refusal(
    "conflict",
    `You have ${latest.isDenial ? "denied" : "voted on"} this call since, and that stands. Open the call to take it back.`,
  );
}

async function undoOne(
  context: Context,
  actor: Actor,
  person: string,
  target: UndoTarget,
): Promise<void> {
  const { item, round } = target;
  const what = { action: "undo", item };
  if (!isHoldId(item))
    return attempt(context, actor, what, () =>
      undoAnswer(context, actor, item, target),
    );
  await attempt(context, actor, what, () =>
    checkLatestVote(context, person, target),
  );
  await actOnItem(context, actor, item, { action: "undo", round, own: true });
}

/** Undoes everything that it can, and then refuses if anything could not be undone. */
export async function undoReceipt(context: Context, actor: Actor, id: string) {
  const receipt = await readReceipt(context, actor, id);
  if (!receipt) {
    throw new Refusal(
      "not_found",
      "That answer is over two hours old, so nothing was undone. Open the item to take it back.",
    );
  }
  const refusals: Refusal[] = [];
  for (const target of receipt.undoings) {
    try {
      await undoOne(context, actor, receipt.person, target);
    } catch (error) {
      if (!(error instanceof Refusal) || error.code === "unavailable")
        throw error;
      if (!(error instanceof RepeatedPress)) refusals.push(error);
    }
  }
  const [first] = refusals;
  if (!first) return;
  const { length } = receipt.undoings;
  const share =
    length > 1 ? `${refusals.length} of ${length} were not undone. ` : "";
  throw new Refusal(first.code, share + first.message);
}
