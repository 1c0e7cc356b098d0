// A decision carries no arguments, so the producer keeps each call in Redis until a consumer claims
// it. The claim leaves the call's hash behind, so that neither end can start the same call again.
import canonicalize from "canonicalize";
import type { Redis } from "ioredis";
import { orUnavailable } from "../../../src/ledger/redis/connection.ts";
import { Refusal } from "../../../src/refusal.ts";
import { sha256 } from "../../../src/text/hash.ts";
import { DAY } from "../../../src/time/duration.ts";
import type { DecidedCall } from "./index.ts";

const CLAIM_KEPT_FOR_MS = 30 * DAY;

interface Kept {
  hash: string;
  /** Absent once it is claimed. */
  call?: DecidedCall;
}

/** The desk reads an agent's name in any case. */
const keyOf = (agent: string, id: string) =>
  `desk-kept:${agent.toLowerCase()}:${id}`;

const keptIn = (json: string | null): Kept | undefined =>
  json ? JSON.parse(json) : undefined;

/** Covers what an approval covers. A retry may differ in the rest, such as its expiry. */
function hashOf(call: DecidedCall): string {
  const { requester, connector, action, account, args, workspace } = call;
  const covered = { requester, connector, action, account, args, workspace };
  return sha256(canonicalize(covered) as string);
}

/** Returns false if the call has been claimed already. It never replaces a call, which a person may be reading. */
export async function keepCall(redis: Redis, agent: string, call: DecidedCall) {
  const key = keyOf(agent, call.execution_id);
  const hash = hashOf(call);
  if (await orUnavailable(redis.set(key, JSON.stringify({ hash, call }), "NX")))
    return true;
  const kept = keptIn(await orUnavailable(redis.get(key)));
  if (kept?.hash === hash) return kept.call !== undefined;
  throw new Refusal(
    "conflict",
    "execution_id was already used for a call with other arguments. Give each call its own.",
  );
}

/** Gives the call to exactly one of those who claim it. */
export async function claimCall(redis: Redis, agent: string, id: string) {
  const key = keyOf(agent, id);
  const kept = keptIn(await redis.get(key));
  if (!kept) {
    throw new Refusal(
      "not_found",
      `A decision came for ${id}, which no DeskQueue asked about, so nothing ran.`,
    );
  }
  const claim = JSON.stringify({ hash: kept.hash });
  const before = await redis.set(key, claim, "PX", CLAIM_KEPT_FOR_MS, "GET");
  return keptIn(before)?.call;
}
