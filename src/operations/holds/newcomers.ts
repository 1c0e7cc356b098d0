// A card pings people only when it is posted. So whoever becomes able to decide a waiting call after
// that gets a DM, and so does someone who joins the team.

import { addresseesOf, channelOf } from "../../holds/addressees.ts";
import { isWaiting } from "../../holds/batch.ts";
import { asOf } from "../../holds/deadlines.ts";
import { approversOf, escalatedTo } from "../../holds/deciders.ts";
import { type Hold, isOpen } from "../../holds/hold.ts";
import { isUrgent } from "../../holds/urgency.ts";
import type { Transaction } from "../../ledger/transaction.ts";
import { sideTable } from "../../ledger/views/table.ts";
import { isLeftAlone } from "../../team/quiet.ts";
import type { Person, Team } from "../../team/team.ts";
import { readOpenHolds, readTeam } from "../access/in-force.ts";
import type { Context } from "../context.ts";
import { NAMED_IN_NOTICE, notify } from "../notices.ts";

/**
 * For each open hold, everyone who has been able to approve it. Names are never removed, here or in
 * `welcomed`, so that a process with an older team file cannot have someone told twice.
 */
const told = sideTable<{ people: string[]; escalated?: true }>("told");
const welcomed = sideTable<string[]>("welcomed");
const EVERYONE = "all";

const platformOf = ({ platforms }: Context, { chatIds }: Person) =>
  platforms.find((name) => chatIds[name]);

/** The first team that the desk sees has no newcomers. */
async function takeNewcomers(tx: Transaction, reachable: string[]) {
  const known = await tx.get(welcomed, EVERYONE);
  const fresh = reachable.filter((name) => !known?.includes(name));
  if (!known || fresh.length > 0)
    tx.put(welcomed, EVERYONE, [...(known ?? []), ...fresh]);
  return known ? fresh : [];
}

/** Those who can approve the hold since it was last looked at, unless its card or an escalation tells them. */
async function takeNewApprovers(
  context: Context,
  tx: Transaction,
  hold: Hold,
  team: Team,
): Promise<string[]> {
  const known = await tx.get(told, hold.id);
  const { id, escalated, openedAt } = hold;
  if (known && !isOpen(hold)) tx.put(told, id, undefined);
  if (!isWaiting(asOf(hold, context.now()))) return [];

  const at = escalated ? context.now() : openedAt;
  const fresh = approversOf(hold, team, at).filter((name) => {
    const person = team.people.get(name);
    return (
      person && platformOf(context, person) && !known?.people.includes(name)
    );
  });
  const hasJustEscalated = escalated !== known?.escalated;
  if (!known || hasJustEscalated || fresh.length > 0)
    tx.put(told, id, {
      people: [...(known?.people ?? []), ...fresh],
      escalated,
    });
  if (!known || fresh.length === 0 || isUrgent(hold)) return [];

  const escalatees = hasJustEscalated ? escalatedTo(hold, team) : [];
  return addresseesOf(hold, team, context.now())
    .filter((one) => fresh.includes(one.name) && !escalatees.includes(one.name))
    .filter((one) => channelOf(hold, team)?.[platformOf(context, one) ?? ""])
    .filter((one) => !isLeftAlone(one))
    .map(({ name }) => name);
}

/** Looks at these holds, or at all open ones, and sends each person at most one message. */
export async function tellNewcomers(context: Context, only?: Hold[]) {
  if (context.platforms.length === 0) return;
  const holds = only ?? (await readOpenHolds(context));
  await context.ledger.transactInBackground(async (tx) => {
    const team = await readTeam(context);
    const reachable = [...team.people.values()]
      .filter((person) => platformOf(context, person))
      .map(({ name }) => name);
    const [newcomers, ...approvers] = await Promise.all([
      takeNewcomers(tx, reachable),
      ...holds.map((hold) => takeNewApprovers(context, tx, hold, team)),
    ]);
    for (const name of new Set([newcomers, approvers].flat(2))) {
      const theirs = holds.filter((_, at) => approvers[at]?.includes(name));
      notify(context, tx, name, {
        kind: newcomers.includes(name) ? "welcome" : "entrusted",
        holds: theirs.slice(0, NAMED_IN_NOTICE).map(({ id }) => id),
        total: theirs.length,
      });
    }
  });
}
