// Works out which delivery jobs the ledger's events call for, and in what order they should run.
import { SEVERITIES, type Severity } from "../../src/calls/severity.ts";
import type { HoldNotice, NoticeEvent } from "../../src/desk/notice.ts";
import { hasOwnCard } from "../../src/holds/batch.ts";
import type { Hold } from "../../src/holds/hold.ts";
import { severityOfHold } from "../../src/holds/urgency.ts";
import { type Entry, isAbout, isHoldEvent } from "../../src/ledger/events.ts";
import { ifReadable } from "../../src/ledger/views/table.ts";
import { findings, holds, OPEN_HOLDS } from "../../src/ledger/views/views.ts";
import { readOpenHolds } from "../../src/operations/access/in-force.ts";
import type { Context } from "../../src/operations/context.ts";
import {
  batchIdOf,
  batchOf,
  gather,
} from "../../src/operations/holds/batches.ts";
import { Copies, type Copy } from "../../src/operations/holds/copies.ts";
import { tellNewcomers } from "../../src/operations/holds/newcomers.ts";
import { TERMINAL } from "../../src/team/actor.ts";
import { clearFaultsOfFormerIds } from "./faults.ts";
import type { DeliveryJob, DeliveryQueue } from "./queue.ts";

/** Lowest runs first. A card that still offers Approve after its hold has ended misleads, so edits lead. */
const PRIORITY = { edit: 1, alert: 2, other: 2 + SEVERITIES.length };
const priorityOfNewCard = (severity: Severity) =>
  PRIORITY.alert + SEVERITIES.indexOf(severity);

/** These change nothing that a card shows. A job that the policy blocks outright never had a card. */
const INVISIBLE_EVENTS = new Set([
  "job.blocked",
  "hold.sealed",
  "hold.reminded",
]);

/** These can change who may decide any open call. */
const CHANGES_OF_PEOPLE = new Set([
  "team.changed",
  "person.away",
  "person.back",
]);

/** The queues of the platforms on which a person has a chat id, in order of preference. */
export function queuesReaching(
  { config }: Context,
  person: string,
  queues: DeliveryQueue[],
): DeliveryQueue[] {
  const chatIds = config.team.people.get(person)?.chatIds;
  return queues.filter(({ platform }) => chatIds?.[platform.name]);
}

export class JobPlanner {
  readonly #context: Context;
  readonly #queues: DeliveryQueue[];

  constructor(context: Context, queues: DeliveryQueue[]) {
    this.#context = context;
    this.#queues = queues;
  }

  /** At the start: calls that were held before a platform was turned on get their cards now. */
  async queueMissingCards(): Promise<void> {
    const open = await readOpenHolds(this.#context);
    await tellNewcomers(this.#context, open);
    await this.#queueCards(open, { newOnly: true });
  }

  async queueJobsFor(entries: Entry[]): Promise<void> {
    const holdIds = new Set<string>();
    const findingIds = new Set<string>();
    for (const { event } of entries) {
      if (isHoldEvent(event) && !INVISIBLE_EVENTS.has(event.type))
        holdIds.add(event.hold);
      if (isAbout("finding", event)) {
        const mayHaveCard = !("report" in event) || event.report.posted;
        if (mayHaveCard) findingIds.add(event.finding);
      }
    }
    const havePeopleChanged = entries.some(({ event }) =>
      CHANGES_OF_PEOPLE.has(event.type),
    );
    if (havePeopleChanged) {
      await clearFaultsOfFormerIds(this.#context);
      for (const id of await this.#context.ledger.ids(OPEN_HOLDS))
        holdIds.add(id);
    }
    const changed = await this.#context.ledger.getMany(holds, [...holdIds]);
    // This comes first, so that someone who is added in between is pinged twice rather than never.
    if (havePeopleChanged || changed.length > 0)
      await tellNewcomers(this.#context, changed);
    await this.#queueCards(changed);
    for (const { id, event } of entries) {
      if (event.type === "notice.due") await this.#queueNotice(id, event);
    }
    await this.#queueQuestions([...findingIds]);
  }

  #copies({ platform }: DeliveryQueue, id: string): Copies {
    return new Copies(this.#context.ledger, platform.name, id);
  }

  async #isPosted(queue: DeliveryQueue, id: string): Promise<boolean> {
    return (await this.#copies(queue, id).all()).some((copy) => copy.id);
  }

  /**
   * Groups new holds into batches. Returns the ids of the cards that show the holds, each with one of
   * its holds. A hold whose own card is already posted keeps it.
   */
  async #assignCards(all: Hold[]): Promise<Map<string, Hold>> {
    const context = this.#context;
    const isPosted = await Promise.all(
      all.map(async ({ id }) => {
        const each = this.#queues.map((queue) => this.#isPosted(queue, id));
        return (await Promise.all(each)).includes(true);
      }),
    );
    const unposted = all.filter((_, index) => !isPosted[index]);
    await gather(context, unposted);
    const batches = await Promise.all(
      all.map(({ id }) => batchOf(context, id)),
    );
    const cards = new Map<string, Hold>();
    for (const [index, hold] of all.entries()) {
      const batch = batches[index];
      if (!batch || isPosted[index] || hasOwnCard(batch, hold))
        cards.set(hold.id, hold);
      if (batch) cards.set(batch.id, hold);
    }
    return cards;
  }

  async #queueCards(all: Hold[], { newOnly = false } = {}) {
    const cards = await this.#assignCards(all);
    for (const queue of this.#queues) {
      const jobs = [...cards].map(async ([id, hold]): Promise<DeliveryJob> => {
        const priority = (await this.#isPosted(queue, id))
          ? PRIORITY.edit
          : priorityOfNewCard(severityOfHold(hold));
        return { kind: "card", id, priority };
      });
      const isWanted = (job: DeliveryJob) =>
        !newOnly || job.priority !== PRIORITY.edit;
      await queue.add((await Promise.all(jobs)).filter(isWanted));
    }
  }

  async #queueQuestions(findingIds: string[]): Promise<void> {
    const { ledger } = this.#context;
    const jobs = (await ledger.getMany(ifReadable(findings), findingIds))
      .filter(({ report }) => report.posted)
      .map(({ id, report, answer }): DeliveryJob => {
        const priority = answer
          ? PRIORITY.edit
          : priorityOfNewCard(report.severity);
        return { kind: "question", id, priority };
      });
    for (const queue of this.#queues) await queue.add(jobs);
  }

  async #queueNotice(entryId: string, { person, notice }: NoticeEvent) {
    const [queue] = queuesReaching(this.#context, person, this.#queues);
    if (!queue) return;
    if ("hold" in notice) return this.#requestCopy(queue, person, notice);
    const id = `n_${entryId}`;
    const priority = notice.kind === "alert" ? PRIORITY.alert : PRIORITY.other;
    return queue.add([{ kind: "notice", id, person, notice, priority }]);
  }

  /** Asks for one more copy of a hold's card, or of its batch's, in a person's DMs. */
  async #requestCopy(queue: DeliveryQueue, person: string, notice: HoldNotice) {
    const { kind, hold } = notice;
    const all = await this.#context.ledger.getMany(holds, [hold]);
    // Whoever approved it at the terminal saw it fail there.
    if (kind === "setback" && all[0]?.votes[0]?.surface === TERMINAL) return;
    const cards = await this.#assignCards(all);
    const batch = await batchIdOf(this.#context, hold);
    // One reminder serves for a whole batch, but a call that has its own card has its own outcome.
    const isOfOwnCard = !batch || (kind === "setback" && cards.has(hold));
    const copies = this.#copies(queue, isOfOwnCard ? hold : batch);
    const isReminder = (copy: Copy) =>
      copy.person === person &&
      (copy.occasion === "reminder" || copy.occasion === "escalation");
    if (batch && kind !== "setback" && (await copies.all()).some(isReminder))
      return;
    await copies.request({ person, occasion: kind });
    await this.#queueCards(all);
  }
}
