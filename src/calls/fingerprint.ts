import { createHmac, randomBytes } from "node:crypto";

const LENGTH = 6;

export const newFingerprintKey = () => randomBytes(32).toString("hex");

/** A process serves one desk, and takes that desk's key as it starts. */
let key = newFingerprintKey();

export function setFingerprintKey(ofDesk: string): void {
  key = ofDesk;
}

/** What stands in a secret's place. Without the key, its fingerprint cannot test a guess. */
export function maskOf(secret: string): string {
  const digest = createHmac("sha256", key).update(secret, "utf16le").digest();
  const fingerprint = digest.readUIntBE(0, 6).toString(36).slice(-LENGTH);
  return `[masked:${fingerprint}]`;
}
