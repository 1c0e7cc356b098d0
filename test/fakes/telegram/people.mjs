import { fillInputs, findButton } from "../driver.mjs";
import { Seen } from "../seen.mjs";
import { until } from "../until.mjs";
import { snapshot } from "./reading.mjs";
import { CHANNELS, wireChat, wireMessage, wireUser } from "./world.mjs";

/** Telegram does not say how long a press can be answered. */
const ANSWER_LIMIT_MS = 15_000;
const FIELD = "✎ ";

const keysOf = ({ payload }) =>
  payload.reply_markup?.inline_keyboard?.flat() ?? [];
const isSheet = (message) => keysOf(message).at(-1)?.text === "Cancel";
const isPrompt = ({ payload }) => payload.reply_markup?.force_reply;

/** What people do in Telegram: press, reply and type a command. */
export class People {
  constructor(world, loopback) {
    Object.assign(this, { world, loopback });
  }

  #since(clock) {
    return this.world.messages.filter(
      ({ changed, deleted }) => changed > clock && !deleted,
    );
  }

  #promptOf(sheet) {
    return this.#since(sheet.id).findLast(
      (one) => isPrompt(one) && one.under === sheet.id,
    );
  }

  /** A sheet, with its prompt if it has one field, reads as a form. */
  #form({ user, target, clock }) {
    const sheet = this.#since(clock).find(
      (one) =>
        isSheet(one) &&
        one.id > clock &&
        (one.under ?? target) === target &&
        snapshot(one).pings.includes(user),
    );
    if (!sheet) return undefined;
    const shown = snapshot(sheet);
    const prompt = this.#promptOf(sheet);
    const labels = shown.buttons
      .filter((label) => label.startsWith(FIELD))
      .map((label) => label.slice(FIELD.length));
    if (labels.length === 0 && !prompt) return undefined;
    const isSingle = labels.length === 0;
    if (isSingle) labels.push(prompt.payload.text.split(":")[0]);
    const form = {
      ...shown,
      user,
      title: shown.text.split(" · ")[0],
      inputs: labels.map((label) => ({ id: label, label })),
      submitLabel: shown.buttons.at(-2),
      prompt: isSingle ? snapshot(prompt) : undefined,
    };
    form.submit = (values) => this.submit(form, values);
    return form;
  }

  #seen(user, target, query) {
    const { clock } = this.world;
    const replies = () => {
      const { show_alert: isPopUp, text } = query?.answer ?? {};
      const popUp = { channel: user, payload: { text }, files: [] };
      const sent = this.#since(clock).filter(
        (one) => one.channel === user && !isSheet(one) && !isPrompt(one),
      );
      return [...(isPopUp ? [popUp] : []), ...sent].map(snapshot);
    };
    return new Seen({
      replies,
      form: () => this.#form({ user, target, clock }),
      files: () => replies().flatMap(({ files }) => files),
    });
  }

  /** Resolves once `isTaken`, or when the person has given up. */
  async #deliver(seen, content, isTaken) {
    const at = Date.now();
    const update = this.world.push(content);
    await until(() => isTaken(update), "an answer", ANSWER_LIMIT_MS).then(
      () => Object.assign(seen, { ackMs: Date.now() - at }),
      () => this.loopback.violate("update", "no answer in 15 s", "late_ack"),
    );
    return seen;
  }

  /** A client can send any `data`, whatever the buttons hold. */
  press(target, data, user) {
    const id = String(this.world.queries.size + 1);
    const query = {};
    this.world.queries.set(id, query);
    const message = wireMessage({ ...target, payload: target });
    return this.#deliver(
      this.#seen(user, target.id, query),
      { callback_query: { id, from: wireUser(user), message, data } },
      () => query.answer,
    );
  }

  click(target, label, user = target.user, options = {}) {
    const { callback_data } = findButton(target, label, options).element;
    return this.press(target, callback_data, user);
  }

  /** Any other option goes into the message as it is. */
  say(user, text, { channel = user, replyTo, ...more } = {}) {
    const message = {
      message_id: ++this.world.clock,
      from: wireUser(user),
      chat: wireChat(channel),
      date: Math.floor(Date.now() / 1000),
      text,
      reply_to_message:
        replyTo && wireMessage({ ...replyTo, payload: replyTo }),
      ...more,
    };
    return this.#deliver(
      this.#seen(user),
      { message },
      (update) => !this.world.updates.includes(update),
    );
  }

  command(user, text = "", { dm, channel = CHANNELS.approvals } = {}) {
    return this.say(user, `/desk ${text}`, { channel: dm ? user : channel });
  }

  async submit(form, values) {
    const { user, channel, prompt } = form;
    const sheet = this.world.find(channel, form.id);
    const filled = fillInputs(form, values).filter(({ value }) => value);
    if (prompt && filled[0])
      return this.say(user, filled[0].value, { channel, replyTo: prompt });
    for (const { label, value } of filled) {
      const { edits } = sheet;
      await this.click(form, FIELD + label, user);
      const replyTo = snapshot(await until(() => this.#promptOf(sheet)));
      await this.say(user, value, { channel, replyTo });
      await until(() => sheet.edits > edits, "the form to show the reply");
    }
    return this.click(snapshot(sheet), form.submitLabel, user);
  }
}
