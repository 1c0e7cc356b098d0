import { Refusal } from "../../refusal.ts";

/** The ledger's scripts declare flags, which came with Redis 7.0. */
export const isTooOld = (version: string) => Number.parseInt(version, 10) < 7;

export const tooOld = (what: string, version: string, fix: string) =>
  new Refusal(
    "unavailable",
    `${what} is version ${version}, and Decision Desk needs Redis 7.0 or later, or Valkey. ${fix}`,
  );
