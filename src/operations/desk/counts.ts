// Totals for the whole team, read from the indexes. They name nobody, so they need no
// authorisation.
import { indexOfGroup, rankGroupsAmong } from "../../desk/rank-groups.ts";
import { CALL_LOG_KEY } from "../../ledger/call-log.ts";
import { orUnavailable } from "../../ledger/redis/connection.ts";
import {
  allowedCalls,
  holds,
  holdsOf,
  sources,
} from "../../ledger/views/views.ts";
import type { Context } from "../context.ts";

async function total(sizes: Promise<number>[]): Promise<number> {
  return (await Promise.all(sizes)).reduce((sum, size) => sum + size, 0);
}

export async function countOpenHolds({ ledger }: Context) {
  const names = await ledger.indexNames();
  const ofAgents = names.filter((name) => name.startsWith(holdsOf("")));
  const [pending, approved] = await Promise.all([
    total(ofAgents.map((name) => ledger.count(name, 1))),
    total(ofAgents.map((name) => ledger.count(name, 0, 0))),
  ]);
  return { pending, approved };
}

export async function countFindings({ ledger }: Context) {
  const groups = rankGroupsAmong(await ledger.indexNames());
  const count = (state: string) =>
    total(
      groups
        .filter((group) => group.state === state)
        .map((group) => ledger.count(indexOfGroup(group))),
    );
  const [pressing, other] = await Promise.all([
    count("pressing"),
    count("open"),
  ]);
  return { pressing, other };
}

/** Whether no agent has made a call or reported a finding yet. */
export async function isUnused({ ledger }: Context): Promise<boolean> {
  const keys = [holds.key, allowedCalls.key, sources.key, CALL_LOG_KEY];
  return (await orUnavailable(ledger.redis.exists(keys))) === 0;
}
