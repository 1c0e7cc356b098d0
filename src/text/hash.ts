import { hash } from "node:crypto";

export function sha256(text: string): string {
  return hash("sha256", text);
}

/** The first 128 bits of the SHA-256, which is still too many to forge, and keeps events small. */
export function shortHash(text: string): string {
  return sha256(text).slice(0, 32);
}
