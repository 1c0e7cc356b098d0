// What a search needs to know of past calls, folded from the ledger's events. Whole records would
// take several times the memory, so those are read only for the rows that are shown.
import { searchable } from "../calls/search.ts";
import { type AllowedCallEvent, grantMakersOf } from "../holds/allowed-call.ts";
import { escalationTime } from "../holds/deadlines.ts";
import { type HoldEvent, isOpening, newHold } from "../holds/events.ts";
import type { Asked } from "../holds/hold.ts";
import { type Traits, traitsOfCall } from "./filter.ts";

/** Beyond either limit the oldest calls are dropped. The audit still finds them. */
const MOST_CALLS = 200_000;
const MOST_CHARACTERS = 50_000_000;

/** Who may see a call. Calls share these objects, so that each is judged once in a search. */
export type Readers =
  | Pick<Asked, "requester" | "ruling">
  /** For a call that had no card: besides the managers, these people. */
  | { people: (string | undefined)[] };

export interface IndexedCall {
  id: string;
  openedAt: number;
  /** When it stopped waiting. An escalation that was due later never showed it to anyone. */
  closedAt?: number;
  readers: Readers;
  /** Who voted on it as a cover, and so may see it after the absence. */
  covers?: string[];
  traits: Traits;
}

export function isEscalated(call: IndexedCall, now: number): boolean {
  const { readers, openedAt, closedAt = now } = call;
  if ("people" in readers) return false;
  return closedAt >= (escalationTime({ ...readers, openedAt }) ?? Infinity);
}

export class CallIndex {
  /** Oldest first. */
  readonly calls = new Map<string, IndexedCall>();
  readonly #readers = new Map<string, Readers>();
  #characters = 0;

  /** Every distinct set of readers that a held call has had. */
  get asked() {
    return [...this.#readers.values()].filter((one) => "ruling" in one);
  }

  follow(event: HoldEvent | AllowedCallEvent): void {
    if (event.type === "call.passed") {
      const { pass, args, at } = event;
      const people = [pass.requester, ...grantMakersOf(pass)];
      this.#add(pass.id, at, { people }, traitsOfCall(pass, args));
    } else if (isOpening(event)) {
      const hold = newHold(event);
      const { id, openedAt, requester, ruling } = hold;
      const readers = { requester, ruling: { terms: ruling.terms } };
      this.#add(id, openedAt, readers, traitsOfCall(hold, event.args));
      if (event.type === "job.blocked") this.#change(event);
    } else if ("hold" in event) {
      this.#change(event);
    }
  }

  #change(event: HoldEvent): void {
    const call = this.calls.get(event.hold);
    if (!call) return;
    if ("vote" in event && event.vote.covers)
      call.covers = [...(call.covers ?? []), event.vote.person];
    switch (event.type) {
      case "hold.ruled":
        if ("ruling" in call.readers) {
          const ruling = { terms: event.ruling.terms };
          call.readers = this.#shared({ ...call.readers, ruling });
        }
        return;
      case "hold.raised":
        call.traits.severity = event.severity;
        return;
      case "hold.edited": {
        const { edits, headline } = event.edited;
        this.#addWords(
          call,
          headline,
          JSON.stringify(edits.map(({ after }) => after)),
        );
        return;
      }
      case "hold.voted":
        this.#addWords(call, event.vote.person, event.vote.reason);
        return;
      case "hold.denied":
        this.#addWords(call, event.vote.person, event.vote.reason);
        call.closedAt = event.at;
        return;
      case "hold.reopened":
      case "hold.recounted": {
        const left = event.votes?.filter(({ covers }) => covers);
        call.covers = left?.map(({ person }) => person);
        call.closedAt = undefined;
        return;
      }
      case "hold.withdrawn":
        call.covers = call.covers?.filter((one) => one !== event.by.person);
        call.closedAt = undefined;
        return;
      case "job.blocked":
      case "hold.approved":
      case "hold.allowed":
      case "hold.blocked":
      case "hold.expired":
      case "hold.cancelled":
        call.closedAt ??= event.at;
    }
  }

  #add(id: string, openedAt: number, readers: Readers, traits: Traits): void {
    this.calls.set(id, {
      id,
      openedAt,
      readers: this.#shared(readers),
      traits,
    });
    this.#characters += traits.text.length;
    const isFull = () =>
      this.calls.size > MOST_CALLS || this.#characters > MOST_CHARACTERS;
    if (!isFull()) return;
    for (const oldest of this.calls.values()) {
      this.calls.delete(oldest.id);
      this.#characters -= oldest.traits.text.length;
      if (!isFull()) return;
    }
  }

  #addWords({ traits }: IndexedCall, ...words: (string | undefined)[]): void {
    const added = searchable(["", ...words]);
    this.#characters += added.length;
    traits.text += added;
  }

  #shared(readers: Readers): Readers {
    const key = JSON.stringify(readers);
    const known = this.#readers.get(key) ?? readers;
    this.#readers.set(key, known);
    return known;
  }
}
