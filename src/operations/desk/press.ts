// Turns a pressed button into an action on its item, the same way for chat and the web page.
import { parseGrantOption } from "../../cards/grants.ts";
import { type Button, OWN_VOTE } from "../../cards/message/button.ts";
import { type FormValues, filledIn } from "../../cards/message/form.ts";
import { optionKey } from "../../findings/question.ts";
import { Refusal } from "../../refusal.ts";
import type { Actor } from "../../team/actor.ts";
import type { Context } from "../context.ts";
import { type Acted, actOnItem } from "./act.ts";
import { approvePreview, isPreviewId } from "./edit-preview.ts";
import { readFinding } from "./read.ts";

async function chosenOption(context: Context, actor: Actor, button: Button) {
  const { options } = await readFinding(context, actor, button.item);
  const option = options?.find((one) => optionKey(one) === button.option);
  if (option) return option;
  throw new Refusal(
    "conflict",
    "That option is no longer offered, and nothing was changed.",
  );
}

/** For a button that decides one call or answers one finding. `values` are those of its form. */
export async function actOnButton(
  context: Context,
  actor: Actor,
  button: Button,
  values?: FormValues,
): Promise<Acted> {
  // A press that names no round counts only if the item is still in its first.
  const { action, item, option, round = 1 } = button;
  if (action === "approve" && isPreviewId(item))
    return approvePreview(context, actor, item);

  const given = { action, round, ...filledIn(button, values) };
  const act = (more = {}) =>
    actOnItem(context, actor, item, { ...given, ...more });
  switch (action) {
    case "grant":
      return act({ action: "approve", ...parseGrantOption(option) });
    case "add_rule":
      return act({ action: "approve", always: true, offer: option });
    case "undo":
      return act({ own: option === OWN_VOTE });
    case "answer":
      return act({ action: "resolve" });
    case "choose": {
      const choice = await chosenOption(context, actor, button);
      return act({ action: "resolve", choice });
    }
    default:
      return act();
  }
}
