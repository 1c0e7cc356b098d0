import type { Check } from "../../src/config/check.ts";
import type { Pairing, PairingRequest } from "./pairing.ts";

/** What `desk init` and `desk doctor` ask of a chat platform. No check posts a message. */
export interface PlatformSetup {
  /** The tokens, and what the app is allowed to do. */
  checkApp(): Promise<Check[]>;
  checkChannel(name: string, id: string): Promise<Check>;
  checkPerson(name: string, id: string): Promise<Check>;
  /** Where the platform has groups. It also checks what only they need, such as a scope. */
  checkGroup?(name: string, id: string): Promise<Check>;
  /** The link that adds the bot to a server, where the platform has one. */
  inviteLink?(): Promise<string>;
  /** Resolves with undefined when the signal ends the wait. */
  pair(request: PairingRequest): Promise<Pairing | undefined>;
}

/** Something for the person to do, and what `--json` tells of it. */
interface Step {
  step: string;
  facts?: object;
}

export interface TokenGuide {
  /** Its flag is this in lower case, with dashes. */
  variable: string;
  help: string;
  label: string;
  /** Where to find it. */
  step: string;
  shape: RegExp;
  hint: string;
}

/** What a person does on the platform's own site, and what they bring back to `desk init`. */
export interface Guide {
  /** For `--NAME`. */
  help: string;
  /** The app asks to read groups only if the team file has one of this platform's. */
  createApp(needs: {
    groups: boolean;
    /** The desk's folder, for a file that the step needs. */
    folder: string;
  }): Promise<Step>;
  tokens: TokenGuide[];
  /** For `--NAME-user` and `--NAME-channel`. */
  ids: Record<"user" | "channel", { shape: RegExp; example: string }>;
  /** Other ids that it takes, as `--NAME-KEY`. */
  flags?: { key: string; help: string; shape: RegExp; takes: string }[];
  /** The step after the tokens. There is no `setup` if they are still missing. */
  install?(flags: Record<string, string>, setup?: PlatformSetup): Promise<Step>;
}
