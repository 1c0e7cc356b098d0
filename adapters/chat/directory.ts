import { setTimeout as sleep } from "node:timers/promises";
import type { Directory } from "../../src/team/chat-groups.ts";
import { SECOND } from "../../src/time/duration.ts";
import type { PlatformEntry } from "./entry.ts";

/** Counted from the asking. With the wait for other answers, none is a minute old when it is used. */
const FRESH_FOR = 30 * SECOND;
const ANSWER_WITHIN = 5 * SECOND;

/** How a platform says who is in a group. It fails with the cause and the fix. */
export interface GroupReader {
  /** Whether one answer lists the whole group, and so serves for any account. */
  listsAll: boolean;
  /** Includes `account` if it is a member. */
  membersOf(group: string, account: string): Promise<string[]>;
}

interface Asked {
  at: number;
  members: Promise<string[]>;
}

class Silence extends Error {}

async function silence(title: string): Promise<never> {
  await sleep(ANSWER_WITHIN, undefined, { ref: false });
  throw new Silence(`${title} did not answer in time.`);
}

/** Loads nothing and asks nothing until a group is first needed. */
export function openDirectory(
  entries: PlatformEntry[],
  settings: Record<string, unknown>,
  now: () => number,
): Directory {
  const readers = new Map<string, Promise<GroupReader>>();
  const recent = new Map<string, Asked>();

  function readerOf({ name, title, loadGroups }: PlatformEntry) {
    if (!loadGroups || !settings[name]) {
      throw new Error(
        `This process has no ${title} token. Give every role of \`desk start\` the same chat settings.`,
      );
    }
    const reader = readers.get(name) ?? loadGroups(settings[name]);
    readers.set(name, reader);
    return reader;
  }

  function ask(key: string, title: string, request: Promise<string[]>) {
    const members = Promise.race([request, silence(title)]);
    const asked = { at: now(), members };
    const forget = () => recent.get(key) === asked && recent.delete(key);
    recent.set(key, asked);
    // A silence is kept a while, or a review of many calls would wait it out for each.
    members.catch((error) => {
      if (error instanceof Silence) setTimeout(forget, ANSWER_WITHIN).unref();
      else forget();
    });
    return asked;
  }

  return {
    reaches: (platform) => Boolean(settings[platform]),

    async isMember(platform, group, account) {
      const entry = entries.find(({ name }) => name === platform);
      if (!entry) return false;
      const reader = await readerOf(entry);
      for (const [key, { at }] of recent) {
        if (now() < at || now() >= at + FRESH_FOR) recent.delete(key);
      }
      const key = `${platform} ${group} ${reader.listsAll ? "" : account}`;
      const { members } =
        recent.get(key) ??
        ask(key, entry.title, reader.membersOf(group, account));
      return (await members).includes(account);
    },
  };
}
