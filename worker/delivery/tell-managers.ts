import { randomUUID } from "node:crypto";
import {
  line,
  type Message,
  untrusted,
} from "../../src/cards/message/message.ts";
import type { Platform } from "../../src/cards/platform.ts";
import type { Context } from "../../src/operations/context.ts";
import { messageOf } from "../../src/refusal.ts";

/**
 * Sends one DM to each manager, on the first platform that takes it, and returns the names of those
 * reached. It works without Redis, so it is neither recorded nor retried. `text` must not come from an agent.
 */
export async function tellManagers(
  { config, log }: Pick<Context, "config" | "log">,
  platforms: Platform[],
  text: string,
): Promise<string[]> {
  const message: Message = {
    notification: text,
    tone: "bad",
    blocks: [line(untrusted(text))],
  };
  const reached: string[] = [];
  async function tell(name: string) {
    for (const platform of platforms) {
      const chatId = config.team.people.get(name)?.chatIds[platform.name];
      if (!chatId) continue;
      try {
        await platform.post(
          await platform.openDm(chatId),
          message,
          randomUUID(),
        );
        reached.push(name);
        return;
      } catch (error) {
        log.warn(`Could not tell ${name}: ${messageOf(error)}`);
      }
    }
  }
  await Promise.all(config.team.managers.map(tell));
  return reached;
}
