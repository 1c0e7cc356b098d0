// Posts or edits one message. A request can succeed although its answer is lost, or the process can
// die in the middle. So the copy's record is saved before each request, in a state that makes the
// next try find out what happened.
import type { Message } from "../../src/cards/message/message.ts";
import { DeliveryError, type Platform } from "../../src/cards/platform.ts";
import type { Copy } from "../../src/operations/holds/copies.ts";
import { sha256 } from "../../src/text/hash.ts";
import { MINUTE } from "../../src/time/duration.ts";

/** How far our clock may be ahead of the platform's. */
const MAX_CLOCK_SKEW_MS = 5 * MINUTE;

export interface Content {
  message: Message;
  /** The fallback, for when the platform will not take `message`. */
  smaller(): Message;
}

export interface Posting extends Content {
  /** Whether to post the message if it is not there. If false, it is only edited where it exists. */
  mayPost: boolean;
  repostIfDeleted: boolean;
}

interface Attempt extends Posting {
  platform: Platform;
  /** The id of what the message is about. */
  subject: string;
  /** Opens the channel or DM to post in. Undefined if the person has left the team. */
  openChannel(): Promise<string | undefined>;
  /** Stores the copy. It throws if the job's lease is lost, so call it just before each request. */
  save(): Promise<void>;
}

const kindOf = (error: unknown) =>
  error instanceof DeliveryError ? error.kind : undefined;

const fingerprintOf = (message: Message) =>
  sha256(JSON.stringify(message)).slice(0, 10);

/** A card that is posted again needs a new key, or the platform would answer with the deleted message. */
function idempotencyKey({ occasion, tried }: Copy, { subject }: Attempt) {
  return [subject, occasion, tried].filter(Boolean).join("-");
}

async function sendOrShrink<T>(
  { message, smaller }: Content,
  send: (message: Message) => Promise<T>,
): Promise<T> {
  try {
    return await send(message);
  } catch (error) {
    if (kindOf(error) !== "content") throw error;
    return send(smaller());
  }
}

/** If an earlier post got no answer, searches the channel's history for it. */
async function findUnconfirmedPost(copy: Copy, attempt: Attempt) {
  if (copy.tried === undefined || !copy.channel) return;
  const key = idempotencyKey(copy, attempt);
  const since = copy.tried - MAX_CLOCK_SKEW_MS;
  try {
    copy.id = await attempt.platform.find(copy.channel, key, since);
  } catch (error) {
    // If the bot may not read the history, a second card is better than none. Both are safe to press.
    if (kindOf(error) !== "refused") throw error;
  }
  if (copy.id) Object.assign(copy, { tried: undefined, shown: undefined });
}

async function post(copy: Copy, attempt: Attempt): Promise<void> {
  const { platform, smaller } = attempt;
  const channel = await attempt.openChannel();
  if (!channel) return;
  copy.channel = channel;
  const isFirstTry = copy.tried === undefined;
  copy.tried ??= Date.now();
  // Some platforms take less in a post than in an edit. The edit that follows shows the rest.
  const fits = platform.canPost?.(attempt.message) ?? true;
  const message = fits ? attempt.message : smaller();
  copy.shown = fingerprintOf(message);
  await attempt.save();
  try {
    const key = idempotencyKey(copy, attempt);
    copy.id = await sendOrShrink({ message, smaller }, (one) =>
      platform.post(channel, one, key),
    );
    copy.tried = undefined;
    // A platform may answer a repeated post with the first message, which may show an older state.
    if (!isFirstTry) copy.shown = undefined;
  } catch (error) {
    if (isFirstTry && kindOf(error) !== "unsure") copy.tried = undefined;
    throw error;
  }
}

async function edit(copy: Copy, attempt: Attempt): Promise<void> {
  const { channel, id } = copy;
  const shown = fingerprintOf(attempt.message);
  if (!channel || !id || copy.shown === shown) return;
  // Until the answer comes, the message may show either state.
  copy.shown = undefined;
  await attempt.save();
  try {
    await sendOrShrink(attempt, (message) =>
      attempt.platform.update(channel, id, message),
    );
    copy.shown = shown;
  } catch (error) {
    const kind = kindOf(error);
    if (kind !== "gone" && kind !== "frozen") throw error;
    copy.id = undefined;
    copy.gone = true;
    if (kind === "frozen" || attempt.repostIfDeleted) await post(copy, attempt);
  }
}

/** Makes one copy show the message, and records in `copy` how far that got. It is safe to repeat. */
export async function bringUpToDate(copy: Copy, attempt: Attempt) {
  await findUnconfirmedPost(copy, attempt);
  if (!copy.id && attempt.mayPost) await post(copy, attempt);
  const { id } = copy;
  await edit(copy, attempt);
  // If the edit led to a new post, that may have been the smaller form.
  if (copy.id !== id) await edit(copy, attempt);
}
