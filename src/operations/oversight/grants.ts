import {
  endOf,
  type Grant,
  isRevocable,
  mayOversee,
} from "../../grants/grant.ts";
import { grants, OPEN_GRANTS } from "../../ledger/views/grants.ts";
import { Refusal } from "../../refusal.ts";
import type { Actor } from "../../team/actor.ts";
import { attempt } from "../access/attempts.ts";
import { asPerson } from "../access/identify.ts";
import { readGrants } from "../access/in-force.ts";
import type { Context } from "../context.ts";
import { forEachSettled } from "../for-each-settled.ts";
import { refreshGrantedHolds } from "../holds/refresh.ts";

async function openGrants(context: Context) {
  const { ledger } = context;
  return readGrants(context, ledger, await ledger.ids(OPEN_GRANTS));
}

/** The grants in force that a person may see, the newest first. */
export async function listGrants(context: Context, actor: Actor) {
  const { person } = await asPerson(context, actor);
  return (await openGrants(context))
    .flatMap(({ grant, lapse }) => (lapse ? [] : [grant]))
    .filter((grant) => mayOversee(grant, context.config.team, person))
    .sort((a, b) => b.by.at - a.by.at);
}

/** Revoking a grant that has already ended changes nothing, and is not an error. */
export async function revokeGrant(
  context: Context,
  actor: Actor,
  id: string,
): Promise<Grant> {
  const revoke = () =>
    context.ledger.transact(async (tx): Promise<Grant> => {
      const by = await asPerson(context, actor, tx);
      const grant = await tx.get(grants, id);
      if (!grant) {
        throw new Refusal("not_found", "There is no such grant. Check its id.");
      }
      if (!mayOversee(grant, context.config.team, by.person)) {
        throw new Refusal(
          "forbidden",
          `You may not revoke this grant. Ask ${grant.by.person} or a manager.`,
        );
      }
      if (!isRevocable(grant)) return grant;
      tx.emit(endOf(grant, "revoked", by.at, by));
      return { ...grant, ended: { at: by.at, cause: "revoked" } };
    });
  const what = { action: "revoke", item: id };
  const grant = await attempt(context, actor, what, revoke);
  await refreshGrantedHolds(context, grant.agent);
  return grant;
}

/** Records the end of each grant that has lapsed, so that restoring its rule or its maker does not revive it. */
export async function endLapsedGrants(context: Context): Promise<void> {
  const lapsed = (await openGrants(context)).filter(({ lapse }) => lapse);
  await forEachSettled(lapsed, ({ grant: { id } }) =>
    context.ledger.transact(async (tx) => {
      for (const { grant, lapse } of await readGrants(context, tx, [id])) {
        if (lapse && !grant.ended) tx.emit(endOf(grant, lapse, context.now()));
      }
    }),
  );
}
