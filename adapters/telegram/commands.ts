import type { Message } from "grammy/types";

/** Undefined if the message is no command, or is one for another bot. */
export function commandIn({ text = "" }: Message, username: string) {
  const [, name, bot = username, words = ""] =
    /^\/(\w+)(?:@(\w+))?(?:\s+([\s\S]*))?$/.exec(text.trim()) ?? [];
  const isOurs = name && bot.toLowerCase() === username.toLowerCase();
  return isOurs ? { name: name.toLowerCase(), words } : undefined;
}

/** Undefined for an anonymous admin, a bot, or a forwarded message, which is not the sender's own words. */
export function authorOf({ from, sender_chat, forward_origin }: Message) {
  return sender_chat || forward_origin || from?.is_bot ? undefined : from;
}
