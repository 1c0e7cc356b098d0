import { createHmac, randomBytes } from "node:crypto";

const LENGTH = 6;

export const newFingerprintKey = () => randomBytes(32).toString("hex");

/** A process serves one desk, and takes that desk's key as it starts. */
let key = newFingerprintKey();

export function setFingerprintKey(ofDesk: string): void {
  key = ofDesk;
}

/** A hash that nobody can test a guess against without the desk's key. */
export function keyedHash(text: string): string {
  // Its key differs from a mask's, so that no mask gives away part of one of these.
  return createHmac("sha256", `hash ${key}`).update(text).digest("hex");
}

/** What stands in a secret's place. Without the key, its fingerprint cannot test a guess. */
export function maskOf(secret: string): string {
  const digest = createHmac("sha256", key).update(secret, "utf16le").digest();
  const fingerprint = digest.readUIntBE(0, 6).toString(36).slice(-LENGTH);
  return `[masked:${fingerprint}]`;
}
