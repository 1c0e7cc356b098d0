// Turns what a person does in chat into an operation and a private reply, the same way on every platform.
import type { Button } from "../../src/cards/message/button.ts";
import { type FormValues, formOf } from "../../src/cards/message/form.ts";
import type { Fullness } from "../../src/cards/platform.ts";
import {
  awayReply,
  backReply,
  helpMessage,
  pausedReply,
  refusalReply,
  resumedReply,
  signInReply,
} from "../../src/cards/replies.ts";
import { isHoldId } from "../../src/desk/item.ts";
import { comeBack, goAway } from "../../src/operations/access/away.ts";
import { asPerson } from "../../src/operations/access/identify.ts";
import { signInLink } from "../../src/operations/access/sign-in.ts";
import type { Context } from "../../src/operations/context.ts";
import { isPreviewId } from "../../src/operations/desk/edit-preview.ts";
import {
  pause,
  pauseAgentOf,
  resume,
} from "../../src/operations/oversight/pause.ts";
import { Refusal } from "../../src/refusal.ts";
import type { ChatActor } from "../../src/team/actor.ts";
import { isForBatch, pressOnBatch } from "./batches.ts";
import { readCommand, USAGE } from "./command.ts";
import { openEditForm, pressOnPreview, previewEdit } from "./edits.ts";
import { pressOnHold } from "./holds.ts";
import {
  FIRST_PAGE,
  foundPage,
  listPage,
  pressOnFinding,
  revoke,
} from "./lists.ts";
import {
  type ChatRequest,
  type Conversation,
  inPlace,
  newMessage,
  type Reply,
} from "./replies.ts";

/** Carries out a button's action. `values` are those of its form, if it has one. */
async function act(
  request: ChatRequest,
  button: Button,
  values: FormValues = {},
): Promise<Reply | undefined> {
  const { context, actor } = request;
  const { action, item, view } = button;
  if (action === "edit") return previewEdit(request, button, values);
  if (isPreviewId(item)) return pressOnPreview(request, button);
  if (isForBatch(button)) return pressOnBatch(request, button, values);
  if (action === "pause")
    return newMessage(pausedReply(await pauseAgentOf(context, actor, item)));
  if (action === "revoke") return revoke(request, button);
  if (isHoldId(item)) return pressOnHold(request, button, values);
  if (action === "previous" || action === "next")
    return inPlace(await listPage(request, view ?? FIRST_PAGE));
  return pressOnFinding(request, button, values);
}

async function press(request: ChatRequest, button: Button) {
  if (button.action === "edit") return openEditForm(request, button);
  const form = formOf(button);
  if (form) return { kind: "form", form, button } as const;
  return act(request, button);
}

async function command(request: ChatRequest, text: string) {
  const { context, actor } = request;
  const { name, options, words } = readCommand(text);
  switch (name) {
    case "desk":
    case "all":
    case "grants":
      return listPage(request, { name, page: 0 });
    case "find":
      return foundPage(request, words);
    case "away":
      return awayReply(await goAway(context, actor, { until: words }));
    case "back":
      return backReply(await comeBack(context, actor));
    case "login":
      return signInReply(await signInLink(context, actor));
    case "pause":
      return pausedReply(await pause(context, actor, options));
    case "resume":
      return resumedReply(await resume(context, actor, options));
    case "help":
      // Someone who is not in the team file is refused here, and so learns their id.
      await asPerson(context, actor);
      return helpMessage(USAGE);
  }
}

const UNEXPECTED =
  "Something went wrong, and the service's log has the cause. Check /desk before you try again.";

export function conversationWith(
  context: Context,
  fullness: Fullness,
): Conversation {
  const requestOf = (actor: ChatActor) => ({ context, actor, fullness });

  function explain(error: unknown) {
    if (error instanceof Refusal)
      return newMessage(refusalReply(error.message));
    context.log.error({ err: error }, "A press or command in chat failed");
    return newMessage(refusalReply(UNEXPECTED));
  }

  return {
    press: (actor, button) => press(requestOf(actor), button).catch(explain),
    submit: (actor, button, values) =>
      act(requestOf(actor), button, values).catch(explain),
    command: (actor, text) =>
      command(requestOf(actor), text).then(newMessage, explain),
  };
}
