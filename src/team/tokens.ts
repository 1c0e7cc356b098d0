import { randomBytes } from "node:crypto";
import { shortHash } from "../text/hash.ts";

export type Holder =
  /** Asks and reports. `for` is the requester of its calls; a relay names one in each call. */
  | { kind: "agent"; name: string; for?: string; relay?: boolean }
  | { kind: "person"; name: string }
  /** The token kept in the data folder. It stands for the team's first manager. */
  | { kind: "owner" };

export type Token = Holder & {
  hash: string;
  createdAt: number;
  revokedAt?: number;
};

export type TokenEvent = { at: number; hash: string } & (
  | { type: "token.created"; holder: Holder }
  | { type: "token.revoked" }
);

export function evolveToken(token: Token | undefined, event: TokenEvent) {
  if (event.type === "token.revoked") {
    return token && { ...token, revokedAt: event.at };
  }
  return { ...event.holder, hash: event.hash, createdAt: event.at };
}

export function newSecret(): string {
  return `desk_${randomBytes(24).toString("hex")}`;
}

/** A secret is random and long, so a fast hash is enough. */
export const hashOfSecret = shortHash;

/** What `desk token list` shows and `revoke` takes. */
export const idOfToken = (hash: string) => hash.slice(0, 8);

export function describeHolder(holder: Holder): string {
  if (holder.kind === "owner") return "local owner";
  if (holder.kind === "person") return `person ${holder.name}`;
  if (holder.relay) return `agent ${holder.name}, relay`;
  return `agent ${holder.name}${holder.for ? `, for ${holder.for}` : ""}`;
}
