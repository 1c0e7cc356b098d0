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
import { optional, readFields, word } from "../../input/fields.ts";
import { findings } from "../../ledger/views/views.ts";
import { Refusal } from "../../refusal.ts";
import type { Actor } from "../../team/actor.ts";
import { attempt } from "../access/attempts.ts";
import { maskTyped } from "../access/typed-secrets.ts";
import type { Context } from "../context.ts";
import { answerFinding } from "../findings/answer.ts";
import { approveWithGrant } from "../holds/make-grant.ts";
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
  offer: optional(z.string().max(100)).describe(
    "With grant: the item's grant.offer. The grant then does no more than its sentence said.",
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
  | { type: "call"; hold: Hold; grant?: Grant }
  | { type: "finding"; item: FindingItem; warning?: string };

const isHoldAction = (action: string): action is HoldAction =>
  HOLD_ACTIONS.some((known) => known === action);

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

/** A click, wherever it was made. It resolves only once the result is stored. */
export async function actOnItem(
  context: Context,
  actor: Actor,
  id: string,
  given: ItemAction,
  { isOneOfMany = false } = {},
): Promise<Acted> {
  const { action, round, until, choice, own, ...rest } = readFields(
    itemAction,
    given,
    "The action",
  );
  if (until && action !== "defer") {
    throw new Refusal("invalid", "until goes with defer only.");
  }
  if (choice !== undefined && action !== "resolve") {
    throw new Refusal("invalid", "choice goes with resolve only.");
  }
  if (own && action !== "undo") {
    throw new Refusal("invalid", "own goes with undo only.");
  }
  const { grant: span, offer: version } = rest;
  if (span === undefined ? version : action !== "approve") {
    throw new Refusal(
      "invalid",
      "grant goes with approve, and offer with grant.",
    );
  }
  const { args } = rest;
  if (args && (action !== "approve" || span !== undefined)) {
    throw new Refusal(
      "invalid",
      "args goes with approve only, and without a grant.",
    );
  }
  if (/^[cf]_/.test(id) && isHoldId(id) !== isHoldAction(action)) {
    const [kind, actions] = isHoldId(id)
      ? ["held call", HOLD_ACTIONS]
      : ["finding", FINDING_ACTIONS];
    throw new Refusal(
      "invalid",
      `That is a ${kind}. Use ${actions.join(", ")}.`,
    );
  }
  return attempt<Acted>(context, actor, { action, item: id }, async () => {
    const reason = await reasonToStore(context, id, action, rest.reason);
    if (span !== undefined) {
      const asked = { span, version, reason, round };
      const made = await approveWithGrant(context, actor, id, asked);
      return { type: "call", ...made };
    }
    if (isHoldAction(action)) {
      const hold = await actOnHold(context, actor, id, action, {
        reason,
        round,
        args,
        own,
      });
      return { type: "call", hold };
    }
    const { finding, warning } = await answerFinding(
      context,
      actor,
      id,
      action,
      {
        reason,
        until,
        choice,
        round,
        isOneOfMany,
      },
    );
    return {
      type: "finding",
      item: itemOfFinding(finding, context.now()),
      warning,
    };
  });
}
