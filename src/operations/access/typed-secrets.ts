// A person may type a secret into a reason or an answer, such as a code that the agent asked for.
// The ledger gets the text masked. The original is kept apart for a while, for that agent alone.
import { createCipheriv, createDecipheriv, randomBytes } from "node:crypto";
import { keyedHash } from "../../calls/fingerprint.ts";
import { maskRanges } from "../../calls/masking.ts";
import { ExpiringStore, PLAIN_TEXT } from "../../ledger/expiring.ts";
import { holdsMask } from "../../secrets/mask.ts";
import { typedSecrets } from "../../secrets/typed.ts";
import { DAY } from "../../time/duration.ts";
import type { Context } from "../context.ts";

const CIPHER = "aes-256-gcm";
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

/** The texts are encrypted, because Redis's files keep expired keys until they are rewritten. */
const originals = new ExpiringStore("typed", 30 * DAY, PLAIN_TEXT);

/** The item is part of the id, so a mask that is copied to another item reveals nothing. */
const idOf = (item: string, masked: string) =>
  keyedHash(`place ${item} ${masked}`);
const cipherKeyOf = (item: string) =>
  Buffer.from(keyedHash(`cipher ${item}`), "hex");

/** Returns the masked text. Call this before storing that text, since the agent may read it at once. */
export async function maskTyped(
  { ledger }: Context,
  item: string,
  text: string,
  question?: string,
): Promise<string> {
  const masked = maskRanges(text, typedSecrets(text, question));
  if (masked === text) return text;
  const nonce = randomBytes(NONCE_BYTES);
  const cipher = createCipheriv(CIPHER, cipherKeyOf(item), nonce);
  const body = Buffer.concat([cipher.update(text), cipher.final()]);
  const stored = Buffer.concat([nonce, cipher.getAuthTag(), body]);
  const id = idOf(item, masked);
  await originals.set(ledger.redis, id, stored.toString("base64"));
  return masked;
}

/** The original of a masked text, if it is still kept. Give it only to the agent that the item belongs to. */
export async function unmaskTyped<Text extends string | undefined | null>(
  { ledger }: Context,
  item: string,
  masked: Text,
): Promise<Text | string> {
  if (!masked || !holdsMask(masked)) return masked;
  const base64 = await originals.get(ledger.redis, idOf(item, masked));
  if (!base64) return masked;
  const stored = Buffer.from(base64, "base64");
  const nonce = stored.subarray(0, NONCE_BYTES);
  const tag = stored.subarray(NONCE_BYTES, NONCE_BYTES + TAG_BYTES);
  const body = stored.subarray(NONCE_BYTES + TAG_BYTES);
  const decipher = createDecipheriv(CIPHER, cipherKeyOf(item), nonce);
  decipher.setAuthTag(tag);
  return Buffer.concat([decipher.update(body), decipher.final()]).toString();
}
