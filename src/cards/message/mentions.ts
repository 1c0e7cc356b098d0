import type { Vote } from "../../holds/hold.ts";
import type { ChatGroup } from "../../team/chat-groups.ts";
import type { Person } from "../../team/team.ts";
import { type Span, untrusted } from "./message.ts";

export const MOST_MENTIONS = 25;

/** Groups come first, so that a list that is cut short still pings them. */
export function mentionsOf(people: Person[], groups: ChatGroup[] = []) {
  return [
    ...groups.map(({ name, ids }): Span[] => [
      { kind: "mention", person: { name, chatIds: {} }, groupIds: ids },
    ]),
    ...people.map((person): Span[] => [{ kind: "mention", person }]),
  ];
}

/** A guest, who votes through a chat group, is known only by a chat id. A mention shows it as their name. */
export function voterSpans({ person, chatId, through }: Vote): Span[] {
  if (!through) return [untrusted(person)];
  const chatIds = { [through.platform]: chatId ?? "" };
  const who: Span =
    chatId && person.startsWith(`${chatId} (`)
      ? { kind: "mention", person: { name: person, chatIds } }
      : untrusted(person);
  return [who, " of ", untrusted(through.group)];
}
