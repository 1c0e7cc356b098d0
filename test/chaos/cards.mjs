import { decodeButton } from "../../dist/src/cards/button.js";
import { snapshot as discordSnapshot } from "../fakes/discord/people.mjs";
import { snapshot as slackSnapshot } from "../fakes/slack/people.mjs";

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
  const status = STATUS_OF_HEADLINE[/^\W*([\w ,]+):/.exec(text)?.[1]];
  const details = controls.find(({ label }) => label === "Details")?.element;
  if (!status || !details) return undefined;
  const { item, round } = decodeButton(details.value ?? details.custom_id);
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

/** One platform's cards by call. The fakes' own look-ups read every message each time. */
export class Cards {
  #byCall = new Map();
  #indexed = 0;
  #fake;
  #snapshot;

  constructor(fake) {
    this.#fake = fake;
    this.#snapshot = fake.name === "slack" ? slackSnapshot : discordSnapshot;
  }

  /** The copies as they are now. Each has the `message` to click on. */
  of(call) {
    const { messages } = this.#fake.workspace ?? this.#fake.guild;
    for (const stored of messages.slice(this.#indexed)) {
      const name = !stored.onlyFor && readCard(this.#snapshot(stored))?.call;
      if (name)
        this.#byCall.set(name, [...(this.#byCall.get(name) ?? []), stored]);
    }
    this.#indexed = messages.length;
    return (this.#byCall.get(call.name) ?? []).map((stored) => {
      const message = this.#snapshot(stored);
      return { ...readCard(message), message };
    });
  }

  /** Every state that a card was given since the last look. In chat, that is how a decision is acknowledged. */
  takeShown() {
    return this.#fake.requests
      .splice(0)
      .filter(({ kind }) => kind === "post" || kind === "update")
      .flatMap(
        ({ body }) =>
          readCard(this.#snapshot({ payload: body, files: [] })) ?? [],
      );
  }
}
