import { randomBytes } from "node:crypto";
import { shortHash } from "../text/hash.ts";

export type Holder =
  /** An agent makes calls and reports findings. `for` is its calls' requester; a relay names one in each call. */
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

/**
 * Whether a call is this agent's to read, cancel or report on. Colleagues' hooks share an agent's
 * name, so a call also belongs to the person that it was made for. A relay acts for anyone.
 */
export function ownsCall(
  agent: Extract<Holder, { kind: "agent" }>,
  call: { agent: string; requester?: string; queue?: object },
): boolean {
  if (call.agent !== agent.name) return false;
  if (agent.relay || call.requester === agent.for) return true;
  // A call from the queue came with no token, so it is ruled out only if it names somebody else.
  return call.queue !== undefined && !(agent.for && call.requester);
}

export function describeHolder(holder: Holder): string {
  if (holder.kind === "owner") return "local owner";
  if (holder.kind === "person") return `person ${holder.name}`;
  if (holder.relay) return `agent ${holder.name}, relay`;
  return `agent ${holder.name}${holder.for ? `, for ${holder.for}` : ""}`;
}
