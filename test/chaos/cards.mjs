import { decodeButton } from "../../dist/src/cards/message/button.js";
import { snapshot as discordSnapshot } from "../fakes/discord/people.mjs";
import { snapshot as slackSnapshot } from "../fakes/slack/people.mjs";
import { snapshot as telegramSnapshot } from "../fakes/telegram/reading.mjs";

const SNAPSHOTS = {
  slack: slackSnapshot,
  discord: discordSnapshot,
  telegram: telegramSnapshot,
};

const STATUS_OF_HEADLINE = {
  "Approval needed": "pending_approval",
  Approved: "approved",
  "Approved and collected": "used",
  "Approved and done": "succeeded",
  "Approved, but it failed": "failed",
  "Approval lapsed": "lapsed",
  Denied: "denied",
  Expired: "expired",
  Cancelled: "cancelled",
};

/** What a person reads on a card. Undefined for any other message. */
function readCard(message) {
  const { text, controls, buttons } = message;
  const [, headline] = /^\W*(?:Urgent, [\w ]+ · )?([\w ,]+):/.exec(text) ?? [];
  const status = STATUS_OF_HEADLINE[headline];
  const details = controls.find(({ label }) => label === "Details")?.element;
  if (!status || !details) return undefined;
  const { item, round } = decodeButton(
    details.value ?? details.custom_id ?? details.callback_data,
  );
  const names = /(?:Approved|Denied) by ((?:[a-z]+, )+)/.exec(text)?.[1];
  return {
    source: "card",
    call: /order-\d+/.exec(text)?.[0],
    hold: item,
    status,
    round,
    decidedBy: names?.slice(0, -2),
    buttons,
    channel: message.channel,
  };
}

const STATUS_OF_TALLY = {
  waiting: "pending_approval",
  approved: "approved",
  "approved and collected": "used",
  "approved and done": "succeeded",
  "approved but failed": "failed",
};

/** What a person reads on a batch's card: how many of its calls are in each state. */
function readBatch({ text, buttons, channel }) {
  const [, size, waiting] = /Batch of (\d+) calls, (\w+) wait/.exec(text) ?? [];
  if (!size) return undefined;
  const line = /^\d+ [a-z].*/m.exec(
    size === waiting ? `${size} waiting` : text,
  );
  const tally = [...line[0].matchAll(/(\d+) ([a-z ]*[a-z])/g)].map(
    ([, count, words]) => [STATUS_OF_TALLY[words] ?? words, Number(count)],
  );
  const batch = /\bb_[\da-f]+/.exec(text)[0];
  return { batch, tally: Object.fromEntries(tally), buttons, channel };
}

/** One platform's cards by call. The fakes' own look-ups read every message each time. */
export class Cards {
  #byName = new Map();
  /** When the cards of each call and batch were posted or changed. */
  writtenAt = new Map();
  #indexed = 0;
  #fake;
  #snapshot;

  constructor(fake) {
    this.#fake = fake;
    this.#snapshot = SNAPSHOTS[fake.name];
  }

  /** The messages about a call or a batch, as they are now. */
  #about(name) {
    const { messages } =
      this.#fake.workspace ?? this.#fake.guild ?? this.#fake.world;
    for (const stored of messages.slice(this.#indexed)) {
      if (stored.onlyFor) continue;
      const message = this.#snapshot(stored);
      const key = readCard(message)?.call ?? readBatch(message)?.batch;
      if (key)
        this.#byName.set(key, [...(this.#byName.get(key) ?? []), stored]);
    }
    this.#indexed = messages.length;
    return (this.#byName.get(name) ?? []).map((one) => this.#snapshot(one));
  }

  /** Telegram has no history in which to find a lost post, so only the last in each place is kept true. */
  #kept(cards) {
    if (this.#fake.name !== "telegram") return cards;
    const placed = cards.map((one) => [`${one.hold} ${one.channel}`, one]);
    return [...new Map(placed).values()];
  }

  /** A call's own cards. Each has the `message` to click on. */
  of(call) {
    return this.#kept(
      this.#about(call.name).map((message) => ({
        ...readCard(message),
        message,
      })),
    );
  }

  ofBatch(id) {
    return this.#kept(this.#about(id).map(readBatch));
  }

  /** Every state that a card was given since the last look. In chat, that is how a decision is acknowledged. */
  takeShown() {
    const shown = [];
    for (const { kind, body, at } of this.#fake.requests.splice(0)) {
      if (kind !== "post" && kind !== "update") continue;
      const message = this.#snapshot({ payload: body, files: [] });
      const card = readCard(message);
      const name = card?.call ?? readBatch(message)?.batch;
      if (name)
        this.writtenAt.set(name, [...(this.writtenAt.get(name) ?? []), at]);
      if (card?.call) shown.push({ ...card, at });
    }
    return shown;
  }
}
