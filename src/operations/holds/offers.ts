import { grantersOf, grantingRules } from "../../grants/grant.ts";
import {
  coveredBy,
  type OfferMoment,
  offerNow,
  offerVersion,
} from "../../grants/offer.ts";
import { chatGroupsOf } from "../../holds/deciders.ts";
import type { Hold } from "../../holds/hold.ts";
import type { OfferView } from "../../holds/offer.ts";
import type { HoldView } from "../../holds/view.ts";
import type { Records } from "../../ledger/ledger.ts";
import { holds, holdsOf, OPEN_HOLDS } from "../../ledger/views/views.ts";
import type { Actor } from "../../team/actor.ts";
import { asPerson } from "../access/identify.ts";
import { readPauses } from "../access/in-force.ts";
import { noteRead } from "../access/last-read.ts";
import type { Context } from "../context.ts";
import { unlikeDenied } from "./rejections.ts";

export async function openHoldsOf({ ledger }: Context, agent: string) {
  return ledger.getMany(holds, await ledger.ids(holdsOf(agent)));
}

/** The waiting calls that a grant made from `hold` would release, oldest first. `open` spares reading them again. */
export async function releasedBy(
  context: Context,
  records: Records,
  hold: Hold,
  moment: OfferMoment,
  open?: Hold[],
): Promise<Hold[]> {
  const others = open ?? (await openHoldsOf(context, hold.agent));
  const covered = coveredBy(hold, others, moment);
  const unlike = await unlikeDenied(context, records, covered);
  return unlike.slice(0, hold.ruling.offer?.calls);
}

/** Holds the person to this sentence, should they grant without sending its seal. */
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
 * The grant that a held call offers now. For a `person` it is one that they may make, with the
 * waiting calls that it would release. `open` spares reading those again.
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
  const moment = { now: context.now(), policy, pauses };
  const offer = offerNow(hold, moment);
  if (typeof offer === "string") return undefined;
  const { agent, requester, connector, action, account, workspace } = hold;
  const names = { agent, requester, connector, action, account, workspace };
  const granters = grantersOf({ requester, terms: hold.ruling.terms }, team);
  // A chat group gives no right to grant, so its card would offer what nobody can take.
  const isInVain =
    granters.length === 0 && chatGroupsOf([hold], team, moment.now).length > 0;
  if (!person) return isInVain ? undefined : { ...names, offer };
  if (!granters.includes(person)) return undefined;
  const waiting = await releasedBy(context, context.ledger, hold, moment, open);
  const lastOpenedAt = waiting.at(-1)?.openedAt;
  return { ...names, offer, releases: waiting.length, lastOpenedAt };
}

/** What each of these held calls offers a person. A policy without grants reads nothing. */
export async function offersFor(context: Context, actor: Actor, ids: string[]) {
  const offers = new Map<string, OfferView | undefined>();
  if (grantingRules(context.config.policy).length === 0) return offers;
  const { ledger } = context;
  const { person } = await asPerson(context, actor);
  const open = await ledger.getMany(holds, await ledger.ids(OPEN_HOLDS));
  const wanted = new Set(ids);
  const views = open
    .filter(({ id }) => wanted.has(id))
    .map(async (hold) =>
      offers.set(hold.id, await viewOffer(context, hold, person, open)),
    );
  await Promise.all(views);
  return offers;
}
