import { randomInt } from "node:crypto";

/** Who typed the code, and where. There is no channel when it was typed in a DM. */
export interface Pairing {
  user: string;
  channel?: string;
}

export interface PairingRequest {
  code: string;
  /** Called once the code can be given, with how to give it. */
  onListening(how: string): void;
  signal: AbortSignal;
}

/** Without the letters and digits that are taken for one another. */
const ALPHABET = "ACDEFHJKMNPRTWXY3479";

export const PAIRED = "That's you paired. Go back to the terminal to finish.";
export const WRONG_CODE =
  "Decision Desk is being set up. To pair, type /desk pair and the code that `desk init` shows.";

export function typeInChannel(title: string, ...commands: string[]): string {
  return `In the ${title} channel where cards should go, type:\n\n     ${commands.join("\n     ")}\n`;
}

export function newCode(): string {
  const pick = () => ALPHABET[randomInt(ALPHABET.length)];
  const half = () => Array.from({ length: 4 }, pick).join("");
  return `${half()}-${half()}`;
}

/** Ignores case, spaces, the hyphen, and the formatting that pasting can add. */
export function isCode(typed: string, code: string): boolean {
  const bare = (text: string) => text.toUpperCase().replace(/[^A-Z\d]/g, "");
  return bare(typed) === bare(code);
}
