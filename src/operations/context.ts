import type { Logger } from "pino";
import type { SandboxRules } from "../calls/plan.ts";
import type { Config } from "../config/config.ts";
import type { CallLog } from "../ledger/call-log.ts";
import type { Ledger } from "../ledger/ledger.ts";
import type { KeyStore } from "../ledger/seal/key-store.ts";
import type { Directory } from "../team/chat-groups.ts";

export type Sockets = Map<string, { isConnected(): boolean }>;

/** What every operation works with. */
export interface Context {
  ledger: Ledger;
  /** Without one, nothing is sealed. */
  keyStore?: KeyStore;
  callLog: CallLog;
  /** Replaced whenever the team file or the policy changes. */
  config: Config;
  /** Reads both files now, instead of at the next poll. */
  reloadConfig?(): Promise<void>;
  /** The path of the team file, whether or not there is one. */
  teamFile?: string;
  /** What a hook's sandbox must keep from an agent on this machine, besides the policy. */
  ownFiles?: SandboxRules["desk"];
  /** The desk's address for use in links, without a trailing slash. */
  url: string;
  /** The names of the chat platforms that are configured. */
  platforms: string[];
  /** Only in the process that listens to the platforms: the socket of each that has been started. */
  sockets?: Sockets;
  /** Says who is in a chat group. */
  directory?: Directory;
  log: Logger;
  now(): number;
}
