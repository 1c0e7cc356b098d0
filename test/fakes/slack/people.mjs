import { setTimeout as sleep } from "node:timers/promises";
import { fillInputs, findButton } from "../driver.mjs";
import { Rejection } from "../rejection.mjs";
import { Seen } from "../seen.mjs";
import { respond, wireMessage } from "./messages.mjs";
import { read } from "./reading.mjs";
import { pushView, replaceView, wireView } from "./views.mjs";
import { APP, CHANNELS, TEAM, USERS } from "./workspace.mjs";

const nameOf = (user) =>
  Object.keys(USERS).find((name) => USERS[name] === user) ?? "someone";

export function snapshot(message) {
  const { id, channel, files, edits, onlyFor } = message;
  return { ...read(message.payload), id, channel, files, edits, user: onlyFor };
}

/** Real Slack sometimes sends null for a filled-in field that was not touched. */
function stateOf(inputs, { untouchedAsNull }) {
  const entries = inputs.map(({ id, element, value, initial }) => {
    const isLost = untouchedAsNull && value === initial;
    const key = element.type === "datepicker" ? "selected_date" : "value";
    const state = { type: element.type, [key]: (!isLost && value) || null };
    return [id, { [element.action_id]: state }];
  });
  return { values: Object.fromEntries(entries) };
}

/** What people do in Slack: click, submit and type a command. */
export class People {
  constructor(workspace, socketMode, loopback) {
    Object.assign(this, { workspace, socketMode, loopback });
  }

  form(view) {
    if (!view) return undefined;
    const { id, user, payload } = view;
    const form = { ...read(payload), id, user, title: payload.title?.text };
    form.submitLabel = payload.submit?.text;
    form.submit = (values, options) => this.submit(form, values, options);
    return form;
  }

  #begin(user, { stack = [], ...place }) {
    const { workspace } = this;
    const id = workspace.nextId("trigger");
    const interaction = { id, user, stack, ...place, at: Date.now() };
    Object.assign(interaction, { replies: new Set(), responses: 0 });
    workspace.interactions.set(id, interaction);
    const earlier = workspace.messages.length;
    const readable = ({ channel }) =>
      [undefined, user].includes(workspace.channels.get(channel)?.user);
    interaction.responseUrl = `${workspace.url}/response_url/${id}`;
    interaction.seen = new Seen({
      replies: () =>
        [...interaction.replies].filter((one) => !one.deleted).map(snapshot),
      form: () => this.form(stack.at(-1)),
      files: () =>
        workspace.messages
          .slice(earlier)
          .filter(readable)
          .flatMap(({ files }) => files),
    });
    return interaction;
  }

  async #send(interaction, type, payload, onAck = () => {}) {
    const { seen, id, at } = interaction;
    const common = { api_app_id: APP, trigger_id: id };
    const ack = await this.socketMode.deliver(type, { ...common, ...payload });
    if (!ack) {
      this.loopback.violate(type, "not acknowledged in 3 s", "late_ack");
      return seen;
    }
    seen.ackMs = Date.now() - at;
    // Slack promises no order between an acknowledgement and the Web API calls that follow it.
    if (this.workspace.ackLagMs) await sleep(this.workspace.ackLagMs);
    try {
      onAck(ack.payload ?? {});
    } catch (error) {
      if (!(error instanceof Rejection)) throw error;
      this.loopback.violate(type, error.detail, error.code);
    }
    return seen;
  }

  #who(user, { otherWorkspace }) {
    const team_id = otherWorkspace ? "T0ELSEWHERE" : TEAM;
    const { grid } = this.workspace;
    return {
      enterprise: grid ? { id: grid, name: "Example Grid" } : null,
      team: { id: TEAM, domain: "example" },
      user: { id: user, username: nameOf(user), name: nameOf(user), team_id },
    };
  }

  async click(target, label, user = target.user, options = {}) {
    const view = this.workspace.views.get(target.id);
    if (view && label === target.submitLabel) {
      return this.submit(target, {}, options);
    }
    const { element, blockId } = findButton(target, label, options);
    const source = this.workspace.messages.find(({ id }) => id === target.id);
    const { channel } = target;
    const stack = view?.payload.type === "modal" ? view.stack : [];
    const interaction = this.#begin(user, { source, channel, stack });
    const place = view
      ? { container: { type: "view", view_id: view.id }, view: wireView(view) }
      : this.#messagePlace(target, interaction);
    const { action_id, value, text } = element;
    const action = { type: "button", action_id, value, text };
    return this.#send(interaction, "interactive", {
      type: "block_actions",
      ...this.#who(user, options),
      ...place,
      actions: [
        { ...action, block_id: blockId, action_ts: this.workspace.nextTs() },
      ],
    });
  }

  #messagePlace({ id, channel, raw, user: onlyFor }, { responseUrl }) {
    return {
      container: {
        type: "message",
        message_ts: id,
        channel_id: channel,
        is_ephemeral: Boolean(onlyFor),
      },
      channel: { id: channel, name: this.workspace.channels.get(channel).name },
      // Slack does not send an ephemeral message back with a click on it.
      message: onlyFor ? undefined : wireMessage({ id, payload: raw }),
      response_url: responseUrl,
    };
  }

  async submit(form, values, options = {}) {
    const { workspace } = this;
    const view = workspace.views.get(form.id);
    if (!form.submitLabel) throw new Error(`"${form.title}" has no submit.`);
    const state = stateOf(fillInputs(form, values), options);
    const { stack, user } = view;
    const interaction = this.#begin(user, { stack });
    // A form has no address of its own to answer at, so answers come by that of the click that opened it.
    interaction.replies = view.replies ?? interaction.replies;
    const payload = {
      type: "view_submission",
      ...this.#who(user, options),
      view: { ...wireView({ ...view, payload: form.raw }), state },
      response_urls: [],
    };
    return this.#send(interaction, "interactive", payload, (ack) => {
      const action = ack.response_action;
      if (action === "errors") interaction.seen.errors = ack.errors;
      else if (action === "update") replaceView(workspace, view, ack.view);
      else if (action === "push") pushView(workspace, view, ack.view);
      else if (action === "clear") stack.length = 0;
      else stack.pop();
    });
  }

  /** Slack sends the same event for the Messages tab. */
  async openHome(user, tab = "home") {
    const channel = this.workspace.dmWith(user).id;
    await this.#send(this.#begin(user, {}), "events_api", {
      type: "event_callback",
      team_id: TEAM,
      event: { type: "app_home_opened", user, channel, tab },
    });
  }

  async command(user, text = "", options = {}) {
    const { workspace } = this;
    const { dm, channel: named = CHANNELS.approvals } = options;
    const channel = dm ? workspace.dmWith(user) : workspace.channels.get(named);
    const interaction = this.#begin(user, { channel: channel.id });
    const payload = {
      command: "/desk",
      text,
      team_id: this.#who(user, options).user.team_id,
      enterprise_id: workspace.grid,
      user_id: user,
      user_name: nameOf(user),
      channel_id: channel.id,
      channel_name: channel.name,
      response_url: interaction.responseUrl,
    };
    return this.#send(interaction, "slash_commands", payload, (ack) => {
      if (ack.text || ack.blocks) respond(workspace, interaction, ack);
    });
  }
}
