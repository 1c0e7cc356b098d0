// The reads that most decisions share. Pass a transaction as `records`, and its commit fails if
// what was read changes in the meantime.

import { type Access, barOf } from "../../gate/verdict/barred.ts";
import {
  type CheckedGrant,
  type Grant,
  keepsTarget,
  lapseOf,
} from "../../grants/grant.ts";
import type { Hold } from "../../holds/hold.ts";
import { activePause, NO_PAUSES, type Pauses } from "../../holds/pauses.ts";
import type { Records } from "../../ledger/ledger.ts";
import { grants } from "../../ledger/views/grants.ts";
import {
  ALL_ABSENCES,
  ALL_PAUSES,
  absences,
  holdArgs,
  holds,
  holdsOf,
  OPEN_HOLDS,
  pauses,
  tokens,
} from "../../ledger/views/views.ts";
import type { Act, Actor } from "../../team/actor.ts";
import { type Absence, withAbsences } from "../../team/away.ts";
import type { Team } from "../../team/team.ts";
import type { Context } from "../context.ts";
import { asAgent } from "./identify.ts";

export async function readPauses(records: Records): Promise<Pauses> {
  return (await records.get(pauses, ALL_PAUSES)) ?? NO_PAUSES;
}

export async function readAbsences(records: Records): Promise<Absence[]> {
  return (await records.get(absences, ALL_ABSENCES)) ?? [];
}

/** The team, with those who are away now marked. */
export async function readTeam(context: Context): Promise<Team> {
  const away = await readAbsences(context.ledger);
  return withAbsences(context.config.team, away, context.now());
}

/** The hashes of the revoked tokens among those that these acts were made with. */
export async function readRevokedTokens(records: Records, acts: Act[]) {
  const used = await Promise.all(
    acts.map(({ token }) => (token ? records.get(tokens, token) : undefined)),
  );
  return new Set(used.flatMap((one) => (one?.revokedAt ? [one.hash] : [])));
}

/** The ids of the grants that an earlier release made, and that can stay in force. */
async function readKeepingTarget({ ledger }: Context, stored: Grant[]) {
  const old = stored.filter(({ offer }) => !offer.target);
  const args = await Promise.all(
    old.map(({ hold }) => ledger.get(holdArgs, hold)),
  );
  const kept = old.filter((grant, at) => keepsTarget(grant, args[at]));
  return new Set(kept.map(({ id }) => id));
}

/** Reads grants, and checks whether each still holds. */
export async function readGrants(
  context: Context,
  records: Records,
  ids: string[],
): Promise<CheckedGrant[]> {
  if (ids.length === 0) return [];
  const [{ rewind }, ...found] = await Promise.all([
    readPauses(records),
    ...ids.map((id) => records.get(grants, id)),
  ]);
  const stored = found.filter((grant) => grant !== undefined);
  const makers = stored.map(({ by }) => by);
  const revokedTokens = await readRevokedTokens(records, makers);
  const keepTarget = await readKeepingTarget(context, stored);
  // The clock, the policy and the team are read last, so that a slow Redis cannot make them stale.
  const { policy, team } = context.config;
  const now = context.now();
  const current = {
    now,
    policy,
    team,
    revokedTokens,
    keepTarget,
    rewoundAt: rewind?.at,
  };
  return stored.map((grant) => ({ grant, lapse: lapseOf(grant, current) }));
}

/** The pending and approved holds of one agent, or of all agents. */
export async function readOpenHolds({ ledger }: Context, agent?: string) {
  const index = agent === undefined ? OPEN_HOLDS : holdsOf(agent);
  return ledger.getMany(holds, await ledger.ids(index));
}

/** A hold together with its stored arguments, which are masked and have no edits in them. */
export async function readMaskedCall({ ledger }: Context, hold: Hold) {
  return { ...hold, args: (await ledger.get(holdArgs, hold.id)) ?? {} };
}

/** Why an agent may not use a connector at all, if it may not. Nothing is recorded. */
export async function whyConnectorBarred(
  context: Context,
  actor: Actor,
  target: Omit<Access, "agent">,
) {
  const [agent, pauses] = await Promise.all([
    asAgent(context, actor),
    readPauses(context.ledger),
  ]);
  const access = { ...target, agent: agent.name };
  const pause = activePause(pauses, access, context.now());
  return barOf(access, context.config.policy, pause);
}
