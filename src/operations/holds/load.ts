// Reads everything that `decide` needs for one request. Reads that start together share one round
// trip to Redis, and a record is read only if the policy's verdict could make it matter. A plainly
// allowed call, which is most calls, needs only the first round. `State` describes each thing that is read.

import { scopeOf } from "../../calls/scope.ts";
import {
  newRulingOf,
  runtimeOf,
  verdictWithLimits,
} from "../../gate/refresh.ts";
import { grantsBehind } from "../../gate/repeat.ts";
import type { IncomingCall, State } from "../../gate/state.ts";
import { judge } from "../../gate/verdict/judge.ts";
import type { Charge } from "../../grants/limit-usage.ts";
import { chargesOf } from "../../grants/limits.ts";
import { asOf } from "../../holds/deadlines.ts";
import { type Hold, isOpen, REPEAT_WINDOW_MS } from "../../holds/hold.ts";
import { activePause, type Pauses } from "../../holds/pauses.ts";
import type { Rejection } from "../../holds/rejection.ts";
import { missedRewind } from "../../holds/rewind.ts";
import { type Transaction, UNREADABLE } from "../../ledger/transaction.ts";
import { grantKinds, limitUsages } from "../../ledger/views/grants.ts";
import { ifReadable } from "../../ledger/views/table.ts";
import {
  allowedCallKeys,
  allowedCalls,
  handovers,
  holds,
  repeatableCalls,
  scopes,
  twins,
  uses,
} from "../../ledger/views/views.ts";
import { readGrants } from "../access/in-force.ts";
import type { Context } from "../context.ts";
import { readRejectedCalls, readRejections } from "./rejections.ts";
import { HoldWriter } from "./writer.ts";

const MAX_TWINS = 10;

/** Also returns a writer for the request's hold, if it has one. */
export async function loadState(
  context: Context,
  tx: Transaction,
  request: IncomingCall,
  pauses: Pauses,
): Promise<{ state: State; writer?: HoldWriter }> {
  const { call, scope, digest, key } = request;
  const { policy } = context.config;
  const pause = activePause(pauses, call, context.now());
  const queue = runtimeOf(request, pause);
  const verdict = judge(call, { policy, pause, queue });
  // `limited` is the call's allow rule if that has limits, and `offer` is the grant that could cover it.
  const { limited, offer } = verdict;
  const charges = limited ? chargesOf(policy, limited, call) : [];
  const isBlocked = verdict.verdict === "block";
  const isPlainAllow =
    verdict.verdict === "allow" && !limited && !request.queue;
  const mayOpenHold = !request.holdId && !isPlainAllow && !isBlocked;
  // If the agent never received its yes, it retries with the same key, perhaps after a newer hold was opened.
  const mayHaveUsedHold = key && !request.holdId && !isPlainAllow;
  // An MCP proxy behind a hook may reuse the hook's yes (see `Handover`), unless a block has ended it.
  const mayHaveHandover = isBlocked ? request.handsOver : request.takesOver;
  // If the policy allows the call, few rejections can stop it: one of this same call, or one of a
  // call that the policy also allowed, of which this may be a copy.
  const mayApply = (one: Rejection) =>
    mayOpenHold || (!isBlocked && (one.wasAllowed || one.digest === digest));

  // First round: the ids of the records that concern this call.
  const [holdId, rejections, usedId, handover, grantIds = [], usages, twins] =
    await Promise.all([
      request.holdId ?? tx.getOrUnreadable(scopes, scope),
      readRejections(context, tx, request.maskedNames),
      mayHaveUsedHold ? tx.get(uses, key) : undefined,
      mayHaveHandover && !isPlainAllow ? tx.get(handovers, digest) : undefined,
      offer && tx.get(grantKinds, offer.kind),
      readUsage(tx, charges),
      mayOpenHold ? readTwins(context, request, pauses) : [],
    ]);

  // Second round: those records. They are read after the limits' usage, so that a retry which sees
  // its own charge also sees the yes that it was charged for.
  const [found, used, retried, repeatable, rejectedCalls] = await Promise.all([
    typeof holdId === "string" ? tx.getOrUnreadable(holds, holdId) : undefined,
    readRecords(tx, [usedId, handover?.id]),
    key && (isBlocked || limited || offer) ? readAllowedWithKey(tx, key) : [],
    isBlocked ? readRepeatable(context, tx, scope) : [],
    readRejectedCalls(context, rejections.filter(mayApply)),
  ]);
  const hold = found === UNREADABLE ? undefined : found;
  const records = [hold ?? [], used, retried, repeatable].flat();
  const earlier = [...new Map(records.map((one) => [one.id, one])).values()];

  // Third round: the grants and tokens that those records depend on.
  const ids = new Set([...grantIds, ...earlier.flatMap(grantsBehind)]);
  const [grants, writer] = await Promise.all([
    readGrants(context, tx, [...ids]),
    hold && HoldWriter.load(context, tx, hold.id),
  ]);

  const state: State = {
    request,
    policy,
    pauses,
    verdict,
    hold,
    twins,
    earlier,
    handover,
    charges,
    usages,
    grants,
    rejections,
    rejectedCalls,
    isHistoryUnreadable: holdId === UNREADABLE || found === UNREADABLE,
  };
  // Votes by members of a chat group are recounted under the rule that now applies.
  if (writer && !isBlocked) {
    const counted = verdictWithLimits(state, context.now());
    await writer.lookUpMembers(newRulingOf(counted));
  }
  state.snapshot = writer?.snapshot;
  return { state, writer };
}

async function readUsage(tx: Transaction, charges: Charge[]) {
  const entries = charges.map(
    async ({ tally: id }) => [id, await tx.get(limitUsages, id)] as const,
  );
  return new Map(await Promise.all(entries));
}

/**
 * Twins are holds of the same call that came another way, such as over the queue. They are read
 * outside the transaction: a twin's run only adds a warning to the card, and its rejection changes
 * the list of rejections, which is guarded.
 */
async function readTwins(
  { ledger, now }: Context,
  request: IncomingCall,
  { rewind }: Pauses,
) {
  const ids = await Promise.all([
    ledger.get(twins, request.digest),
    request.queue && ledger.get(scopes, scopeOf(request.call)),
  ]);
  const known = ids.filter((id) => id !== undefined);
  const found = await ledger.getMany(ifReadable(holds), known);
  // A hold names the twin that was open when it arrived. Follow that chain, since any of them may have run.
  for (let id = found[0]?.twin; id && found.length < MAX_TWINS; ) {
    const earlier = await ledger.get(ifReadable(holds), id);
    if (earlier) found.push(earlier);
    id = earlier?.twin;
  }
  // An edit can make a hold a twin, and an undo can end that, so compare again. A hold from ledger
  // format 2 has no digest, and is kept.
  const isSameCall = ({ digest = request.digest, edited }: Hold) =>
    digest === request.digest || edited?.digest === request.digest;
  // The service may not have reviewed its holds yet since history was lost.
  const withDoubt = (twin: Hold) =>
    rewind && isOpen(twin) && missedRewind(twin, rewind)
      ? { ...twin, rewound: rewind.number }
      : twin;
  return found.filter(isSameCall).map((twin) => withDoubt(asOf(twin, now())));
}

/** An id does not show whether it is a hold's or an allowed call's, so both are looked up. */
async function readRecords(tx: Transaction, ids: (string | undefined)[]) {
  const read = async (id: string) => {
    const [hold, allowed] = await Promise.all([
      tx.get(ifReadable(holds), id),
      tx.get(allowedCalls, id),
    ]);
    return hold ?? allowed ?? [];
  };
  const known = ids.filter((id) => id !== undefined);
  return (await Promise.all(known.map(read))).flat();
}

async function readAllowedWithKey(tx: Transaction, key: string) {
  return readRecords(tx, [await tx.get(allowedCallKeys, key)]);
}

/**
 * Every allowed call and hold of a scope that is recent enough for its yes to be repeated. A block
 * must end them all.
 */
async function readRepeatable(
  context: Context,
  tx: Transaction,
  scope: string,
) {
  const allowed = (await tx.get(repeatableCalls, scope)) ?? [];
  const found = await readRecords(
    tx,
    allowed.map(({ id }) => id),
  );
  for (let id = await tx.get(scopes, scope); id; ) {
    const hold = await tx.get(ifReadable(holds), id);
    if (!hold) break;
    found.push(hold);
    const isRecent = context.now() - hold.openedAt < REPEAT_WINDOW_MS;
    id = isRecent ? hold.follows : undefined;
  }
  return found;
}
