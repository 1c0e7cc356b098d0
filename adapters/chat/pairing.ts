// `desk init` learns a person's chat id by showing a code, which they type in chat.
import { randomInt } from "node:crypto";
import { messageOf, Refusal } from "../../src/refusal.ts";

/** Who typed the code, and where. There is no channel if it was typed in a DM. */
export interface Pairing {
  user: string;
  channel?: string;
}

/** What a platform is given to listen with. It disconnects when `signal` aborts. */
export interface PairingSession {
  code: string;
  signal: AbortSignal;
  /** Call it once the code can be typed, with instructions for the person. */
  onListening(instructions: string): void;
  /** Call it for each command. `sender` is undefined if the platform hides who typed it. */
  onCommand(
    text: string,
    sender: Pairing | undefined,
    reply: (text: string) => Promise<unknown>,
  ): Promise<void>;
}

/** Leaves out the letters and digits that look alike. */
const ALPHABET = "ACDEFHJKMNPRTWXY3479";

const PAIRED = "You are paired. Go back to the terminal to finish.";
export const WRONG_CODE =
  "Decision Desk is being set up, so nothing was done. To pair, use the code that `desk init` shows.";
const NO_SENDER =
  "The code came from an anonymous admin or in a forwarded message, so nobody was paired. Others may have read it, so it no longer works. Run desk init again, and use the link for a private chat, or first turn off Remain Anonymous in the group.";

export function typeInChannel(title: string, ...commands: string[]): string {
  return `In the ${title} channel where cards should go, type:\n\n     ${commands.join("\n     ")}\n`;
}

function newCode(): string {
  const pick = () => ALPHABET[randomInt(ALPHABET.length)];
  const half = () => Array.from({ length: 4 }, pick).join("");
  return `${half()}-${half()}`;
}

/** Ignores a leading "pair", case, spaces, the hyphen, and any formatting that pasting adds. */
function isCode(text: string, code: string): boolean {
  const bare = (given: string) => given.toUpperCase().replace(/[^A-Z\d]/g, "");
  return bare(text.replace(/^\W*pair/i, "")) === bare(code);
}

/** Waits for someone to type a new code. Gives undefined if nobody has when the time is up, or at Ctrl-C. */
export async function pairAccount(
  title: string,
  listen: (session: PairingSession) => Promise<void>,
  onListening: PairingSession["onListening"],
  waitMs: number,
): Promise<Pairing | undefined> {
  const code = newCode();
  const listening = new AbortController();
  const { signal } = listening;
  const stop = () => listening.abort();
  let outcome: Pairing | Refusal | undefined;

  const onCommand: PairingSession["onCommand"] = async (
    text,
    sender,
    reply,
  ) => {
    const tell = (answer: string) => reply(answer).catch(() => {});
    if (outcome || !isCode(text, code)) {
      await tell(WRONG_CODE);
      return;
    }
    outcome = sender ?? new Refusal("forbidden", NO_SENDER);
    await tell(sender ? PAIRED : NO_SENDER);
    stop();
  };

  const timer = setTimeout(stop, waitMs);
  // Ctrl-C ends the wait and not the process, so that the platform can clean up.
  process.once("SIGINT", stop);
  try {
    await listen({ code, signal, onListening, onCommand });
  } catch (error) {
    if (!signal.aborted)
      throw new Refusal(
        "unavailable",
        `Cannot pair on ${title}: ${messageOf(error)}`,
      );
  } finally {
    clearTimeout(timer);
    process.off("SIGINT", stop);
  }
  if (outcome instanceof Refusal) throw outcome;
  return outcome;
}
