// A receipt is what one press did, with how to take it back. It is a plain key that expires: an item
// can still be undone or reopened without it.
import { randomBytes } from "node:crypto";
import type { Line } from "../../cards/message/message.ts";
import {
  answeredLines,
  bulkOutcomeLines,
  holdReply,
} from "../../cards/replies.ts";
import { isHoldId } from "../../desk/item.ts";
import { barToUndo } from "../../findings/answers.ts";
import type { Hold } from "../../holds/hold.ts";
import { RepeatedPress } from "../../holds/votes.ts";
import { orUnavailable } from "../../ledger/redis/connection.ts";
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

const RECEIPT_LIFE = 2 * HOUR;

/** Names the one vote, denial or answer that a press made on an item. */
interface Undoing {
  item: string;
  round: number;
  at?: number;
  isDenial?: boolean;
}

export interface Receipt {
  id: string;
  person: string;
  lines: Line[];
  undoings: Undoing[];
}

const keyOf = (person: string, id: string) => `desk:receipt:${person}:${id}`;

/** The person's latest part in the call. It has no time if they have none. */
function undoingOf({ id, round, state, votes }: Hold, person: string): Undoing {
  if (state.status === "denied" && state.denial.person === person)
    return { item: id, round, at: state.denial.at, isDenial: true };
  const vote = votes.find((one) => one.person === person);
  return { item: id, round, at: vote?.at };
}

/** Carries out `act`, and keeps what it did. */
export async function withReceipt(
  context: Context,
  actor: Actor,
  act: () => Promise<Result[]>,
): Promise<Receipt> {
  const { person } = await asPerson(context, actor);
  const results = await act();

  const calls = callResults(results.filter(({ id }) => !id.startsWith("f_")));
  const decided = calls.flatMap(({ hold }) => hold ?? []);
  const answered = results.flatMap(({ acted }) =>
    acted?.type === "finding" ? acted : [],
  );
  const items = answered.map(({ item }) => item);
  const refusals = results.flatMap(({ refusal }) => refusal?.message ?? []);
  const only = calls.length === 1 && decided[0];
  const ofCalls = only ? [holdReply(only)] : bulkOutcomeLines(calls);
  const receipt: Receipt = {
    id: `r_${randomBytes(8).toString("hex")}`,
    person,
    lines:
      calls.length < results.length
        ? answeredLines(answered, refusals)
        : ofCalls,
    undoings: [
      ...decided.map((hold) => undoingOf(hold, person)),
      ...items.map(({ id, round, decided }) => ({
        item: id,
        round,
        at: decided?.at,
      })),
    ],
  };
  // The answer is stored, and must not look as if it had failed.
  await context.ledger.redis
    .set(keyOf(person, receipt.id), JSON.stringify(receipt), "PX", RECEIPT_LIFE)
    .catch(() => {});
  return receipt;
}

export async function readReceipt(context: Context, actor: Actor, id: string) {
  const { person } = await asPerson(context, actor);
  const json = await orUnavailable(context.ledger.redis.get(keyOf(person, id)));
  return json ? (JSON.parse(json) as Receipt) : undefined;
}

/** False once, say, the agent has collected every approval or taken every answer. */
export async function isUndoable(
  context: Context,
  { person, undoings }: Receipt,
) {
  for (const { item, ...named } of undoings) {
    if (isHoldId(item)) {
      const view = await viewHold(context, item);
      if (view?.undoable || view?.hold.state.status === "pending") return true;
    } else {
      const finding = await context.ledger.get(findings, item);
      if (finding && !barToUndo(finding, person, named)) return true;
    }
  }
  return false;
}

/** A call keeps its round when a person takes back a vote and votes again, or denies it after voting. */
async function checkLatestVote(
  context: Context,
  person: string,
  named: Undoing,
) {
  const hold = await context.ledger.get(holds, named.item);
  const latest = hold && undoingOf(hold, person);
  if (latest?.at === undefined) return;
  if (latest.at === named.at && latest.isDenial === named.isDenial) return;
  throw new Refusal(
    "conflict",
    `You have ${latest.isDenial ? "denied" : "voted on"} this call since, and that stands. Open the call to take it back.`,
  );
}

async function undoOne(
  context: Context,
  actor: Actor,
  person: string,
  named: Undoing,
): Promise<void> {
  const { item, round } = named;
  const what = { action: "undo", item };
  if (!isHoldId(item))
    return attempt(context, actor, what, () =>
      undoAnswer(context, actor, item, named),
    );
  await attempt(context, actor, what, () =>
    checkLatestVote(context, person, named),
  );
  await actOnItem(context, actor, item, { action: "undo", round, own: true });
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
  for (const undoing of receipt.undoings) {
    try {
      await undoOne(context, actor, receipt.person, undoing);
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
