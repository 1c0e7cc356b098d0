import { setTimeout as sleep } from "node:timers/promises";
import type {
  App,
  BlockButtonAction,
  types,
  ViewSubmitAction,
} from "@slack/bolt";
import type { WebClient } from "@slack/web-api";
import { pageOfCard } from "../../src/cards/hold/details.ts";
import { type Button, decodeButton } from "../../src/cards/message/button.ts";
import { formOf } from "../../src/cards/message/form.ts";
import { line, type Message } from "../../src/cards/message/message.ts";
import { replyMessage } from "../../src/cards/replies.ts";
import type { ChatActor } from "../../src/team/actor.ts";
import { SECOND } from "../../src/time/duration.ts";
import { endsInTime, UNCONFIRMED } from "../chat/acknowledging.ts";
import type { Conversation, Reply } from "../chat/listener.ts";
import {
  FORM_ID,
  type FormOrigin,
  formModal,
  messageModal,
  waitingModal,
} from "./modals.ts";
import { contentOf } from "./platform.ts";

/** A modal can be opened for only 3 seconds after the press, however slow Redis is. */
const PATIENCE = SECOND;
/** An acknowledgement goes by socket, and nothing says when it has been applied. */
const ACK_SETTLES_IN = SECOND;

const NOT_OPENED = replyMessage(
  line(
    "Slack did not open the window, and nothing was changed. Press the button again.",
  ),
);

export type ActorOf = (
  user: string,
  workspace: string | undefined,
  grid: string | undefined,
) => ChatActor;

function messageIn(reply: Reply): Message {
  if (reply.kind === "message") return reply.message;
  const { item, round, view } = reply.from;
  return pageOfCard(reply.card, view?.name === "details" ? view.page : 0, {
    item,
    round,
  });
}

/** A press counts even if its socket has closed, and its answer goes another way. */
async function acknowledge(sending: Promise<void>): Promise<void> {
  await sending.catch(() => {});
}

/** Hands presses, forms and /desk to the conversation. */
export function handleInteractions(
  app: App,
  client: WebClient,
  conversation: Conversation,
  actorOf: ActorOf,
): void {
  const presserOf = ({
    user,
    enterprise,
  }: BlockButtonAction | ViewSubmitAction) =>
    actorOf(user.id, user.team_id, enterprise?.id);

  async function sendDm({ chatId }: ChatActor, message: Message) {
    const { channel } = await client.conversations.open({ users: chatId });
    await client.chat.postMessage({
      ...contentOf(message),
      channel: channel?.id ?? chatId,
      unfurl_links: false,
    });
  }

  async function tell(
    actor: ChatActor,
    responseUrl: string,
    message: Message,
    replaces = false,
  ) {
    const response = await fetch(responseUrl, {
      method: "POST",
      headers: { "content-type": "application/json" },
      // Unless told not to, Slack puts the reply in place of the card, for everyone.
      body: JSON.stringify({
        ...contentOf(message),
        response_type: "ephemeral",
        replace_original: replaces,
        unfurl_links: false,
      }),
      signal: AbortSignal.timeout(10 * SECOND),
    }).catch(() => undefined);
    await response?.body?.cancel();
    // The address lasts half an hour, and a form can stay open for longer.
    if (!response?.ok) await sendDm(actor, message);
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

  /** The modal may have been closed meanwhile, and a refusal must still be seen. */
  async function redraw(
    actor: ChatActor,
    viewId: string,
    reply: Reply | undefined,
  ) {
    if (!reply) return;
    try {
      await client.views.update({
        view_id: viewId,
        view: messageModal(messageIn(reply)),
      });
    } catch (error) {
      if (reply.kind !== "message") throw error;
      await sendDm(actor, reply.message);
    }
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
      await tell(actor, body.response_url, NOT_OPENED);
      throw error;
    }
  }

  async function openDetails(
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
    if (!early && viewId) await redraw(actor, viewId, await coming);
  }

  async function openEdit(
    actor: ChatActor,
    button: Button,
    body: BlockButtonAction,
  ) {
    const modal = body.view?.id;
    const coming = conversation.formFor(actor, button);
    // The form has no address to answer at, so the edit's preview takes its place in the modal.
    const viewOf = (found: Awaited<typeof coming>) =>
      "fields" in found ? formModal(found, { button }) : messageModal(found);
    const early = modal
      ? undefined
      : await Promise.race([
          coming,
          sleep(PATIENCE, undefined, { ref: false }),
        ]);
    if (early && "blocks" in early)
      return tell(actor, body.response_url, early);
    const viewId =
      modal ??
      (await open(actor, body, early ? viewOf(early) : waitingModal()));
    if (early || !viewId) return;
    await client.views
      .update({ view_id: viewId, view: viewOf(await coming) })
      .catch(() => sendDm(actor, NOT_OPENED));
  }

  /** Acknowledges once `coming` is stored, or else says that it is not. Then shows what came of it. */
  async function seeThrough(
    coming: Promise<Reply | undefined>,
    ack: () => Promise<void>,
    show: (reply: Reply | undefined) => Promise<void>,
  ) {
    const isDone = await endsInTime(coming);
    await acknowledge(ack());
    try {
      if (!isDone) await show({ kind: "message", message: UNCONFIRMED });
    } finally {
      await show(await coming);
    }
  }

  app.action<BlockButtonAction>(/^/, async ({ ack, action, body }) => {
    const button = decodeButton(action.value ?? "");
    if (!button) return ack();
    const actor = presserOf(body);
    const form = formOf(button);
    const modal = body.view?.id;
    if (button.action === "edit") {
      await acknowledge(ack());
      await openEdit(actor, button, body);
    } else if (form && modal) {
      await acknowledge(ack());
      await client.views
        .update({ view_id: modal, view: formModal(form, { button }) })
        .catch(() => sendDm(actor, NOT_OPENED));
    } else if (form) {
      await acknowledge(ack());
      const view = formModal(form, { button, responseUrl: body.response_url });
      await open(actor, body, view);
    } else if (modal) {
      await seeThrough(conversation.press(actor, button), ack, (reply) =>
        redraw(actor, modal, reply),
      );
    } else if (button.action === "details" || button.action === "review") {
      await acknowledge(ack());
      await openDetails(actor, button, body);
    } else {
      await seeThrough(conversation.press(actor, button), ack, (reply) =>
        answer(actor, body.response_url, reply),
      );
    }
  });

  app.view<ViewSubmitAction>(FORM_ID, async ({ ack, body, view }) => {
    const { button, responseUrl }: FormOrigin = JSON.parse(
      view.private_metadata,
    );
    const actor = presserOf(body);
    // Slack can send null for a filled-in field that nobody touched, so null must not empty a value.
    const typed = Object.fromEntries(
      Object.entries(view.state.values).flatMap(([name, inputs]) => {
        const text = inputs[name]?.value;
        return text ? [[name, text]] : [];
      }),
    );
    const coming = conversation.press(actor, button, typed);
    if (responseUrl) {
      return seeThrough(coming, ack, (reply) =>
        answer(actor, responseUrl, reply),
      );
    }
    // The outcome rides in the acknowledgement: an update sent just after could overtake it, and be wiped out.
    const show = (message: Message) =>
      ack({ response_action: "update", view: messageModal(message) });
    if (await endsInTime(coming)) {
      const reply = await coming;
      return reply ? show(messageIn(reply)) : ack();
    }
    await acknowledge(show(UNCONFIRMED));
    await sleep(ACK_SETTLES_IN);
    await redraw(actor, view.id, await coming);
  });

  // Any name will do: a workspace that already has a /desk can give ours another.
  app.command(/^/, async ({ ack, command }) => {
    const { user_id, team_id, enterprise_id, text, response_url } = command;
    const actor = actorOf(user_id, team_id, enterprise_id);
    const coming = conversation
      .command(actor, text)
      .then((message): Reply => ({ kind: "message", message }));
    await seeThrough(coming, ack, (reply) =>
      answer(actor, response_url, reply),
    );
  });
}
