import { newCode, type Pairing } from "../../../adapters/chat/pairing.ts";
import type { PlatformSetup } from "../../../adapters/chat/setup.ts";
import { Refusal } from "../../../src/refusal.ts";
import { formatDuration } from "../../../src/time/duration.ts";
import type { Dialogue } from "./dialogue.ts";

/** Shows a code, and learns the id of whoever types it in chat and of the channel they type it in. */
export async function pairInChat(
  dialogue: Dialogue,
  platform: string,
  setup: PlatformSetup,
  waitMs: number,
): Promise<Pairing> {
  const code = newCode();
  const onListening = (how: string) => {
    dialogue.step(how);
    dialogue.say(`   Waiting up to ${formatDuration(waitMs)}…`);
  };
  // Ctrl-C ends the wait rather than the process, so that the platform is left tidy.
  const wait = new AbortController();
  const stop = () => wait.abort();
  const timer = setTimeout(stop, waitMs);
  process.once("SIGINT", stop);
  try {
    const pairing = await setup.pair({
      code,
      onListening,
      signal: wait.signal,
    });
    if (pairing) return pairing;
    throw new Refusal(
      "conflict",
      `Nobody typed the code. Run \`desk init --${platform} --pair\` for a new one.`,
    );
  } finally {
    clearTimeout(timer);
    process.off("SIGINT", stop);
  }
}
