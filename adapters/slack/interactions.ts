import { setTimeout as sleep } from "node:timers/promises";
import type { App, BlockButtonAction, ViewSubmitAction } from "@slack/bolt";
import { decodeButton } from "../../src/cards/message/button.ts";
import type { ChatActor } from "../../src/team/actor.ts";
import { SECOND } from "../../src/time/duration.ts";
import {
  type Conversation,
  type FormReply,
  type MessageReply,
  type Reply,
  respond,
  textReply,
  UNCONFIRMED,
} from "../chat/replies.ts";
import type { SlackClient } from "./api.ts";
import type { Home } from "./home.ts";
import { FORM_ID, messageOfReply, modalOf, readSubmission } from "./modals.ts";
import { contentOf } from "./platform.ts";

/** A modal can be opened for only 3 seconds after the press, and opening it is a request of its own. */
const MODAL_TIMEOUT_MS = SECOND;
/** Slack does not say when it has applied an acknowledgement, so an update that must follow one waits. */
const ACK_DELAY_MS = SECOND;

/** These buttons show their reply in a modal, which has to be opened before the reply is ready. */
const OPENS_MODAL = ["details", "review", "edit"];

const LOADING = textReply("One moment…");
const NOT_OPENED = textReply(
  "Slack did not open the window, and nothing was changed. Press the button again.",
);

/** Who sent a press, a form or a command. */
export interface Sender {
  user: string;
  workspace?: string;
  /** The Enterprise Grid that the workspace is part of. */
  grid?: string;
}

function senderOf(body: BlockButtonAction | ViewSubmitAction): Sender {
  const { user, enterprise } = body;
  return { user: user.id, workspace: user.team_id, grid: enterprise?.id };
}

/** Of the replies to a press in a list, only the list as it now stands takes that one's place. */
const isList = (
  reply: Reply | FormReply,
): reply is MessageReply & { replaces: true } =>
  reply.kind === "message" && reply.replaces === true;

/** The ways to show one person a reply. Each falls back to a DM. */
function repliesTo(client: SlackClient, { chatId }: ChatActor) {
  async function inDm(reply: Reply) {
    const { channel } = await client.conversations.open({ users: chatId });
    await client.chat.postMessage({
      ...contentOf(messageOfReply(reply)),
      channel: channel?.id ?? chatId,
      unfurl_links: false,
    });
  }

  async function ephemeral(responseUrl: string, reply: Reply) {
    const response = await fetch(responseUrl, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify({
        ...contentOf(messageOfReply(reply)),
        response_type: "ephemeral",
        // Unless this is false, Slack puts the reply in place of the card, for everyone.
        replace_original: reply.kind === "message" && Boolean(reply.replaces),
        unfurl_links: false,
      }),
      signal: AbortSignal.timeout(10 * SECOND),
    }).catch(() => undefined);
    await response?.body?.cancel();
    // The URL lasts for half an hour, and a form can stay open for longer.
    if (!response?.ok) await inDm(reply);
  }

  async function inModal(viewId: string, reply: Reply | FormReply) {
    try {
      await client.views.update({ view_id: viewId, view: modalOf(reply) });
    } catch (error) {
      if (reply.kind === "details") throw error;
      // The person may have closed the modal meanwhile, and must still see a refusal.
      await inDm(reply.kind === "form" ? NOT_OPENED : reply);
    }
  }

  return { ephemeral, inModal };
}

/** Sends an empty acknowledgement, and then each reply with `show`. */
function ackAndShow<R>(
  ack: () => Promise<void>,
  show: (reply: R) => Promise<void>,
) {
  return {
    async acknowledge(reply: R | undefined) {
      // A press still counts if its socket has closed, and its reply goes over HTTP.
      await ack().catch(() => {});
      if (reply) await show(reply);
    },
    followUp: show,
  };
}

/** Passes presses, forms and /desk to the conversation, and shows its replies. */
export function handleInteractions(
  app: App,
  client: SlackClient,
  conversation: Conversation,
  actorOf: (sender: Sender) => ChatActor,
  home: Home,
): void {
  app.action<BlockButtonAction>(/^/, async ({ ack, action, body }) => {
    const button = decodeButton(action.value ?? "");
    if (!button) return ack();
    const actor = actorOf(senderOf(body));
    const { ephemeral, inModal } = repliesTo(client, actor);
    const { trigger_id, response_url } = body;
    // A press in the Home tab has no URL to answer at, so every reply but a list needs a modal.
    const isFromHome = body.view?.type === "home";
    let viewId = isFromHome ? undefined : body.view?.id;
    const opensModal =
      !viewId && (isFromHome || OPENS_MODAL.includes(button.action));

    async function openModal(reply: Reply | FormReply) {
      // An edit's form gets no URL to answer at, so its preview appears in the same modal.
      const view = modalOf(
        reply,
        opensModal ? { isFromHome } : { responseUrl: response_url },
      );
      try {
        viewId = (await client.views.open({ trigger_id, view })).view?.id;
      } catch (error) {
        // Otherwise a Deny that opened nothing would look like one that worked.
        await ephemeral(response_url, NOT_OPENED);
        throw error;
      }
    }

    function show(reply: Reply | FormReply) {
      if (viewId) return inModal(viewId, reply);
      if (isFromHome && isList(reply))
        return home.show(actor, reply.message, button?.view);
      if (reply.kind === "form") return openModal(reply);
      if (opensModal && reply === UNCONFIRMED) return openModal(LOADING);
      if (isFromHome || (opensModal && reply.kind === "details"))
        return openModal(reply);
      return ephemeral(response_url, reply);
    }

    await respond(conversation.press(actor, button), {
      ...ackAndShow(ack, show),
      timeoutMs: opensModal ? MODAL_TIMEOUT_MS : undefined,
    });
  });

  app.view<ViewSubmitAction>(FORM_ID, async ({ ack, body, view }) => {
    const { button, responseUrl, isFromHome, values } = readSubmission(view);
    const actor = actorOf(senderOf(body));
    const { ephemeral, inModal } = repliesTo(client, actor);
    const pending = conversation.submit(actor, button, values);
    if (responseUrl) {
      const show = (reply: Reply) => ephemeral(responseUrl, reply);
      return respond(pending, ackAndShow(ack, show));
    }
    await respond(pending, {
      // The reply goes in the acknowledgement, which could otherwise arrive later and wipe it out.
      async acknowledge(reply) {
        if (!isFromHome || !reply || !isList(reply))
          return ack(
            reply && { response_action: "update", view: modalOf(reply) },
          );
        await ack();
        await home.show(actor, reply.message, button.view);
      },
      async followUp(reply) {
        await sleep(ACK_DELAY_MS);
        await inModal(view.id, reply);
      },
    });
  });

  // Any name matches, because a workspace that already has a /desk can give ours another name.
  app.command(/^/, async ({ ack, command }) => {
    const { user_id: user, team_id: workspace, enterprise_id: grid } = command;
    const actor = actorOf({ user, workspace, grid });
    const { ephemeral } = repliesTo(client, actor);
    const show = (reply: Reply) => ephemeral(command.response_url, reply);
    // Slack may send these three characters as entities, which a search would not find.
    const text = command.text
      .replaceAll("&lt;", "<")
      .replaceAll("&gt;", ">")
      .replaceAll("&amp;", "&");
    const pending = conversation.command(actor, text);
    await respond(pending, ackAndShow(ack, show));
  });
}
