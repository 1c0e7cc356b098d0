// Works out which grant a held call offers, for its card and for the person who reads it.

import { namesOf } from "../../calls/call.ts";
import { grantersOf, grantingRules } from "../../grants/grant.ts";
import {
  currentOffer,
  isReleasable,
  type OfferSnapshot,
  offerVersion,
} from "../../grants/offer.ts";
import { chatGroupsOf } from "../../holds/deciders.ts";
import type { Hold } from "../../holds/hold.ts";
import type { OfferView } from "../../holds/offer.ts";
import type { HoldView } from "../../holds/view.ts";
import type { Records } from "../../ledger/ledger.ts";
import type { Actor } from "../../team/actor.ts";
import { asPerson } from "../access/identify.ts";
import { readOpenHolds, readPauses } from "../access/in-force.ts";
import { noteRead } from "../access/last-read.ts";
import type { Context } from "../context.ts";
import { alwaysFor } from "./always.ts";
import { withoutSimilarToRejected } from "./rejections.ts";

/**
 * The other pending holds that a grant made from `hold` would approve, oldest first. Pass `open` if
 * the open holds are already read.
 */
export async function releasableBy(
  context: Context,
  records: Records,
  hold: Hold,
  snapshot: OfferSnapshot,
  open?: Hold[],
): Promise<Hold[]> {
  const { offer } = hold.ruling;
  if (!offer) return [];
  const covered = (open ?? (await readOpenHolds(context, hold.agent)))
    .filter((one) => one.id !== hold.id && isReleasable(one, offer, snapshot))
    .sort((a, b) => a.openedAt - b.openedAt);
  const releasable = await withoutSimilarToRejected(context, records, covered);
  return releasable.slice(0, offer.calls);
}

/** Remembers which offer the person saw, in case they make the grant without saying which version they mean. */
export async function noteOfferRead(
  context: Context,
  actor: Actor,
  { hold, offered }: HoldView,
): Promise<void> {
  if (offered?.releases === undefined) return;
  const { person } = await asPerson(context, actor);
  await noteRead(context, person, hold.id, offerVersion(offered));
}

/**
 * The grant that a held call offers now. With a `person`, it is given only if they may make it, and
 * it counts the other pending holds that it would approve.
 */
export async function viewOffer(
  context: Context,
  hold: Hold,
  person?: string,
  open?: Hold[],
): Promise<OfferView | undefined> {
  if (!hold.ruling.offer || hold.state.status !== "pending") return undefined;
  const pauses = await readPauses(context.ledger);
  const { policy, team } = context.config;
  const snapshot = { now: context.now(), policy, pauses };
  const offer = currentOffer(hold, snapshot);
  if (typeof offer === "string") return undefined;
  const { requester, workspace } = hold;
  const names = { ...namesOf(hold), workspace };
  const granters = grantersOf({ requester, terms: hold.ruling.terms }, team);
  // A chat group's members may approve but not grant, so a card that only they can decide offers no grant.
  const canNobodyGrant =
    granters.length === 0 &&
    chatGroupsOf([hold], team, snapshot.now).length > 0;
  if (!person) return canNobodyGrant ? undefined : { ...names, offer };
  if (!granters.includes(person)) return undefined;
  const { ledger } = context;
  const others = await releasableBy(context, ledger, hold, snapshot, open);
  const lastOpenedAt = others.at(-1)?.openedAt;
  const view = { ...names, offer, releases: others.length, lastOpenedAt };
  const added = alwaysFor(context, view, person);
  if (typeof added === "string") return view;
  return { ...view, always: { file: added.file, rule: added.rule } };
}

/** What each of these held calls offers the actor. If the policy has no grants, nothing is read. */
export async function offersFor(context: Context, actor: Actor, ids: string[]) {
  const offers = new Map<string, OfferView | undefined>();
  if (grantingRules(context.config.policy).length === 0) return offers;
  const { person } = await asPerson(context, actor);
  const open = await readOpenHolds(context);
  const wanted = new Set(ids);
  const views = open
    .filter(({ id }) => wanted.has(id))
    .map(async (hold) =>
      offers.set(hold.id, await viewOffer(context, hold, person, open)),
    );
  await Promise.all(views);
  return offers;
}
