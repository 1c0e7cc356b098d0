import {
  grantedReply,
  grantOfferMessage,
  grantsMessage,
  revokedReply,
} from "../../src/cards/grants.ts";
import type { Button } from "../../src/cards/message/button.ts";
import {
  buttonRow,
  type Line,
  type Message,
} from "../../src/cards/message/message.ts";
import type { Fullness } from "../../src/cards/platform.ts";
import { replyMessage } from "../../src/cards/replies.ts";
import { describeState } from "../../src/holds/votes.ts";
import type { Context } from "../../src/operations/context.ts";
import { actOnButton } from "../../src/operations/desk/press.ts";
import { readHold } from "../../src/operations/holds/read.ts";
import {
  listGrants,
  revokeGrant,
} from "../../src/operations/oversight/grants.ts";
import { Refusal } from "../../src/refusal.ts";
import type { ChatActor } from "../../src/team/actor.ts";

/** The private messages about grants. */
export function grantsInChat(context: Context, fullness: Fullness) {
  async function list(actor: ChatActor, start = 0, news?: Line) {
    const all = await listGrants(context, actor);
    return grantsMessage(all, start, fullness, news);
  }

  async function choice(actor: ChatActor, button: Button): Promise<Message> {
    const { hold, offered } = await readHold(context, actor, button.item);
    // The round is that of the card which the person read.
    const round = button.round ?? hold.round;
    if (offered) return grantOfferMessage({ ...hold, round }, offered);
    throw new Refusal(
      "conflict",
      hold.state.status === "pending"
        ? "You cannot make a grant from this call now: a pause is in force, the policy has changed, or such calls are not yours to approve, or are only through a chat group."
        : describeState(hold),
    );
  }

  async function grant(actor: ChatActor, button: Button) {
    const acted = await actOnButton(context, actor, button);
    return replyMessage(
      ...("grant" in acted && acted.grant ? [grantedReply(acted.grant)] : []),
    );
  }

  async function revoke(actor: ChatActor, { item, view }: Button) {
    const news = revokedReply(await revokeGrant(context, actor, item));
    // Not the list, where the next grant's Revoke would come under the finger.
    const back: Button = { action: "next", label: "Grants", item: "", view };
    return { ...replyMessage(news), blocks: [news, ...buttonRow([back])] };
  }

  return { list, choice, grant, revoke };
}
