// Hashes that depend on a secret key of the desk, so that nobody can use them to test a guess.

import { createHmac, randomBytes } from "node:crypto";

const LENGTH = 6;

export const newFingerprintKey = () => randomBytes(32).toString("hex");

/** Each process replaces this with its desk's shared key as it starts. */
let key = newFingerprintKey();

export function setFingerprintKey(ofDesk: string): void {
  key = ofDesk;
}

export function keyedHash(text: string): string {
  // The key differs from the one for masks, so that a mask never reveals part of such a hash.
  return createHmac("sha256", `hash ${key}`).update(text).digest("hex");
}

/** The text that replaces a secret. Equal secrets get equal masks, so people can tell whether two are the same. */
export function maskOf(secret: string): string {
  const digest = createHmac("sha256", key).update(secret, "utf16le").digest();
  const fingerprint = digest.readUIntBE(0, 6).toString(36).slice(-LENGTH);
  return `[masked:${fingerprint}]`;
}
