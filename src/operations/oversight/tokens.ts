// Anyone who can reach Redis could make a token anyway, so these operations check no authority.
import { readOwnerToken, saveOwnerToken } from "../../config/data-folder.ts";
import { plainName, readFields } from "../../input/fields.ts";
import type { Transaction } from "../../ledger/transaction.ts";
import { tokens } from "../../ledger/views/views.ts";
import { Refusal } from "../../refusal.ts";
import {
  type Holder,
  hashOfSecret,
  idOfToken,
  newSecret,
  type Token,
} from "../../team/tokens.ts";
import type { Context } from "../context.ts";

function personNamed({ config: { team } }: Context, given: string): string {
  const name = given.trim().toLowerCase();
  if (team.people.has(name)) return name;
  throw new Refusal(
    "invalid",
    `${JSON.stringify(given)} is not in the team file. The people are ${[...team.people.keys()].join(", ")}.`,
  );
}

function parseHolder(context: Context, holder: Holder): Holder {
  if (holder.kind === "owner") return holder;
  if (holder.kind === "person") {
    return { kind: "person", name: personNamed(context, holder.name) };
  }
  return {
    ...holder,
    name: readFields(plainName, holder.name, "An agent's name"),
    for:
      holder.for === undefined ? undefined : personNamed(context, holder.for),
  };
}

/** Returns the secret, of which only the hash is stored. */
export async function createToken(context: Context, given: Holder) {
  const secret = newSecret();
  const holder = parseHolder(context, given);
  const hash = hashOfSecret(secret);
  await context.ledger.transact(async (tx) => {
    tx.emit({ type: "token.created", at: context.now(), hash, holder });
  });
  return secret;
}

export async function listTokens(context: Context): Promise<Token[]> {
  const all = [...(await context.ledger.getAll(tokens)).values()];
  return all.sort((a, b) => a.createdAt - b.createdAt);
}

/** Revokes those of the tokens that are still in use, and returns them. */
export async function revokeIn(
  context: Context,
  tx: Transaction,
  hashes: string[],
) {
  const stored = await Promise.all(hashes.map((hash) => tx.get(tokens, hash)));
  const live = stored.flatMap((one) => (one && !one.revokedAt ? one : []));
  for (const { hash } of live)
    tx.emit({ type: "token.revoked", at: context.now(), hash });
  return live;
}

/**
 * `which` is a token's id, the token itself, or a name, which means every token of that name.
 * Votes made with a revoked token stop counting at once, since votes are recounted when an approval is used.
 */
export async function revokeTokens(context: Context, which: string) {
  const isMeant = (token: Token) =>
    which === idOfToken(token.hash) ||
    hashOfSecret(which) === token.hash ||
    which.toLowerCase() === ("name" in token ? token.name : undefined);
  return context.ledger.transact(async (tx) => {
    const named = (await listTokens(context)).filter(isMeant);
    const hashes = named.map(({ hash }) => hash);
    const revoked = await revokeIn(context, tx, hashes);
    if (revoked.length > 0) return revoked;
    return new Refusal(
      "not_found",
      "No token in use has that id or name. See `desk token list`.",
    );
  });
}

/** Makes sure that the data folder holds a working token for the local owner, and returns it. */
export async function ensureOwnerToken(context: Context, dataDir: string) {
  const saved = readOwnerToken(dataDir);
  const known =
    saved && (await context.ledger.get(tokens, hashOfSecret(saved)));
  if (known && !known.revokedAt) return saved;
  const secret = await createToken(context, { kind: "owner" });
  saveOwnerToken(dataDir, secret);
  return secret;
}
