import { fillInputs, findButton } from "../driver.mjs";
import { ACK_LIMIT_MS, Seen } from "../seen.mjs";
import { until } from "../until.mjs";
import { optionsFor } from "./command-line.mjs";
import {
  APP,
  CHANNELS,
  GUILD,
  OTHER_GUILD,
  wireMember,
  wireUser,
} from "./guild.mjs";
import { MODAL_SUBMIT } from "./interactions.mjs";
import { wireMessage } from "./messages.mjs";
import { read, shownFiles } from "./reading.mjs";
import { validatorFor } from "./spec.mjs";

const COMMAND = 2;
const COMPONENT = 3;

export function snapshot(message) {
  const { id, channel, edits, onlyFor } = message;
  const files = shownFiles(message);
  const { notification } = message;
  return {
    ...read(message.payload),
    notification,
    id,
    channel,
    files,
    edits,
    user: onlyFor,
  };
}

function submitted({ id, value, labelled }) {
  const component = { type: 4, custom_id: id, value };
  return labelled
    ? { type: 18, component }
    : { type: 1, components: [component] };
}

/** What people do in Discord: click, submit and type a command. */
export class People {
  #openers = new WeakMap();

  constructor(guild, gateway, loopback) {
    Object.assign(this, { guild, gateway, loopback });
  }

  #form(interaction) {
    const { modal, user } = interaction;
    if (!modal) return undefined;
    const form = { ...read(modal), user, title: modal.title };
    form.submitLabel = "Submit";
    form.submit = (values, options) => this.submit(form, values, options);
    this.#openers.set(form, interaction);
    return form;
  }

  #place({ user, channel: id }, { otherWorkspace }) {
    const channel = this.guild.wireChannel(this.guild.channels.get(id));
    if (channel.type === 1) {
      return { channel, channel_id: id, user: wireUser(user), context: 1 };
    }
    const guild_id = otherWorkspace ? OTHER_GUILD : GUILD;
    return {
      guild_id,
      channel: { ...channel, guild_id },
      channel_id: id,
      member: { ...wireMember(user), permissions: "117760" },
      context: 0,
    };
  }

  #seenBy(interaction) {
    const replies = () =>
      [...interaction.touched]
        .filter((one) => one.onlyFor && !one.deleted && !one.loading)
        .map(snapshot);
    return new Seen({
      replies,
      form: () => this.#form(interaction),
      files: () => replies().flatMap(({ files }) => files),
    });
  }

  async #send(interaction, data, options) {
    const { guild, gateway } = this;
    if (!gateway.connected) {
      throw new Error("Nothing is connected to the fake Discord.");
    }
    // Compiling takes a while, and must not come out of the client's three seconds.
    validatorFor(
      "POST /interactions/{interaction_id}/{interaction_token}/callback",
    );
    const id = guild.nextId();
    const token = `token-${id}`;
    Object.assign(interaction, { id, touched: new Set(), at: Date.now() });
    guild.interactions.set(token, interaction);
    const seen = this.#seenBy(interaction);
    seen.ackMs = await new Promise((resolve) => {
      const timer = setTimeout(resolve, ACK_LIMIT_MS);
      interaction.onAnswer = (ms) => {
        clearTimeout(timer);
        resolve(ms);
      };
      gateway.broadcast("INTERACTION_CREATE", {
        id,
        token,
        data,
        type: interaction.type,
        application_id: APP,
        version: 1,
        message: interaction.source && wireMessage(interaction.source),
        ...this.#place(interaction, options),
        app_permissions: guild.permissionBits,
        locale: "en-GB",
        entitlements: [],
        authorizing_integration_owners: { 0: GUILD },
        attachment_size_limit: 10 * 1024 * 1024,
      });
    });
    if (seen.ackMs === undefined) {
      this.loopback.violate("interaction", "no response in 3 s", "late_ack");
    }
    return seen;
  }

  async click(target, label, user = target.user, options = {}) {
    if (label === target.submitLabel) return this.submit(target, {}, options);
    const { custom_id } = findButton(target, label, options).element;
    if (!custom_id) throw new Error(`"${label}" is a link; it sends nothing.`);
    const source = this.guild.messages.find(({ id }) => id === target.id);
    return this.#send(
      { type: COMPONENT, user, source, channel: target.channel },
      { component_type: 2, custom_id },
      options,
    );
  }

  async submit(form, values, options = {}) {
    const opener = this.#openers.get(form);
    const { user, source, channel } = opener;
    const components = fillInputs(form, values).map(submitted);
    opener.modal = undefined;
    return this.#send(
      { type: MODAL_SUBMIT, user, source, channel },
      { custom_id: form.raw.custom_id, components },
      options,
    );
  }

  async command(user, text = "", options = {}) {
    const { guild } = this;
    const command = await until(
      () => guild.commands.get("desk"),
      "/desk to be registered",
    );
    const { dm, channel = CHANNELS.approvals } = options;
    const { id, name } = command;
    return this.#send(
      { type: COMMAND, user, channel: dm ? guild.dmWith(user).id : channel },
      { id, name, type: 1, options: optionsFor(command, text) },
      options,
    );
  }
}
