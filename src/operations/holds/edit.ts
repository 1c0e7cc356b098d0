import { isDeepStrictEqual } from "node:util";
import type { Args, Call } from "../../calls/call.ts";
import { headlineText } from "../../calls/display.ts";
import { withEdits } from "../../calls/edit.ts";
import { previewOf } from "../../calls/preview.ts";
import { digestOf } from "../../calls/scope.ts";
import { judgeEdited } from "../../gate/verdict/edited.ts";
import { approversOf } from "../../holds/deciders.ts";
import { editablePaths, editsOf } from "../../holds/editable.ts";
import type { HoldChange } from "../../holds/events.ts";
import type { Hold, Vote } from "../../holds/hold.ts";
import type { HoldView } from "../../holds/view.ts";
import { approve, describeState, RepeatedPress } from "../../holds/votes.ts";
import type { Transaction } from "../../ledger/transaction.ts";
import { holdArgs } from "../../ledger/views/views.ts";
import { Refusal } from "../../refusal.ts";
import type { Actor } from "../../team/actor.ts";
import { asPersonOrGuest } from "../access/members.ts";
import type { Context } from "../context.ts";
import { readHold } from "./read.ts";
import { denialsOf, deniedCallsOf } from "./rejections.ts";
import type { HoldWriter } from "./writer.ts";

/** The hold as its editor votes on it: alone. Whether that is enough is for the edited call's rule to say. */
function withoutOtherVoters(hold: Hold): Hold {
  const terms = { ...hold.ruling.terms, quorum: 1 };
  return { ...hold, votes: [], ruling: { ...hold.ruling, terms } };
}

/** An edit must not release, unawares, the very call that someone has denied. Both have their arguments masked. */
async function isDeniedElsewhere(
  context: Context,
  tx: Transaction,
  call: Call,
) {
  const recent = await denialsOf(context, tx, call);
  const standing = recent.filter(({ approvedSince }) => !approvedSince);
  return (await deniedCallsOf(context, standing)).some(
    ({ hold, args }) =>
      hold.state.status === "denied" && isDeepStrictEqual(args, call.args),
  );
}

/** An edit and its approval are one step, so no vote for one call is ever counted for the other. */
export async function approveEdited(
  context: Context,
  tx: Transaction,
  { hold, moment }: HoldWriter,
  vote: Vote,
  round: number | undefined,
  given: Args,
): Promise<HoldChange[] | Refusal> {
  const args = (await context.ledger.get(holdArgs, hold.id)) ?? {};
  const isPending = hold.state.status === "pending";
  const approval = approve(
    isPending ? withoutOtherVoters(hold) : hold,
    vote,
    round,
    moment,
  );
  // Their earlier press may have approved other values than these.
  const isSame = () =>
    isDeepStrictEqual(
      { ...args, ...given },
      withEdits(args, hold.edited?.edits),
    );
  if (approval instanceof RepeatedPress && !isSame())
    return new Refusal(
      "conflict",
      `${describeState(hold)} This edit was not made.`,
    );
  if (approval instanceof Refusal) return approval;
  const edits = editsOf(hold, args, given);
  if (edits.length === 0) return approve(hold, vote, round, moment);

  const { reason: _words, ...by } = vote;
  const { reason, bar } = judgeEdited(
    hold,
    { ...hold, args },
    { edits, by },
    { policy: context.config.policy, team: moment.team },
  );
  if (bar) return new Refusal("forbidden", `${bar}. Nothing was approved.`);
  const after = withEdits(args, edits);
  const call = { ...hold, args: after };
  if (await isDeniedElsewhere(context, tx, call)) {
    return new Refusal(
      "conflict",
      "The edited call is one that was denied in the last four hours, so nothing was approved. Have that denial undone, or edit it otherwise.",
    );
  }
  const preview = previewOf(after, hold.ruling.reason.tested);
  const { hash: policy } = context.config.policy;
  const edited = {
    by,
    edits,
    digest: digestOf(call),
    preview,
    headline: headlineText(hold.display, after),
  };
  return [
    { type: "hold.edited", edited, rule: reason.rule, policy },
    ...approval.map((change) =>
      change.type === "hold.approved"
        ? { ...change, isEdited: true as const }
        : change,
    ),
  ];
}

/** A hold for an edit's form. It spares a person typing what would be refused, and decides nothing. */
export async function readToEdit(
  context: Context,
  actor: Actor,
  id: string,
  round?: number,
): Promise<HoldView> {
  const { person, at } = await asPersonOrGuest(context, actor);
  const view = await readHold(context, actor, id);
  const { hold, args, team = context.config.team } = view;
  if (hold.state.status !== "pending")
    throw new Refusal("conflict", describeState(hold));
  if (!approversOf(hold, team, at).includes(person))
    throw new Refusal(
      "forbidden",
      "You may not approve this call, and so may not edit it.",
    );
  if ((round ?? hold.round) !== hold.round)
    throw new Refusal(
      "conflict",
      "That button is from before this call was reopened. Use the current card.",
    );
  if (editablePaths(hold, args).length > 0) return view;
  throw new Refusal("conflict", "Nothing in this call can be edited.");
}
