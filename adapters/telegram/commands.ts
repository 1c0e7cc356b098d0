import type { Message } from "grammy/types";

export const COMMANDS = [
  { command: "desk", description: "What needs you, most urgent first" },
  { command: "help", description: "What else /desk can do" },
];

/** Undefined if the message is no command, or is one for another bot. */
export function commandIn({ text = "" }: Message, username: string) {
  const [, name, bot = username, words = ""] =
    /^\/(\w+)(?:@(\w+))?(?:\s+([\s\S]*))?$/.exec(text.trim()) ?? [];
  const isOurs = name && bot.toLowerCase() === username.toLowerCase();
  return isOurs ? { name: name.toLowerCase(), words } : undefined;
}

/** An anonymous admin's message has a stand-in for its sender, and a forwarded one is not their own words. */
export function authorOf({ from, sender_chat, forward_origin }: Message) {
  return sender_chat || forward_origin || from?.is_bot ? undefined : from;
}
