// Looks up the members of chat groups, with a short cache and within each platform's rate limit.
import { setTimeout as sleep } from "node:timers/promises";
import { LRUCache } from "lru-cache";
import pTimeout, { TimeoutError } from "p-timeout";
import { DeliveryError } from "../../src/cards/platform.ts";
import type { Directory } from "../../src/team/chat-groups.ts";
import { formatDuration, SECOND } from "../../src/time/duration.ts";
import type { ChatAdapter, GroupReader } from "./adapter.ts";

/** Counted from the request, so that no answer is a minute old when a decision uses it. */
const CACHE_MS = 30 * SECOND;
const TIMEOUT_MS = 5 * SECOND;
/** A rate limit that ends this soon is waited out, so that the person need not press again. */
const MAX_WAIT_MS = 2 * SECOND;

/**
 * A look-up is for a vote, or for the background check that a hold has enough approvers. Each has
 * its own cache entries, so that the check never gives a vote an older answer.
 */
type Purpose = "vote" | "check";

interface Lookup {
  at: number;
  members: Promise<string[]>;
}

/** One platform's look-ups. They share a rate limit. */
function platformLookup(
  { title, loadGroups }: ChatAdapter,
  settings: unknown,
  now: () => number,
) {
  const cache = new LRUCache<string, Lookup>({ max: 1000 });
  let reader: Promise<GroupReader> | undefined;
  let limitedUntil = 0;

  async function withinRateLimit(request: () => Promise<string[]>) {
    const wait = limitedUntil - now();
    if (wait > MAX_WAIT_MS)
      throw new Error(
        `${title} takes no look-ups for another ${formatDuration(wait)}.`,
      );
    if (wait > 0) await sleep(wait);
    return request().catch((error) => {
      if (error instanceof DeliveryError && error.retryAfter)
        limitedUntil = now() + error.retryAfter;
      throw error;
    });
  }

  function cached(
    purpose: Purpose,
    subject: string,
    request: () => Promise<string[]>,
  ) {
    const key = `${purpose} ${subject}`;
    const known = cache.get(key);
    const at = now();
    // If the clock was set back, an answer that seems to be from the future may be of any age.
    if (known && known.at <= at && at < known.at + CACHE_MS)
      return known.members;

    const members = pTimeout(withinRateLimit(request), {
      milliseconds: TIMEOUT_MS,
      message: `${title} did not answer in time.`,
    });
    cache.set(key, { at, members });
    members.catch((error) => {
      const forget = () =>
        cache.peek(key)?.members === members && cache.delete(key);
      // These failures are kept briefly, or a review of many calls would meet them once for each.
      if (error instanceof TimeoutError || purpose === "check")
        setTimeout(forget, TIMEOUT_MS).unref();
      else forget();
    });
    return members;
  }

  function loadReader(): Promise<GroupReader> {
    if (!loadGroups || !settings)
      throw new Error(
        `This process has no ${title} token. Give every role of \`desk start\` the same chat settings.`,
      );
    reader ??= loadGroups(settings);
    return reader;
  }

  async function members(purpose: Purpose, group: string, account: string) {
    const { membersOf, placeholdersFor } = await loadReader();
    // A platform that cannot list a group gives a different answer for each account.
    const subject = placeholdersFor ? `${group} ${account}` : group;
    return cached(purpose, subject, () => membersOf(group, account));
  }

  async function listMembers(group: string, likely: string[]) {
    const { placeholdersFor } = await loadReader();
    if (!placeholdersFor) return members("check", group, "");
    const placeholders = await cached("check", group, () =>
      placeholdersFor(group),
    );
    const found: string[] = [];
    // One at a time, so that a press does not queue behind them at the platform's rate limit.
    for (const account of new Set(likely)) {
      if (found.length < placeholders.length)
        found.push(...(await members("check", group, account)));
    }
    return [...found, ...placeholders.slice(found.length)];
  }

  return { members, listMembers };
}

/** It loads no platform's library until one of its groups is needed. */
export function groupLookup(
  adapters: ChatAdapter[],
  settings: Record<string, unknown>,
  now: () => number,
): Directory {
  const lookups = new Map(
    adapters.map((adapter) => [
      adapter.name,
      platformLookup(adapter, settings[adapter.name], now),
    ]),
  );
  return {
    hasToken: (platform) => Boolean(settings[platform]),
    async isMember(platform, group, account) {
      const members = await lookups
        .get(platform)
        ?.members("vote", group, account);
      return members?.includes(account) ?? false;
    },
    listMembers: async (platform, group, likely) =>
      lookups.get(platform)?.listMembers(group, likely) ?? [],
  };
}
