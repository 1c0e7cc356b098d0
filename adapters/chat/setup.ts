import type { Check } from "../../src/config/check.ts";
import type { Pairing, PairingRequest } from "./pairing.ts";

/** What `desk init` and `desk doctor` ask of a chat platform. No check posts a message. */
export interface PlatformSetup {
  /** The tokens, and what the app is allowed to do. */
  checkApp(): Promise<Check[]>;
  checkChannel(name: string, id: string): Promise<Check>;
  checkPerson(name: string, id: string): Promise<Check>;
  /** The link that adds the bot to a server, where the platform has one. */
  inviteLink?(): Promise<string>;
  /** Resolves with undefined when the signal ends the wait. */
  pair(request: PairingRequest): Promise<Pairing | undefined>;
}
