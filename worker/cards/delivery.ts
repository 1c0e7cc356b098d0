import type { Hold } from "../../src/calls/hold.ts";
import { DeliveryError, type Platform } from "../../src/cards/platform.ts";
import type { NoticeEvent } from "../../src/desk/notice.ts";
import { severityOfHold } from "../../src/desk/ranking.ts";
import { SEVERITIES } from "../../src/desk/severity.ts";
import { isHoldEvent } from "../../src/ledger/events.ts";
import { holds, OPEN_HOLDS } from "../../src/ledger/views.ts";
import type { Desk } from "../../src/operations/desk.ts";
import { clearSetback, raiseSetback } from "../../src/operations/setbacks.ts";
import { PLATFORM_TITLES } from "../../src/team/team.ts";
import type { Effect } from "../follower.ts";
import type { Queues } from "../queues.ts";
import { showCard } from "./card-job.ts";
import { Courier } from "./courier.ts";
import { clearFaultsOfFormerIds } from "./delivery-faults.ts";
import { DeliveryQueue, type Errand } from "./delivery-queue.ts";
import { sendNotice } from "./notice-job.ts";

/** New cards come between these, by severity. */
const PRIORITY = {
  correction: 1,
  alert: 2,
  card: 2,
  digest: 2 + SEVERITIES.length,
};

/** They change nothing that a card shows. A job that the policy blocks outright never had a card. */
const UNSEEN = new Set(["job.blocked", "hold.sealed", "hold.reminded"]);

interface Lane {
  courier: Courier;
  queue: DeliveryQueue;
}

/** A card that still offers Approve after the end misleads, so mending it comes before any new one. */
async function cardErrand(
  { courier }: Lane,
  hold: Hold,
): Promise<Errand & { isPosted: boolean }> {
  const isPosted = (await courier.copiesOf(hold.id).all()).some(
    (copy) => copy.id,
  );
  const priority = isPosted
    ? PRIORITY.correction
    : PRIORITY.card + SEVERITIES.indexOf(severityOfHold(hold));
  return { kind: "card", id: hold.id, priority, isPosted };
}

/** Sends cards and direct messages. Each platform has its own queue, so one's trouble never delays the other. */
export async function startDelivery(
  desk: Desk,
  queues: Queues,
  platforms: Platform[],
): Promise<Effect> {
  if (platforms.length === 0) return async () => {};
  const names = platforms.map(({ name }) => name);
  const lanes: Lane[] = platforms.map((platform) => ({
    courier: new Courier(desk, platform),
    queue: new DeliveryQueue(queues, platform.name),
  }));

  /** Where a person can be reached, best first. */
  function lanesOf(name: string): Lane[] {
    const person = desk.config.team.people.get(name);
    return lanes.filter(({ courier }) => person?.[courier.platform.name]);
  }

  async function run(lane: Lane, errand: Errand): Promise<void> {
    if (errand.kind === "card") {
      const wait = await showCard(lane.courier, errand.id, names);
      if (wait !== undefined) await lane.queue.addLater(errand, wait);
      return;
    }
    const failure = await sendNotice(lane.courier, errand);
    if (!failure) return;
    const ways = lanesOf(errand.person);
    const next = failure.isLasting ? ways[ways.indexOf(lane) + 1] : undefined;
    await (next
      ? next.queue.add([errand])
      : lane.queue.addLater(errand, failure.retryIn));
  }

  /** The courier reports what a platform refuses. This is for whatever else goes wrong. */
  async function runWatched(lane: Lane, errand: Errand): Promise<void> {
    const { name } = lane.courier.platform;
    const what =
      errand.kind === "card"
        ? `The card of ${errand.id}`
        : `A message to ${errand.person}`;
    const fault = {
      key: `errand:${name}:${errand.id}`,
      title: `${what} cannot be prepared for ${PLATFORM_TITLES[name]}`,
      detail: "It is tried again. Run `desk doctor`, and see the worker's log.",
    };
    try {
      await run(lane, errand);
    } catch (error) {
      const isRateLimit = error instanceof DeliveryError;
      if (!isRateLimit) await raiseSetback(desk, fault, error);
      throw error;
    }
    await clearSetback(desk, fault.key);
  }

  async function queueCards(
    ids: Iterable<string>,
    { unpostedOnly = false } = {},
  ): Promise<void> {
    const all = await desk.ledger.getMany(holds, [...ids]);
    for (const lane of lanes) {
      const errands = await Promise.all(
        all.map((hold) => cardErrand(lane, hold)),
      );
      await lane.queue.add(
        errands.filter(({ isPosted }) => !(unpostedOnly && isPosted)),
      );
    }
  }

  async function queueNotice(
    id: string,
    { person, notice }: NoticeEvent,
  ): Promise<void> {
    const [lane] = lanesOf(person);
    if (!lane) return;
    if (!("hold" in notice)) {
      return lane.queue.add([
        {
          kind: "notice",
          id: `n_${id}`,
          person,
          notice,
          priority: PRIORITY[notice.kind],
        },
      ]);
    }
    await lane.courier
      .copiesOf(notice.hold)
      .request({ person, occasion: notice.kind });
    await queueCards([notice.hold]);
  }

  // Calls held before a platform was turned on get their cards now.
  await queueCards(await desk.ledger.ids(OPEN_HOLDS), { unpostedOnly: true });
  for (const lane of lanes)
    lane.queue.work((errand) => runWatched(lane, errand));

  return async ({ entries }) => {
    const changed = new Set<string>();
    for (const { id, event } of entries) {
      if (isHoldEvent(event) && !UNSEEN.has(event.type))
        changed.add(event.hold);
      if (event.type === "notice.due") await queueNotice(id, event);
      if (event.type === "team.changed") {
        await clearFaultsOfFormerIds(desk);
        for (const open of await desk.ledger.ids(OPEN_HOLDS)) changed.add(open);
      }
    }
    await queueCards(changed);
  };
}
