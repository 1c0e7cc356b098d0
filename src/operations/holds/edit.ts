// "Yes, but with these values": a person edits a held call and approves the result in one step.

import { isDeepStrictEqual } from "node:util";
import type { Args, Call } from "../../calls/call.ts";
import { headlineText } from "../../calls/display.ts";
import { withEdits } from "../../calls/edit.ts";
import { previewOf } from "../../calls/preview.ts";
import { digestOf } from "../../calls/scope.ts";
import { judgeEdited } from "../../gate/verdict/edited.ts";
import { editablePaths, editsOf } from "../../holds/editable.ts";
import type { HoldChange } from "../../holds/events.ts";
import type { Hold, Vote } from "../../holds/hold.ts";
import type { HoldView } from "../../holds/view.ts";
import {
  amendApproval,
  approve,
  checkVote,
  describeState,
  RepeatedPress,
} from "../../holds/votes.ts";
import { Refusal } from "../../refusal.ts";
import type { Actor } from "../../team/actor.ts";
import { readMaskedCall } from "../access/in-force.ts";
import { asPersonOrGuest } from "../access/members.ts";
import type { Context } from "../context.ts";
import { readHold } from "./read.ts";
import { readRejectedCalls, readRejections } from "./rejections.ts";
import type { HoldWriter } from "./writer.ts";

/** The edit and its approval are one step, so a vote for the original never counts for the edited call. */
export async function approveEdited(
  writer: HoldWriter,
  vote: Vote,
  round: number | undefined,
  given: Args,
): Promise<HoldChange[] | Refusal> {
  const { hold, snapshot, context } = writer;
  const original = await readMaskedCall(context, hold);
  const { args } = original;
  const approval = approve(withSoleVoter(hold), vote, round, snapshot);
  if (approval instanceof RepeatedPress) {
    // This is a harmless repeat only if their earlier press approved the same values.
    const approved = withEdits(args, hold.edited?.edits);
    if (isDeepStrictEqual({ ...args, ...given }, approved)) return approval;
    const message = `${describeState(hold)} This edit was not made.`;
    return new Refusal("conflict", message);
  }
  if (approval instanceof Refusal) return approval;
  const edits = editsOf(hold, args, given);
  if (edits.length === 0) return approve(hold, vote, round, snapshot);

  const voted = approval.find((change) => change.type === "hold.voted");
  const { reason: _personsReason, ...by } = voted?.vote ?? vote;
  const config = { policy: context.config.policy, team: snapshot.team };
  const reason = judgeEdited(hold, original, { edits, by }, config);
  if (reason instanceof Refusal) return reason;
  const call = { ...hold, args: withEdits(args, edits) };
  if (await wasDeniedRecently(writer, call)) {
    return new Refusal(
      "conflict",
      "The edited call is one that was denied in the last four hours, so nothing was approved. Have that denial undone, or choose other values.",
    );
  }
  const edited = {
    by,
    edits,
    digest: digestOf(call),
    preview: previewOf(call.args, hold.ruling.reason.tested),
    headline: headlineText(hold.display, call.args),
  };
  const policy = config.policy.hash;
  return [
    { type: "hold.edited", edited, rule: reason.rule, policy },
    ...amendApproval(approval, { isEdited: true }),
  ];
}

/** An editor votes alone. Whether one vote is enough is for the edited call's rule to say. */
function withSoleVoter(hold: Hold): Hold {
  if (hold.state.status !== "pending") return hold;
  const terms = { ...hold.ruling.terms, quorum: 1 };
  return { ...hold, votes: [], ruling: { ...hold.ruling, terms } };
}

/** Stops an editor from unknowingly releasing a call that someone has denied. Both calls are masked. */
async function wasDeniedRecently({ context, tx }: HoldWriter, call: Call) {
  const list = await readRejections(context, tx, call);
  const inForce = list.filter(({ approvedSince }) => !approvedSince);
  return (await readRejectedCalls(context, inForce)).some(
    ({ hold, args }) =>
      hold.state.status === "denied" && isDeepStrictEqual(args, call.args),
  );
}

/** Reads a hold for an edit form. It refuses early what `approveEdited` would refuse, to save the person typing. */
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
  const refusal = checkVote(hold, person, "approve", round, { team, now: at });
  if (refusal) throw refusal;
  if (editablePaths(hold, args).length > 0) return view;
  throw new Refusal("conflict", "Nothing in this call can be edited.");
}
