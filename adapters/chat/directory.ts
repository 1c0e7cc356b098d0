import { setTimeout as sleep } from "node:timers/promises";
import { DeliveryError } from "../../src/cards/platform.ts";
import type { Directory } from "../../src/team/chat-groups.ts";
import { formatDuration, SECOND } from "../../src/time/duration.ts";
import type { PlatformEntry } from "./entry.ts";

/** Counted from the asking. With the wait for other answers, none is a minute old when it is used. */
const FRESH_FOR = 30 * SECOND;
const ANSWER_WITHIN = 5 * SECOND;
/** A rate limit that ends this soon is waited out, so that a press need not be repeated. */
const SHORT_LIMIT = 2 * SECOND;
const SURVEY = "survey";

/** How a platform says who is in a group. It fails with the cause and the fix, and at a rate limit with a DeliveryError. */
export interface GroupReader {
  /** Includes `account` if it is a member. */
  membersOf(group: string, account: string): Promise<string[]>;
  /** Only where `membersOf` cannot list the whole group: a made-up id for each member. */
  standInsFor?(group: string): Promise<string[]>;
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
  /** By platform, since a limit covers the look-ups of all its groups. */
  const limitedUntil = new Map<string, number>();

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

  async function withinLimit(
    { name, title }: PlatformEntry,
    request: () => Promise<string[]>,
  ) {
    const wait = (limitedUntil.get(name) ?? 0) - now();
    if (wait > SHORT_LIMIT) {
      const left = formatDuration(wait);
      throw new Error(`${title} takes no look-ups for another ${left}.`);
    }
    if (wait > 0) await sleep(wait);
    return request().catch((error) => {
      if (error instanceof DeliveryError && error.retryAfter) {
        limitedUntil.set(name, now() + error.retryAfter);
      }
      throw error;
    });
  }

  function ask(
    key: string,
    entry: PlatformEntry,
    request: () => Promise<string[]>,
  ) {
    for (const [old, { at }] of recent) {
      if (now() < at || now() >= at + FRESH_FOR) recent.delete(old);
    }
    const known = recent.get(key);
    if (known) return known.members;
    const members = Promise.race([
      withinLimit(entry, request),
      silence(entry.title),
    ]);
    const asked = { at: now(), members };
    const forget = () => recent.get(key) === asked && recent.delete(key);
    recent.set(key, asked);
    // A failure is kept a while where a review of many calls would otherwise meet it for each.
    members.catch((error) => {
      if (error instanceof Silence || key.startsWith(SURVEY))
        setTimeout(forget, ANSWER_WITHIN).unref();
      else forget();
    });
    return members;
  }

  /** Answers are kept apart by their `purpose`, so that a survey never makes a press see an older one. */
  async function groupOn(platform: string, group: string, purpose: string) {
    const entry = entries.find(({ name }) => name === platform);
    if (!entry) return undefined;
    const { membersOf, standInsFor } = await readerOf(entry);
    const key = `${purpose} ${platform} ${group}`;
    return {
      membersWith: (account: string) =>
        ask(standInsFor ? `${key} ${account}` : key, entry, () =>
          membersOf(group, account),
        ),
      standIns:
        standInsFor && (() => ask(key, entry, () => standInsFor(group))),
    };
  }

  return {
    reaches: (platform) => Boolean(settings[platform]),

    async isMember(platform, id, account) {
      const group = await groupOn(platform, id, "decision");
      return (await group?.membersWith(account))?.includes(account) ?? false;
    },

    async survey(platform, id, likely) {
      const group = await groupOn(platform, id, SURVEY);
      if (!group?.standIns) return group?.membersWith("") ?? [];
      const standIns = await group.standIns();
      const found: string[] = [];
      // One at a time, so that a press does not queue behind them at the platform's rate limit.
      for (const account of new Set(likely)) {
        if (found.length < standIns.length)
          found.push(...(await group.membersWith(account)));
      }
      return [...found, ...standIns.slice(found.length)];
    },
  };
}
