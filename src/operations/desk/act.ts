import { z } from "zod";
import { argsObject } from "../../calls/request.ts";
import {
  type FindingItem,
  HOLD_ACTIONS,
  type HoldAction,
  isHoldId,
} from "../../desk/item.ts";
import { itemOfFinding } from "../../desk/ranking.ts";
import { reasonText } from "../../desk/reason.ts";
import { FINDING_ACTIONS } from "../../findings/finding.ts";
import { isQuestion } from "../../findings/question.ts";
import type { Grant } from "../../grants/grant.ts";
import type { Hold } from "../../holds/hold.ts";
import type { AlwaysView } from "../../holds/offer.ts";
import { optional, readFields, word } from "../../input/fields.ts";
import { findings } from "../../ledger/views/views.ts";
import { Refusal } from "../../refusal.ts";
import type { Actor } from "../../team/actor.ts";
import { attempt } from "../access/attempts.ts";
import { maskTyped } from "../access/typed-secrets.ts";
import type { Context } from "../context.ts";
import { answerFinding } from "../findings/answer.ts";
import { approveAlways, approveWithGrant } from "../holds/make-grant.ts";
import { actOnHold } from "../holds/vote.ts";

export const itemAction = z.strictObject({
  action: word([...HOLD_ACTIONS, ...FINDING_ACTIONS]),
  reason: optional(reasonText).describe(
    "A reason or note, which the agent receives.",
  ),
  args: optional(argsObject).describe(
    "For approve: new values for arguments that the rule lists as editable.",
  ),
  choice: optional(z.string().max(1000)).describe(
    "For resolve: one of the finding's options.",
  ),
  until: optional(z.string().trim().max(100)).describe(
    "For defer: a day such as 2027-01-15, or a span such as 3d.",
  ),
  grant: optional(z.string().trim().max(100)).describe(
    "For approve: also allow more like it for this long, such as 8h.",
  ),
  always: optional(z.boolean()).describe(
    "For approve, by a manager: also add the item's grant.always.rule to the policy. It needs offer.",
  ),
  offer: optional(z.string().max(100)).describe(
    "With grant or always: the item's grant.offer. The grant then covers no more than `grant.covers` said.",
  ),
  own: optional(z.boolean()).describe(
    "For undo: take back only your own vote or denial, even as a manager.",
  ),
  round: optional(z.int().min(1)).describe(
    "The round that the person saw. A vote for another round is refused, and so is an answer to a finding that a colleague has answered, or its source reworded, since.",
  ),
});
export type ItemAction = z.input<typeof itemAction>;

export type Acted =
  | { type: "call"; hold: Hold; grant?: Grant; always?: AlwaysView }
  | { type: "finding"; item: FindingItem; warning?: string };

const isHoldAction = (action: string): action is HoldAction =>
  HOLD_ACTIONS.some((known) => known === action);

/** Masks any secret in a reason. The agent can still get the text as it was typed, for a while. */
async function reasonToStore(
  context: Context,
  id: string,
  action: ItemAction["action"],
  typed: string | undefined,
) {
  if (!typed) return undefined;
  const finding =
    action === "resolve" && (await context.ledger.get(findings, id));
  const question =
    finding && isQuestion(finding.report) ? finding.report.title : undefined;
  return maskTyped(context, id, typed, question);
}

function checkFields(id: string, fields: z.output<typeof itemAction>): void {
  const { action, until, choice, own, grant, always, offer, args } = fields;
  const refuse = (message: string) => {
    throw new Refusal("invalid", message);
  };
  const onlyWith = (wanted: string, name: string) => {
    if (action !== wanted) refuse(`${name} goes with ${wanted} only.`);
  };
  // An empty `grant` still asks for one, and is refused later as an invalid time.
  const hasGrant = grant !== undefined;
  if (until) onlyWith("defer", "until");
  if (choice !== undefined) onlyWith("resolve", "choice");
  if (own) onlyWith("undo", "own");
  if (hasGrant) onlyWith("approve", "grant");
  if (args) onlyWith("approve", "args");
  if (always) onlyWith("approve", "always");
  if (always && hasGrant) refuse("Give either grant or always.");
  if (always && !offer)
    refuse("always needs offer, from the item whose rule you have read.");
  if (offer && !hasGrant && !always)
    refuse("offer goes with grant or always only.");
  if (args && (hasGrant || always))
    refuse("An edited call is approved once, without a grant. Leave one out.");
  if (isHoldId(id) && !isHoldAction(action))
    refuse(`That is a held call. Use ${HOLD_ACTIONS.join(", ")}.`);
  if (id.startsWith("f_") && isHoldAction(action))
    refuse(`That is a finding. Use ${FINDING_ACTIONS.join(", ")}.`);
}

/** Decides a held call or answers a finding, for every surface. It resolves once the result is stored. */
export async function actOnItem(
  context: Context,
  actor: Actor,
  id: string,
  given: ItemAction,
  { isOneOfMany = false } = {},
): Promise<Acted> {
  const fields = readFields(itemAction, given, "The action");
  checkFields(id, fields);
  const { action, round, until, choice, own, args, grant, offer } = fields;
  return attempt<Acted>(context, actor, { action, item: id }, async () => {
    const reason = await reasonToStore(context, id, action, fields.reason);
    if (grant !== undefined) {
      const asked = { span: grant, version: offer, reason, round };
      const made = await approveWithGrant(context, actor, id, asked);
      return { type: "call", ...made };
    }
    if (fields.always && offer) {
      const asked = { version: offer, reason, round };
      const made = await approveAlways(context, actor, id, asked);
      return { type: "call", ...made };
    }
    if (isHoldAction(action)) {
      const vote = { reason, round, args, own };
      const hold = await actOnHold(context, actor, id, action, vote);
      return { type: "call", hold };
    }
    const answer = { reason, until, choice, round, isOneOfMany };
    const { finding, warning } = await answerFinding(
      context,
      actor,
      id,
      action,
      answer,
    );
    const item = itemOfFinding(finding, context.now());
    return { type: "finding", item, warning };
  });
}
