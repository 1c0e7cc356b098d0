// Reads all that the gate needs to decide one request. It decides nothing, and reads only what the verdict calls for.
import { scopeOf } from "../../calls/scope.ts";
import { newRulingOf } from "../../gate/catch-up.ts";
import { chargesFor, withLimitsCounted } from "../../gate/limits.ts";
import type { Denial } from "../../gate/rejections.ts";
import { yesOf } from "../../gate/repeat.ts";
import type { State } from "../../gate/state.ts";
import { type Judged, judge } from "../../gate/verdict/judge.ts";
import type { AllowedCall } from "../../holds/allowed-call.ts";
import { asOf } from "../../holds/deadlines.ts";
import type { Hold } from "../../holds/hold.ts";
import { REPEAT_WINDOW_MS } from "../../holds/hold.ts";
import type { IncomingCall } from "../../holds/open.ts";
import { activePause, type Pauses } from "../../holds/pauses.ts";
import { type Transaction, UNREADABLE } from "../../ledger/transaction.ts";
import { grantKinds } from "../../ledger/views/grants.ts";
import { tallies } from "../../ledger/views/limits.ts";
import { ifReadable } from "../../ledger/views/table.ts";
import {
  handovers,
  holds,
  passes,
  passKeys,
  repeatablePasses,
  scopes,
  twins,
  uses,
} from "../../ledger/views/views.ts";
import type { Policy } from "../../policy/policy.ts";
import { readGrants } from "../access/in-force.ts";
import type { Context } from "../context.ts";
import { denialsOf, deniedCallsOf } from "./rejections.ts";
import { HoldWriter } from "./writer.ts";

const MOST_TWINS = 10;

/** Most calls get this verdict, so they read as little as they can. */
const isPlainAllow = ({ verdict, limited }: Judged) =>
  verdict === "allow" && !limited;

function verdictOn(context: Context, request: IncomingCall, pauses: Pauses) {
  const { call, queue } = request;
  const { policy } = context.config;
  const pause = activePause(pauses, call, context.now());
  const verdict = judge(call, { policy, pause, isQueued: queue !== undefined });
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
  // An edit may have been taken back or replaced since. Ledger format 2 has no digests.
  const isSameCall = ({ digest = request.digest, edited }: Hold) =>
    digest === request.digest || edited?.digest === request.digest;
  return found.filter(isSameCall).map((twin) => asOf(twin, now()));
}

/** What can be read before the request's own hold is known. */
interface Leads extends Pick<State, "handover" | "tallies" | "twins"> {
  /** The hold that the request's key has used. */
  usedId?: string;
  /** The grants for this kind of call. */
  grantIds: string[];
}

const NO_LEADS: Leads = { tallies: new Map(), twins: [], grantIds: [] };

async function leadsOf(
  context: Context,
  tx: Transaction,
  request: IncomingCall,
  state: State,
  mayOpen: boolean,
): Promise<Leads> {
  const { digest, named, key, takesOver, handsOver } = request;
  const { verdict, offer } = state.verdict;
  const meetsHandover = verdict === "block" ? handsOver : takesOver;
  const tallyIds = chargesFor(state, request).map(({ tally }) => tally);
  const [usedId, handover, grantIds = [], tallies, twins] = await Promise.all([
    key && !named ? tx.get(uses, key) : undefined,
    meetsHandover ? tx.get(handovers, digest) : undefined,
    offer && tx.get(grantKinds, offer.kind),
    talliesOf(tx, tallyIds),
    mayOpen ? twinsOf(context, request) : [],
  ]);
  return { usedId, handover, grantIds, tallies, twins };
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

/** For a block: the scope's latest hold, and those before it whose yes could still be repeated. */
async function recentHoldsOf(context: Context, tx: Transaction, scope: string) {
  const found: Hold[] = [];
  for (let id = await tx.get(scopes, scope); id; ) {
    const hold = await tx.get(ifReadable(holds), id);
    if (!hold) break;
    found.push(hold);
    const isRecent = context.now() - hold.openedAt < REPEAT_WINDOW_MS;
    id = isRecent ? hold.follows : undefined;
  }
  return found;
}

function grantsBehind(earlier: (Hold | AllowedCall)[]): string[] {
  return earlier.flatMap((record) => {
    const ground = yesOf(record)?.ground;
    return ground?.by === "grants" ? ground.ids : [];
  });
}

/** The state of a call of which nothing is stored. */
function blankState(policy: Policy, pauses: Pauses, verdict: Judged): State {
  return {
    policy,
    pauses,
    verdict,
    twins: [],
    earlier: [],
    tallies: new Map(),
    grants: [],
    denials: [],
    deniedCalls: [],
    isHistoryUnreadable: false,
  };
}

/** The draft is of the request's own hold, if it has one. */
export async function loadState(
  context: Context,
  tx: Transaction,
  request: IncomingCall,
  pauses: Pauses,
): Promise<{ state: State; draft?: HoldWriter }> {
  const { call, scope, named } = request;
  const { policy, verdict } = verdictOn(context, request, pauses);
  const state = blankState(policy, pauses, verdict);
  const isBlocked = verdict.verdict === "block";
  const isPlain = isPlainAllow(verdict);
  const mayOpen = !named && !isPlain && !isBlocked;

  const [ownId, denials, leads = NO_LEADS] = await Promise.all([
    named ?? tx.find(scopes, scope),
    denialsOf(context, tx, call),
    isPlain ? undefined : leadsOf(context, tx, request, state, mayOpen),
  ]);
  state.denials = denials;
  if (isPlain && !ownId && denials.length === 0) return { state };

  const binds = ({ wasAllowed, digest }: Denial) =>
    mayOpen || (!isBlocked && (wasAllowed || digest === request.digest));
  // These come after the tallies, so that a charge is never seen without the yes that it paid for.
  const [own, others, passed, recent, deniedCalls] = await Promise.all([
    ownHoldOf(tx, ownId),
    recordsOf(tx, [leads.usedId, leads.handover?.id]),
    passesOf(tx, request, verdict),
    isBlocked ? recentHoldsOf(context, tx, scope) : [],
    deniedCallsOf(context, denials.filter(binds)),
  ]);
  const hold = own === UNREADABLE ? undefined : own;
  const earlier = [hold ?? [], others, passed, recent].flat();
  const grantIds = new Set([...leads.grantIds, ...grantsBehind(earlier)]);
  const [grants, draft] = await Promise.all([
    readGrants(context, tx, [...grantIds]),
    hold && HoldWriter.load(context, tx, hold.id),
  ]);
  Object.assign(state, {
    hold,
    twins: leads.twins,
    earlier: [...new Map(earlier.map((one) => [one.id, one])).values()],
    handover: leads.handover,
    tallies: leads.tallies,
    grants,
    deniedCalls,
    isHistoryUnreadable: own === UNREADABLE,
  } satisfies Partial<State>);

  if (draft && !isBlocked) {
    await draft.lookUpMembers(() =>
      newRulingOf(withLimitsCounted(state, request, context.now())),
    );
  }
  state.moment = draft?.moment;
  return { state, draft };
}
