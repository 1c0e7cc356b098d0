// Who is in the service's team, for whatever outlives an edit of the team file or cannot read it.
import { randomUUID } from "node:crypto";
import { NO_TEAM_FILE } from "../../config/config.ts";
import type { Transaction } from "../../ledger/transaction.ts";
import { sideTable } from "../../ledger/views/table.ts";
import { tokens } from "../../ledger/views/views.ts";
import type { Context } from "../context.ts";

export interface Roster {
  /** Where the service reads its team. */
  teamFile?: string;
  hasOwnPolicy?: boolean;
  people: string[];
  managers: string[];
}

export const IN_FORCE = "in force";
export const rosters = sideTable<Roster>("roster");

/** By person: an id that lasts until they leave. Whoever has their name next gets another. */
export const memberships = sideTable<string>("memberships");

export async function membershipOf(tx: Transaction, person: string) {
  const known = await tx.get(memberships, person);
  if (known) return known;
  const id = randomUUID();
  tx.put(memberships, person, id);
  return id;
}

/** Notes the team in force, and ends the sign-ins and tokens of those who have left it. */
export async function recordRoster(context: Context, tx: Transaction) {
  const before = await tx.get(rosters, IN_FORCE);
  const { people, managers } = context.config.team;
  const { teamFile } = context;
  const roster = {
    teamFile,
    hasOwnPolicy: context.config.policyPath !== undefined,
    people: [...people.keys()],
    managers,
  };
  if (JSON.stringify(before) === JSON.stringify(roster)) return;
  tx.put(rosters, IN_FORCE, roster);

  for (const person of (await context.ledger.getAll(memberships)).keys()) {
    if (!people.has(person)) tx.put(memberships, person, undefined);
  }
  // A start in the wrong folder must not cost everyone their token.
  if (context.config.teamHash === NO_TEAM_FILE) return;
  for (const token of (await context.ledger.getAll(tokens)).values()) {
    if (token.kind !== "person" || token.revokedAt) continue;
    if (people.has(token.name)) continue;
    tx.emit({ type: "token.revoked", at: context.now(), hash: token.hash });
  }
}
