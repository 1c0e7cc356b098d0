import { hash } from "node:crypto";

export function sha256(text: string): string {
  return hash("sha256", text);
}

/** 128 bits of it: as hard to forge, and half the bytes in every event that holds one. */
export function shortHash(text: string): string {
  return sha256(text).slice(0, 32);
}
