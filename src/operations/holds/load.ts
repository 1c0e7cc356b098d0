// Reads all that the gate needs to decide one request. It decides nothing, and reads only what the verdict calls for.
import { scopeOf } from "../../calls/scope.ts";
import { newRulingOf } from "../../gate/catch-up.ts";
import { chargesFor, withLimitsCounted } from "../../gate/limits.ts";
import { yesOf } from "../../gate/repeat.ts";
import type { State } from "../../gate/state.ts";
import { asOf } from "../../holds/deadlines.ts";
import type { Hold } from "../../holds/hold.ts";
import type { IncomingCall } from "../../holds/open.ts";
import type { Pass } from "../../holds/pass.ts";
import { type Pauses, pauseOf } from "../../holds/pauses.ts";
import { grantKinds } from "../../ledger/grant-views.ts";
import { tallies } from "../../ledger/limit-views.ts";
import { ifReadable } from "../../ledger/table.ts";
import { type Transaction, UNREADABLE } from "../../ledger/transaction.ts";
import {
  handovers,
  holds,
  passes,
  passKeys,
  repeatablePasses,
  scopes,
  twins,
  uses,
} from "../../ledger/views.ts";
import { type Judged, judge } from "../../verdict/judge.ts";
import { maskedAnswersOf } from "../../verdict/masked.ts";
import { grantsNow } from "../access/grant-standing.ts";
import type { Context } from "../context.ts";
import { denialsOf, deniedCallsOf } from "./denials.ts";
import { HoldDraft } from "./draft.ts";

const MOST_TWINS = 10;

/** Most calls get this verdict, so they read as little as they can. */
const isPlainAllow = ({ verdict, limited }: Judged) =>
  verdict === "allow" && !limited;

function verdictOn(context: Context, request: IncomingCall, pauses: Pauses) {
  const { call, queue } = request;
  const { policy } = context.config;
  const pause = pauseOf(pauses, call, context.now());
  const verdict = judge(call, { policy, pause, isQueued: queue !== undefined });
  if (queue) verdict.maskedAnswers = maskedAnswersOf(policy, call);
  return { policy, verdict };
}

async function talliesOf(tx: Transaction, ids: string[]) {
  const found = await Promise.all(ids.map((id) => tx.get(tallies, id)));
  return new Map(ids.map((id, index) => [id, found[index]]));
}

/** They only add a warning to a card, so they are read outside the transaction. */
async function twinsOf({ ledger, now }: Context, request: IncomingCall) {
  const ids = await Promise.all([
    ledger.get(twins, request.digest),
    request.queue && ledger.get(scopes, scopeOf(request.call)),
  ]);
  const known = ids.filter((id) => id !== undefined);
  const found = await ledger.getMany(ifReadable(holds), known);
  // One that was still open when the next came may have run since.
  for (let id = found[0]?.twin; id && found.length < MOST_TWINS; ) {
    const earlier = await ledger.get(ifReadable(holds), id);
    if (earlier) found.push(earlier);
    id = earlier?.twin;
  }
  // An edit may have been taken back since.
  return found
    .filter(
      ({ digest, edited }) =>
        edited || (digest ?? request.digest) === request.digest,
    )
    .map((twin) => asOf(twin, now()));
}

async function ownHoldOf(tx: Transaction, id?: string | typeof UNREADABLE) {
  return typeof id === "string" ? tx.find(holds, id) : id;
}

async function recordsOf(tx: Transaction, ids: (string | undefined)[]) {
  const read = async (id: string) => {
    const [hold, pass] = await Promise.all([
      tx.get(ifReadable(holds), id),
      tx.get(passes, id),
    ]);
    return hold ?? pass ?? [];
  };
  const known = new Set(ids.filter((id) => id !== undefined));
  return (await Promise.all([...known].map(read))).flat();
}

/** The pass that this request had before, under a limit or a grant. For a block, every pass that it must end. */
async function passesOf(
  tx: Transaction,
  { key, scope }: IncomingCall,
  { verdict, limited, offer }: Judged,
) {
  const mayHavePass = verdict === "block" || limited || offer;
  const [own, all = []] = await Promise.all([
    key && mayHavePass ? tx.get(passKeys, key) : undefined,
    verdict === "block" ? tx.get(repeatablePasses, scope) : undefined,
  ]);
  return recordsOf(tx, [own, ...all.map(({ id }) => id)]);
}

function grantsBehind(earlier: (Hold | Pass)[]): string[] {
  return earlier.flatMap((record) => {
    const ground = yesOf(record)?.ground;
    return ground?.by === "grants" ? ground.ids : [];
  });
}

/** The draft is of the request's own hold, if it has one. */
export async function loadState(
  context: Context,
  tx: Transaction,
  request: IncomingCall,
  pauses: Pauses,
): Promise<{ state: State; draft?: HoldDraft }> {
  const { call, scope, digest, named, key, takesOver, handsOver } = request;
  const { policy, verdict } = verdictOn(context, request, pauses);
  const isPlain = isPlainAllow(verdict);
  const isBlocked = verdict.verdict === "block";
  const mayOpen = !named && !isPlain && !isBlocked;
  const meetsHandover = isBlocked ? handsOver : takesOver && !isPlain;
  const charges = chargesFor({ policy, verdict }, request);

  const [ownId, usedId, handover, offered = [], denials, spent, elsewhere] =
    await Promise.all([
      named ?? tx.find(scopes, scope),
      key && !named && !isPlain ? tx.get(uses, key) : undefined,
      meetsHandover ? tx.get(handovers, digest) : undefined,
      verdict.offer && tx.get(grantKinds, verdict.offer.kind),
      denialsOf(context, tx, call),
      talliesOf(
        tx,
        charges.map(({ tally }) => tally),
      ),
      mayOpen ? twinsOf(context, request) : [],
    ]);
  const relevant = denials.filter(
    (one) =>
      mayOpen || (!isBlocked && (one.wasAllowed || one.digest === digest)),
  );
  // These come after the tallies, so that a charge is never seen without the yes that it paid for.
  const [own, others, passed, deniedCalls] = await Promise.all([
    ownHoldOf(tx, ownId),
    recordsOf(tx, [usedId, handover?.id]),
    passesOf(tx, request, verdict),
    deniedCallsOf(context, relevant),
  ]);
  const hold = own === UNREADABLE ? undefined : own;
  const byId = new Map(
    [hold ?? [], others, passed].flat().map((record) => [record.id, record]),
  );
  const earlier = [...byId.values()];
  const grantIds = new Set([...offered, ...grantsBehind(earlier)]);
  const [grants, draft] = await Promise.all([
    grantsNow(context, tx, [...grantIds]),
    hold && HoldDraft.load(context, tx, hold.id),
  ]);

  const state: State = {
    ...{ policy, pauses, verdict, hold, twins: elsewhere, earlier, handover },
    ...{ tallies: spent, grants, denials, deniedCalls },
    isHistoryUnreadable: own === UNREADABLE,
  };
  if (draft && !isBlocked) {
    await draft.lookUpMembers(() =>
      newRulingOf(withLimitsCounted(state, request, context.now())),
    );
  }
  state.moment = draft?.moment;
  return { state, draft };
}
