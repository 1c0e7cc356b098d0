import { type GrantNow, lapseOf } from "../../grants/grant.ts";
import type { Pauses } from "../../holds/pauses.ts";
import { NO_PAUSES } from "../../holds/pauses.ts";
import type { Records } from "../../ledger/ledger.ts";
import { grants } from "../../ledger/views/grants.ts";
import { ALL_PAUSES, pauses, tokens } from "../../ledger/views/views.ts";
import type { Context } from "../context.ts";

/** Pass a transaction, and its write fails if a grant or its maker's token is revoked meanwhile. */
export async function readGrants(
  context: Context,
  records: Records,
  ids: string[],
): Promise<GrantNow[]> {
  if (ids.length === 0) return [];
  const [brakes, ...found] = await Promise.all([
    records.get(pauses, ALL_PAUSES),
    ...ids.map((id) => records.get(grants, id)),
  ]);
  const stored = found.filter((grant) => grant !== undefined);
  const madeWith = await Promise.all(
    stored.map(({ by }) => (by.token ? records.get(tokens, by.token) : null)),
  );
  const revokedTokens = new Set(
    madeWith.flatMap((token) => (token?.revokedAt ? [token.hash] : [])),
  );
  // The clock and the files are read last, so that a slow Redis cannot make them stale.
  const standing = {
    ...context.config,
    revokedTokens,
    rewoundAt: brakes?.rewind?.at,
    now: context.now(),
  };
  return stored.map((grant) => ({ grant, lapse: lapseOf(grant, standing) }));
}

export async function readPauses(records: Records): Promise<Pauses> {
  return (await records.get(pauses, ALL_PAUSES)) ?? NO_PAUSES;
}
