// A machine knows only what it acknowledged itself. So each running service signs a roll in Redis,
// and on a new server nothing is released until every machine on it has checked its own marks.
import { SECOND } from "../../time/duration.ts";
import type { Server } from "./server.ts";

const SIGN_EVERY = 10 * SECOND;
const STRUCK_OFF_AFTER = 30 * SECOND;

export interface Signature {
  witness: string;
  server: string;
  at: number;
}

/** By the id of each process. */
export type Roll = Map<string, Signature>;

export function mustSign(own: Signature | undefined, server: Server): boolean {
  return own?.server !== server.id || server.now - own.at >= SIGN_EVERY;
}

/**
 * `absent` signed on an earlier server, and nobody has vouched for this one with their witness.
 * `spent` can go: they are vouched for, or fell silent while this server was there to hear them.
 */
export function callRoll(roll: Roll, server: Server, ownWitness: string) {
  const here = [...roll.values()].filter((one) => one.server === server.id);
  const vouched = new Set([ownWitness, ...here.map((one) => one.witness)]);
  const absent: string[] = [];
  const spent: string[] = [];
  for (const [process, signed] of roll) {
    if (signed.server !== server.id)
      (vouched.has(signed.witness) ? spent : absent).push(process);
    else if (server.now - signed.at > STRUCK_OFF_AFTER) spent.push(process);
  }
  return { absent, spent };
}
