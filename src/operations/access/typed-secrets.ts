// A secret that a person types is masked in the ledger. The text as typed is kept beside it, for the agent alone.
import { createCipheriv, createDecipheriv, randomBytes } from "node:crypto";
import { keyedHash } from "../../calls/fingerprint.ts";
import { maskRanges } from "../../calls/masking.ts";
import { keepFor } from "../../ledger/expiring.ts";
import { orUnavailable } from "../../ledger/redis/connection.ts";
import { holdsMask } from "../../secrets/mask.ts";
import { typedSecrets } from "../../secrets/typed.ts";
import { DAY } from "../../time/duration.ts";
import type { Context } from "../context.ts";

const KEPT_FOR = 30 * DAY;
const CIPHER = "aes-256-gcm";

/** The item is part of it, so that a mask which is copied to another item opens nothing. */
const placeOf = (item: string, masked: string) =>
  `desk:typed:${keyedHash(`place ${item} ${masked}`)}`;
const cipherKeyOf = (item: string) =>
  Buffer.from(keyedHash(`cipher ${item}`), "hex");

/** Gives the text to store. Call it before that is stored, since the agent may read it at once. */
export async function maskTyped(
  { ledger }: Context,
  item: string,
  text: string,
  question?: string,
): Promise<string> {
  const masked = maskRanges(text, typedSecrets(text, question));
  if (masked === text) return text;
  // Redis's files keep what has expired until they are rewritten, so it is encrypted.
  const nonce = randomBytes(12);
  const cipher = createCipheriv(CIPHER, cipherKeyOf(item), nonce);
  const body = Buffer.concat([cipher.update(text), cipher.final()]);
  const kept = Buffer.concat([nonce, cipher.getAuthTag(), body]);
  const place = placeOf(item, masked);
  await keepFor(ledger.redis, place, kept.toString("base64"), KEPT_FOR);
  return masked;
}

/** Only for the agent whose call or finding the item is. */
export async function asTyped<Text extends string | undefined | null>(
  { ledger }: Context,
  item: string,
  masked: Text,
): Promise<Text | string> {
  if (!masked || !holdsMask(masked)) return masked;
  const stored = await orUnavailable(ledger.redis.get(placeOf(item, masked)));
  if (!stored) return masked;
  const kept = Buffer.from(stored, "base64");
  const decipher = createDecipheriv(
    CIPHER,
    cipherKeyOf(item),
    kept.subarray(0, 12),
  );
  decipher.setAuthTag(kept.subarray(12, 28));
  return Buffer.concat([
    decipher.update(kept.subarray(28)),
    decipher.final(),
  ]).toString();
}
