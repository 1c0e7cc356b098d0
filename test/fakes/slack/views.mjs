import { Rejection, Violation } from "../rejection.mjs";
import { ACK_LIMIT_MS } from "../seen.mjs";
import { checkView } from "./limits.mjs";
import { APP, TEAM } from "./workspace.mjs";

export function wireView({ id, hash, payload, stack }) {
  return {
    private_metadata: "",
    ...payload,
    id,
    hash,
    team_id: TEAM,
    app_id: APP,
    root_view_id: stack[0]?.id ?? id,
    state: { values: {} },
  };
}

function spendTrigger(workspace, trigger) {
  const interaction = workspace.interactions.get(trigger);
  if (!interaction) throw new Violation("invalid_trigger_id");
  if (interaction.triggerSpent) throw new Violation("exchanged_trigger_id");
  if (Date.now() - interaction.at > ACK_LIMIT_MS) {
    throw new Violation("expired_trigger_id");
  }
  interaction.triggerSpent = true;
  return interaction;
}

export function replaceView(workspace, view, payload) {
  checkView(payload);
  return Object.assign(view, { payload, hash: workspace.nextId("hash") });
}

export function pushView(workspace, { stack, user, replies }, payload) {
  if (stack.length >= 3) throw new Violation("push_limit_reached");
  const view = { id: workspace.nextId("V"), stack, user, replies };
  replaceView(workspace, view, payload);
  workspace.views.set(view.id, view);
  stack.push(view);
  return view;
}

export const viewMethods = {
  "views.open"(workspace, body) {
    const interaction = spendTrigger(workspace, body.trigger_id);
    if (interaction.stack.length > 0) {
      throw new Violation("invalid_trigger_id", "a modal is open: push to it");
    }
    return { view: wireView(pushView(workspace, interaction, body.view)) };
  },

  "views.push"(workspace, body) {
    const interaction = spendTrigger(workspace, body.trigger_id);
    if (interaction.stack.length === 0) throw new Violation("not_found");
    return { view: wireView(pushView(workspace, interaction, body.view)) };
  },

  "views.update"(workspace, body) {
    const view = body.view_id
      ? workspace.views.get(body.view_id)
      : [...workspace.views.values()].findLast(
          ({ payload }) => payload.external_id === body.external_id,
        );
    if (!view?.stack.includes(view)) throw new Rejection("not_found");
    if (body.hash && body.hash !== view.hash) {
      throw new Rejection("hash_conflict");
    }
    return { view: wireView(replaceView(workspace, view, body.view)) };
  },

  "views.publish"(workspace, body) {
    if (!workspace.hasHomeTab) throw new Rejection("not_enabled");
    const home = { stack: [], user: body.user_id };
    const view = pushView(workspace, home, body.view);
    workspace.homes.set(body.user_id, view);
    return { view: wireView(view) };
  },
};
