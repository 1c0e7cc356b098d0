// A call that already waits when one like it is refused gets the warning that a later one opens with.
import { toolOf } from "../../calls/call.ts";
import { deniedLike } from "../../gate/rejections.ts";
import type { Hold } from "../../holds/hold.ts";
import { rejectionToShow } from "../../holds/rejection.ts";
import { holdArgs, holds } from "../../ledger/views/views.ts";
import type { Context } from "../context.ts";
import { forEachSettled } from "../for-each-settled.ts";
import { openHoldsOf } from "./offers.ts";
import { deniedCallsOf } from "./rejections.ts";

const isUnwarned = ({ state, earlierDenial }: Hold) =>
  state.status === "pending" && !earlierDenial;

const isSameTool = (a: Hold, b: Hold) =>
  toolOf(a) === toolOf(b) &&
  a.requester === b.requester &&
  a.account === b.account;

/** `refused` are ids of the agent's holds that were just denied, edited or undone. */
export async function warnOfRejections(
  context: Context,
  agent: string,
  refused: string[],
): Promise<void> {
  const { ledger, config } = context;
  const waiting = (await openHoldsOf(context, agent)).filter(isUnwarned);
  if (waiting.length === 0) return;
  const denials = refused.map((hold) => ({ hold, at: context.now() }));
  const denied = await deniedCallsOf(context, denials);
  await forEachSettled(waiting, async (hold) => {
    const { id } = hold;
    const others = denied.filter(
      (one) => one.hold.id !== id && isSameTool(one.hold, hold),
    );
    if (others.length === 0) return;
    const call = { ...hold, args: (await ledger.get(holdArgs, id)) ?? {} };
    const like = deniedLike(config.policy, call, others);
    const refusal = rejectionToShow(like, hold.digest);
    if (!refusal) return;
    await ledger.transactInBackground(async (tx) => {
      const current = await tx.get(holds, id);
      if (current && isUnwarned(current))
        tx.emit({ type: "hold.warned", hold: id, at: context.now(), refusal });
    });
  });
}
