import { setTimeout as sleep } from "node:timers/promises";
import type {
  App,
  BlockButtonAction,
  types,
  ViewSubmitAction,
} from "@slack/bolt";
import { type Button, decodeButton } from "../../src/cards/button.ts";
import { formOf } from "../../src/cards/form.ts";
import { line, type Message } from "../../src/cards/message.ts";
import { note } from "../../src/cards/replies.ts";
import { pageOfCard } from "../../src/cards/whole.ts";
import type { ChatActor } from "../../src/team/actor.ts";
import { SECOND } from "../../src/time/duration.ts";
import type { Conversation, Reply } from "../chat/listener.ts";
import {
  ANSWER_ID,
  FORM_ID,
  type FormOrigin,
  formModal,
  messageModal,
  waitingModal,
} from "./modals.ts";
import { contentOf } from "./platform.ts";

/** A modal can be opened for only 3 seconds after the press, however slow Redis is. */
const PATIENCE = SECOND;

export type ActorOf = (
  user: string,
  workspace: string | undefined,
) => ChatActor;

function messageIn(reply: Reply): Message {
  if (reply.kind === "message") return reply.message;
  const { item, round, view } = reply.from;
  return pageOfCard(reply.card, view?.name === "whole" ? view.page : 0, {
    item,
    round,
  });
}

/** Hands presses, forms and /desk to the conversation. Each is acknowledged before any other work. */
export function handleInteractions(
  app: App,
  conversation: Conversation,
  actorOf: ActorOf,
): void {
  const { client } = app;

  async function tell(
    { chatId }: ChatActor,
    responseUrl: string,
    message: Message,
    replaces = false,
  ) {
    const content = contentOf(message);
    const response = await fetch(responseUrl, {
      method: "POST",
      headers: { "content-type": "application/json" },
      // Unless told not to, Slack puts the reply in place of the card, for everyone.
      body: JSON.stringify({
        ...content,
        response_type: "ephemeral",
        replace_original: replaces,
        unfurl_links: false,
      }),
      signal: AbortSignal.timeout(10 * SECOND),
    }).catch(() => undefined);
    await response?.body?.cancel();
    if (response?.ok) return;
    // The address lasts half an hour, and a form can stay open for longer.
    const { channel } = await client.conversations.open({ users: chatId });
    await client.chat.postMessage({
      ...content,
      channel: channel?.id ?? chatId,
      unfurl_links: false,
    });
  }

  async function answer(
    actor: ChatActor,
    responseUrl: string,
    reply: Reply | undefined,
  ) {
    if (reply)
      await tell(
        actor,
        responseUrl,
        messageIn(reply),
        reply.kind === "message" && reply.replaces,
      );
  }

  async function redraw(viewId: string, reply: Reply | undefined) {
    if (reply)
      await client.views.update({
        view_id: viewId,
        view: messageModal(messageIn(reply)),
      });
  }

  /** Gives the modal's id. A press that opens nothing would look like one that worked. */
  async function open(
    actor: ChatActor,
    body: BlockButtonAction,
    view: types.ModalView,
  ) {
    try {
      return (await client.views.open({ trigger_id: body.trigger_id, view }))
        .view?.id;
    } catch (error) {
      const words =
        "Slack did not open the window, and nothing was changed. Press the button again.";
      await tell(actor, body.response_url, note(line(words)));
      throw error;
    }
  }

  async function openWhole(
    actor: ChatActor,
    button: Button,
    body: BlockButtonAction,
  ) {
    const coming = conversation.press(actor, button);
    const early = await Promise.race([
      coming,
      sleep(PATIENCE, undefined, { ref: false }),
    ]);
    if (early?.kind === "message")
      return answer(actor, body.response_url, early);
    const view = early ? messageModal(messageIn(early)) : waitingModal();
    const viewId = await open(actor, body, view);
    if (!early && viewId) await redraw(viewId, await coming);
  }

  app.action<BlockButtonAction>(/^/, async ({ ack, action, body }) => {
    await ack();
    const button = decodeButton(action.value ?? "");
    if (!button) return;
    const actor = actorOf(body.user.id, body.user.team_id);
    const form = formOf(button);
    if (body.view && form) {
      await client.views.update({
        view_id: body.view.id,
        view: formModal(form, { button }),
      });
    } else if (body.view) {
      await redraw(body.view.id, await conversation.press(actor, button));
    } else if (form) {
      const view = formModal(form, { button, responseUrl: body.response_url });
      await open(actor, body, view);
    } else if (button.action === "details" || button.action === "review") {
      await openWhole(actor, button, body);
    } else {
      await answer(
        actor,
        body.response_url,
        await conversation.press(actor, button),
      );
    }
  });

  app.view<ViewSubmitAction>(FORM_ID, async ({ ack, body, view }) => {
    const { button, responseUrl }: FormOrigin = JSON.parse(
      view.private_metadata,
    );
    await (responseUrl
      ? ack()
      : ack({ response_action: "update", view: waitingModal() }));
    const actor = actorOf(body.user.id, body.user.team_id);
    const typed = view.state.values[ANSWER_ID]?.[ANSWER_ID]?.value ?? undefined;
    const reply = await conversation.press(actor, button, typed);
    await (responseUrl
      ? answer(actor, responseUrl, reply)
      : redraw(view.id, reply));
  });

  // Any name will do: a workspace that already has a /desk can give ours another.
  app.command(/^/, async ({ ack, command }) => {
    await ack();
    const actor = actorOf(command.user_id, command.team_id);
    await tell(
      actor,
      command.response_url,
      await conversation.command(actor, command.text),
    );
  });
}
