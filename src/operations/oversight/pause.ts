import { z } from "zod";
import { iso } from "../../holds/answer.ts";
import { describePause, inForce, type Pause } from "../../holds/pauses.ts";
import { optional, plainName, readFields } from "../../input/fields.ts";
import type { Transaction } from "../../ledger/transaction.ts";
import { Refusal } from "../../refusal.ts";
import type { Act, Actor } from "../../team/actor.ts";
import { DAY, parseDuration, SECOND } from "../../time/duration.ts";
import { attempt } from "../access/attempts.ts";
import { asManager } from "../access/identify.ts";
import { readPauses } from "../access/in-force.ts";
import type { Context } from "../context.ts";
import { readFinding } from "../desk/read.ts";
import { clearFaultIn, raiseFaultIn } from "../findings/faults.ts";
import { tryToRefresh } from "../holds/refresh.ts";
import { checkTarget } from "./pause-target.ts";

const target = {
  agent: optional(plainName),
  connector: optional(z.string().trim().toLowerCase().min(1).max(500)).describe(
    "A connector, or one tool as connector.action.",
  ),
};

export const pauseRequest = z.strictObject({
  ...target,
  block: optional(z.boolean()).describe("Block calls, instead of asking."),
  for: optional(z.string().max(100)).describe("How long, such as 1h."),
  unseen: optional(z.boolean()).describe(
    "The names are right, although they look like misspellings of known ones.",
  ),
});

/** With no field, every pause ends. */
export const resumeRequest = z.strictObject({
  ...target,
  id: optional(z.string().max(20)).describe("One pause, as the desk names it."),
});

const DOUBLE_PRESS_MS = 10 * SECOND;

interface PauseOptions {
  /** The pause comes from a button, so a second press of the same one makes no second pause. */
  isPress?: boolean;
}

function isRepeatOf(next: Pause, earlier: Pause): boolean {
  const lengthOf = ({ by, until }: Pause) => until && until - by.at;
  return (
    next.by.at - earlier.by.at < DOUBLE_PRESS_MS &&
    next.by.person === earlier.by.person &&
    next.agent === earlier.agent &&
    next.connector === earlier.connector &&
    next.block === earlier.block &&
    lengthOf(next) === lengthOf(earlier)
  );
}

const keyOf = (pause: Pause) => `pause:${pause.number}`;

function spanOf(text: string): number {
  const span = parseDuration(text);
  if (span && span <= 365 * DAY) return span;
  throw new Refusal(
    "invalid",
    "--for must be a time such as 30m, 1h or 2d, up to a year.",
  );
}

/** A pause takes effect as soon as it is stored, without any hold being changed. */
export async function storePause(
  context: Context,
  actor: Actor,
  given: z.input<typeof pauseRequest>,
  { isPress }: PauseOptions = {},
): Promise<Pause & { warning?: string }> {
  const request = readFields(pauseRequest, given, "The pause");
  const span = request.for === undefined ? undefined : spanOf(request.for);
  const begin = async (tx: Transaction, unseen?: true) => {
    const by = await asManager(context, actor, tx);
    const pauses = await readPauses(tx);
    const { agent, connector, block = false } = request;
    const until = span && by.at + span;
    const number = pauses.made + 1;
    const pause = { number, by, agent, connector, block, until, unseen };
    const first = inForce(pauses, by.at).find((one) => isRepeatOf(pause, one));
    if (isPress && first) return first;
    tx.emit({ type: "pause.began", at: by.at, pause });
    await raiseFaultIn(context, tx, {
      key: keyOf(pause),
      title: `Paused by ${by.person}: ${describePause(pause)}`,
      detail: `It ends ${until ? `at ${iso(until)}, or ` : ""}with \`desk resume\`.`,
      kind: "safety_lock",
      pause: pause.number,
    });
    return pause;
  };
  return attempt(context, actor, { action: "pause" }, async () => {
    // Only a manager may learn which names are known.
    await asManager(context, actor);
    const warning = await checkTarget(context, request);
    const unseen = warning ? true : undefined;
    const begun = await context.ledger.transact((tx) => begin(tx, unseen));
    return { ...begun, warning };
  });
}

/** Stores a pause and refreshes the open holds, so that the cards of voided approvals change at once. Only the service may do that. */
export async function pause(
  context: Context,
  actor: Actor,
  given: z.input<typeof pauseRequest>,
  options?: PauseOptions,
) {
  const begun = await storePause(context, actor, given, options);
  await tryToRefresh(context);
  return begun;
}

/** The Pause button of a desk item about an agent with too many open holds. If the agent is already paused, that pause is returned. */
export async function pauseAgentOf(context: Context, actor: Actor, id: string) {
  const { agent } = await readFinding(context, actor, id);
  if (!agent)
    throw new Refusal("invalid", "That item names no agent to pause.");
  const existing = await context.ledger.transact(async (tx) =>
    inForce(await readPauses(tx), context.now()).find(
      (one) => one.agent === agent && !one.connector && !one.until,
    ),
  );
  return existing ?? pause(context, actor, { agent }, { isPress: true });
}

async function endPauses(
  context: Context,
  tx: Transaction,
  pauses: Pause[],
  by?: Act,
) {
  for (const pause of pauses) {
    const { number, agent } = pause;
    tx.emit({ type: "pause.ended", at: context.now(), number, agent, by });
    await clearFaultIn(context, tx, keyOf(pause));
  }
}

const UNSETTLED =
  "The ledger's history went back, so calls that the policy allows still need approval. A manager ends that with `desk ledger settle`.";

/** Returns the pauses that it ended, those still in force, and a warning if a loss of history still holds calls. */
export function resume(
  context: Context,
  actor: Actor,
  given: z.input<typeof resumeRequest> = {},
): Promise<{ ended: Pause[]; left: Pause[]; warning?: string }> {
  const { id, agent, connector } = readFields(
    resumeRequest,
    given,
    "The request",
  );
  const isMeant = (pause: Pause) =>
    (!id || id === String(pause.number)) &&
    (!agent || agent === pause.agent) &&
    (!connector || connector === pause.connector);
  return attempt(context, actor, { action: "resume" }, () =>
    context.ledger.transact(async (tx) => {
      const by = await asManager(context, actor, tx);
      const stored = await readPauses(tx);
      const pauses = inForce(stored, by.at);
      const ended = pauses.filter(isMeant);
      await endPauses(context, tx, ended, by);
      const left = pauses.filter((pause) => !isMeant(pause));
      const isUnsettled = stored.rewind && !stored.rewind.isSettled;
      return { ended, left, warning: isUnsettled ? UNSETTLED : undefined };
    }),
  );
}

export function endTimedPauses(context: Context): Promise<void> {
  return context.ledger.transactInBackground(async (tx) => {
    const { recent } = await readPauses(tx);
    const over = recent.filter(
      ({ endedAt, until = Infinity }) => !endedAt && until <= context.now(),
    );
    await endPauses(context, tx, over);
  });
}
