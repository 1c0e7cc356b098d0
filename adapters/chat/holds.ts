// Presses on one held call: on its card, in its details, or on its row of a list.
import {
  addedRuleReply,
  alwaysMessage,
  grantedReply,
  grantOfferMessage,
} from "../../src/cards/grants.ts";
import { cardOf } from "../../src/cards/hold/card.ts";
import { detailedCard, inView } from "../../src/cards/hold/details.ts";
import { fitCard } from "../../src/cards/hold/fit.ts";
import type { Button } from "../../src/cards/message/button.ts";
import type { FormValues } from "../../src/cards/message/form.ts";
import { holdReply } from "../../src/cards/replies.ts";
import { describeState } from "../../src/holds/votes.ts";
import { actOnButton } from "../../src/operations/desk/press.ts";
import { readHold } from "../../src/operations/holds/read.ts";
import { Refusal } from "../../src/refusal.ts";
import {
  type ChatRequest,
  inPlace,
  newMessage,
  type Reply,
} from "./replies.ts";

const NO_OFFER =
  "You cannot make a grant from this call now: a pause is in force, the policy has changed, or you may not approve such calls, or may do so only through a chat group.";

const NO_ALWAYS =
  "Always is only for a manager, and only if the desk has a policy file of your own.";

async function privateCard(request: ChatRequest, id: string) {
  const { context, actor, fullness } = request;
  const card = cardOf(await readHold(context, actor, id), context.now());
  return fitCard(inView(card, "card"), fullness);
}

/** The offer keeps the round of the card that the person read, so that a stale card makes no grant. */
async function grantOffer(
  { context, actor }: ChatRequest,
  { action, item, round }: Button,
) {
  const { hold, offered } = await readHold(context, actor, item);
  const asRead = { ...hold, round: round ?? 1 };
  if (offered && action === "more") return grantOfferMessage(asRead, offered);
  if (offered?.always) return alwaysMessage(asRead, offered, offered.always);
  if (offered) throw new Refusal("forbidden", NO_ALWAYS);
  throw new Refusal(
    "conflict",
    hold.state.status === "pending" ? NO_OFFER : describeState(hold),
  );
}

/** A full Redis stores a denial, but not the job that would update its card. */
function canUpdateCards({ context }: ChatRequest): Promise<boolean> {
  return context.ledger.checkWritable().then(
    () => true,
    () => false,
  );
}

async function decide(
  request: ChatRequest,
  button: Button,
  values: FormValues,
): Promise<Reply | undefined> {
  const { action, item, round, view } = button;
  const { context, actor } = request;
  const acted = await actOnButton(context, actor, button, values);
  if (acted.type !== "call") return undefined;
  const { hold, grant, always } = acted;
  if (always) return inPlace(addedRuleReply(always));
  if (grant) return inPlace(grantedReply(grant));
  if (view?.name === "card") return inPlace(await privateCard(request, item));
  const result = holdReply(hold, action === "undo" ? round : undefined);
  if (view || action === "grant") return inPlace(result);

  // The press was on the shared card, which shows a decision to everyone. A private reply is needed
  // only where the card hardly changes, and the press could seem to have been lost.
  const isStillPending =
    hold.state.status === "pending" && hold.round === round;
  const needsReply =
    isStillPending ||
    (action !== "approve" && !(await canUpdateCards(request)));
  return needsReply ? newMessage(result) : undefined;
}

export async function pressOnHold(
  request: ChatRequest,
  button: Button,
  values: FormValues,
): Promise<Reply | undefined> {
  const { context, actor } = request;
  switch (button.action) {
    case "open":
      return newMessage(await privateCard(request, button.item));
    case "more":
    case "always":
      return newMessage(await grantOffer(request, button));
    case "details":
    case "review":
    case "previous":
    case "next": {
      const view = await readHold(context, actor, button.item);
      const card = detailedCard(view, context.now());
      return { kind: "details", card, from: button };
    }
    default:
      return decide(request, button, values);
  }
}
