import { Rejection, Violation } from "../rejection.mjs";
import { ACK_LIMIT_MS } from "../seen.mjs";
import { EPHEMERAL } from "./guild.mjs";
import { checkMessage, checkModal } from "./limits.mjs";
import { edit, wireMessage } from "./messages.mjs";

export const MODAL_SUBMIT = 5;

function reply(guild, interaction, payload, files) {
  const onlyFor = payload.flags & EPHEMERAL ? interaction.user : undefined;
  const message = guild.store(interaction.channel, payload, { onlyFor, files });
  interaction.touched.add(message);
  return message;
}

function change(interaction, message, body, files) {
  if (!message || message.deleted) throw new Rejection(10008);
  interaction.touched.add(edit(message, body, files));
  return message;
}

function applyCallback(guild, interaction, { type, data = {} }, files) {
  const { source } = interaction;
  if (type === 4) {
    checkMessage(data, files);
    return reply(guild, interaction, data, files);
  }
  if (type === 5) {
    const message = reply(guild, interaction, { flags: data?.flags }, []);
    return Object.assign(message, { loading: true });
  }
  if (type === 6 && source) return source;
  if (type === 7 && source) return change(interaction, source, data, files);
  if (type === 9 && interaction.type !== MODAL_SUBMIT) {
    checkModal(data);
    interaction.modal = data;
    return undefined;
  }
  throw new Violation(50035, `callback type ${type} does not fit here`);
}

function callback(guild, { params, body, files, query, at }) {
  const interaction = guild.interactions.get(params.interaction_token);
  if (interaction?.answered) throw new Violation(40060);
  if (!interaction || at - interaction.at > ACK_LIMIT_MS) {
    throw new Violation(10062, "no first response in 3 s");
  }
  const original = applyCallback(guild, interaction, body, files);
  Object.assign(interaction, { original, answered: true });
  interaction.onAnswer(at - interaction.at);
  if (query.with_response !== "true") return undefined;
  return {
    interaction: { id: interaction.id, type: interaction.type },
    resource: { type: body.type, message: original && wireMessage(original) },
  };
}

function answered(guild, { webhook_token }) {
  const interaction = guild.interactions.get(webhook_token);
  if (!interaction?.answered) throw new Violation(10015, "not acknowledged");
  if (Date.now() - interaction.at > 15 * 60_000) throw new Violation(50027);
  return interaction;
}

function followUp(guild, { params, body, files }) {
  const interaction = answered(guild, params);
  const { original } = interaction;
  // The first follow-up to a deferred reply fills that reply in.
  if (original?.loading) {
    return wireMessage(change(interaction, original, body, files));
  }
  checkMessage(body, files);
  return wireMessage(reply(guild, interaction, body, files));
}

function addressed(guild, params) {
  const interaction = answered(guild, params);
  const message = params.message_id
    ? [...interaction.touched].find(({ id }) => id === params.message_id)
    : interaction.original;
  if (!message || message.deleted) throw new Rejection(10008);
  return { interaction, message };
}

const WEBHOOK = "/webhooks/{webhook_id}/{webhook_token}";

const routesOf = (path) => ({
  [`GET ${path}`]: (guild, { params }) =>
    wireMessage(addressed(guild, params).message),
  [`PATCH ${path}`](guild, { params, body, files }) {
    const { interaction, message } = addressed(guild, params);
    return wireMessage(change(interaction, message, body, files));
  },
  [`DELETE ${path}`](guild, { params }) {
    addressed(guild, params).message.deleted = true;
  },
});

export const interactionRoutes = {
  "POST /interactions/{interaction_id}/{interaction_token}/callback": callback,
  [`POST ${WEBHOOK}`]: followUp,
  ...routesOf(`${WEBHOOK}/messages/@original`),
  ...routesOf(`${WEBHOOK}/messages/{message_id}`),
};
