import type { Message } from "../../src/cards/message/message.ts";
import {
  DeliveryError,
  type DeliveryErrorKind,
  type Platform,
} from "../../src/cards/platform.ts";
import type { Copy } from "../../src/operations/holds/copies.ts";
import { sha256 } from "../../src/text/hash.ts";
import { MINUTE } from "../../src/time/duration.ts";

/** How far our clock may be ahead of the platform's. */
const CLOCK_DRIFT = 5 * MINUTE;

export interface Posting {
  /** The hold's or the notice's id. */
  subject: string;
  message: Message;
  /** What to send if the platform refuses the message for its content, or first if a post cannot hold it. */
  smaller(): Message;
  /** Whether to post it if it is not there. If not, it is only kept true where it is. */
  isWanted: boolean;
  /** Whether to post it again if someone has deleted it. */
  isNeeded: boolean;
}

/** A posting, with what it takes to carry it out. */
interface Attempt extends Posting {
  /** The channel to post in, if there still is one. */
  open(): Promise<string | undefined>;
  /** Comes last before each request, and throws if the job may be another worker's by now. */
  save(): Promise<void>;
}

export function troubleOf(error: unknown): DeliveryErrorKind | undefined {
  return error instanceof DeliveryError ? error.kind : undefined;
}

function fingerprintOf(message: Message): string {
  return sha256(JSON.stringify(message)).slice(0, 10);
}

/** A card that is posted again gets a new key, or the platform would answer with the deleted one. */
function keyOf({ subject }: Posting, { occasion, tried }: Copy): string {
  return [subject, occasion, tried].filter(Boolean).join("-");
}

async function sendOrShrink<T>(
  posting: Posting,
  send: (message: Message) => Promise<T>,
): Promise<T> {
  try {
    return await send(posting.message);
  } catch (error) {
    if (troubleOf(error) !== "content") throw error;
    return send(posting.smaller());
  }
}

/** Without leave to read the history, a second card is better than none: both are safe to press. */
async function lookForLostPost(
  platform: Platform,
  copy: Copy,
  posting: Attempt,
): Promise<void> {
  if (copy.tried === undefined || !copy.channel) return;
  try {
    copy.id = await platform.find(
      copy.channel,
      keyOf(posting, copy),
      copy.tried - CLOCK_DRIFT,
    );
  } catch (error) {
    if (troubleOf(error) !== "refused") throw error;
  }
  if (copy.id) Object.assign(copy, { tried: undefined, shown: undefined });
}

async function post(
  platform: Platform,
  copy: Copy,
  posting: Attempt,
): Promise<void> {
  const channel = await posting.open();
  if (!channel) return;
  copy.channel = channel;
  const isFirstTry = copy.tried === undefined;
  copy.tried ??= Date.now();
  const fits = platform.canPost?.(posting.message) ?? true;
  const first = fits ? posting.message : posting.smaller();
  copy.shown = fingerprintOf(first);
  await posting.save();
  try {
    const key = keyOf(posting, copy);
    copy.id = await sendOrShrink({ ...posting, message: first }, (message) =>
      platform.post(channel, message, key),
    );
    copy.tried = undefined;
    // A platform may answer a repeated post with the earlier message, which may show an earlier state.
    if (!isFirstTry) copy.shown = undefined;
  } catch (error) {
    if (isFirstTry && troubleOf(error) !== "unsure") copy.tried = undefined;
    throw error;
  }
}

async function update(
  platform: Platform,
  copy: Copy,
  posting: Attempt,
): Promise<void> {
  const { channel, id } = copy;
  const shown = fingerprintOf(posting.message);
  if (!channel || !id || copy.shown === shown) return;
  // If the answer is lost, or the process, the message may show either state.
  copy.shown = undefined;
  await posting.save();
  try {
    await sendOrShrink(posting, (message) =>
      platform.update(channel, id, message),
    );
    copy.shown = shown;
  } catch (error) {
    const trouble = troubleOf(error);
    if (trouble !== "gone" && trouble !== "frozen") throw error;
    copy.id = undefined;
    copy.gone = true;
    if (trouble === "frozen" || posting.isNeeded)
      await post(platform, copy, posting);
  }
}

/** Makes one copy show the message, and notes in `copy` how far that got. It is safe to repeat after any failure. */
export async function bringUpToDate(
  platform: Platform,
  copy: Copy,
  posting: Attempt,
): Promise<void> {
  await lookForLostPost(platform, copy, posting);
  if (!copy.id && posting.isWanted) await post(platform, copy, posting);
  const { id } = copy;
  await update(platform, copy, posting);
  // It was posted again, perhaps in its smaller form.
  if (copy.id !== id) await update(platform, copy, posting);
}
