import type { Api } from "grammy";
import type { Update } from "grammy/types";
import { Refusal } from "../../../src/refusal.ts";
import { SECOND } from "../../../src/time/duration.ts";
import {
  isCode,
  PAIRED,
  type Pairing,
  type PairingRequest,
} from "../../chat/pairing.ts";
import {
  causeOf,
  newApi,
  POLL_SECONDS,
  says,
  type TelegramSettings,
  updatesFrom,
} from "../api.ts";
import { authorOf, commandIn } from "../commands.ts";

const BEING_SET_UP =
  "Decision Desk is being set up, so nothing was done. To pair, open the link that desk init shows.";
const IN_USE =
  "Telegram lets one program listen to a bot, and another does, probably `desk start`. Stop it while you pair. Or send the bot /start, and give the id that it tells you to --telegram-user.";
const NO_AUTHOR =
  "The code came from an anonymous admin or in a forwarded message, so nobody was paired. Others may have read it, so it no longer works. Run desk init again, and use the link for a private chat, or first turn off Remain Anonymous in the group.";

function howToPair(username: string, code: string): string {
  const link = `https://t.me/${username}`;
  return [
    "Open this link and press Start, to get cards in a private chat:",
    `     ${link}?start=${code}`,
    "   Or this one, to choose a group for them:",
    `     ${link}?startgroup=${code}\n`,
  ].join("\n\n");
}

/** The service will never see this update, so whoever sent it is told. */
async function answer(
  api: Api,
  { message, callback_query: query }: Update,
  username: string,
  code: string,
): Promise<Pairing | Refusal | undefined> {
  if (query)
    await api
      .answerCallbackQuery(query.id, { text: BEING_SET_UP, show_alert: true })
      .catch(() => {});
  const command = message && commandIn(message, username);
  if (!message || !command) return undefined;
  const { chat } = message;
  const user = authorOf(message);
  const fits = isCode(command.words.replace(/^pair\s/i, ""), code);
  const outcome = user ? PAIRED : NO_AUTHOR;
  await api.sendMessage(chat.id, fits ? outcome : BEING_SET_UP).catch(() => {});
  if (!fits) return undefined;
  if (!user) return new Refusal("forbidden", NO_AUTHOR);
  const channel = chat.type === "private" ? undefined : String(chat.id);
  return { user: String(user.id), channel };
}

/** Waits for the `/start CODE` that a start link sends. */
export async function pair(
  settings: TelegramSettings,
  { code, onListening, signal }: PairingRequest,
): Promise<Pairing | undefined> {
  const api = newApi(settings, POLL_SECONDS);
  let offset: number | undefined;
  try {
    const { username } = await api.getMe();
    onListening(howToPair(username, code));
    for (;;) {
      const updates = await updatesFrom(api, offset, POLL_SECONDS, signal);
      for (const update of updates) {
        offset = update.update_id + 1;
        const pairing = await answer(api, update, username, code);
        if (!pairing) continue;
        const soon = AbortSignal.timeout(3 * SECOND);
        await updatesFrom(api, offset, 0, soon).catch(() => {});
        if (pairing instanceof Refusal) throw pairing;
        return pairing;
      }
    }
  } catch (error) {
    if (signal.aborted) return undefined;
    if (error instanceof Refusal) throw error;
    const cause = says(error, /other getUpdates/) ? IN_USE : causeOf(error);
    throw new Refusal("unavailable", `Cannot pair on Telegram: ${cause}`);
  }
}
