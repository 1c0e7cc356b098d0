// What a hook reports about the dialog in which its agent shows a held call (see holds/dialog.ts).

import { awaitedFor, whomToAsk } from "../../holds/deciders.ts";
import {
  canApproveAlone,
  changesOfStep,
  type DialogStep,
} from "../../holds/dialog.ts";
import { ExpiringStore } from "../../ledger/expiring.ts";
import { Refusal } from "../../refusal.ts";
import { type Actor, proofOf } from "../../team/actor.ts";
import { DAY } from "../../time/duration.ts";
import { asAgent } from "../access/identify.ts";
import type { Context } from "../context.ts";
import { findOwnHold } from "./read.ts";
import { loadRefreshed } from "./refresh.ts";
import { readRejections } from "./rejections.ts";

/** The connectors that an agent reaches through `desk mcp`, which runs a call only on a yes from the desk itself. */
const proxied = new ExpiringStore<true>("proxied", 30 * DAY);
const proxyKey = (agent: string, connector: string) =>
  `${agent} ${connector.toLowerCase()}`;

export async function noteProxy(
  context: Context,
  actor: Actor,
  connector: string,
): Promise<void> {
  const { name } = await asAgent(context, actor);
  await proxied.set(context.ledger.redis, proxyKey(name, connector), true);
}

export function reportDialog(
  context: Context,
  actor: Actor,
  id: string,
  step: DialogStep,
) {
  const { ledger } = context;
  return ledger.transact(async (tx) => {
    const agent = await asAgent(context, actor, tx);
    const own = await findOwnHold(context, agent, id);
    const key = proxyKey(agent.name, own.connector);
    // The same call may have been rejected in another workspace, or on the queue, since this hold opened.
    const isRejectedOnCard = (await readRejections(context, tx, own)).some(
      (one) =>
        one.digest === own.digest && !one.approvedSince && !one.atTerminal,
    );
    const isProxied = await proxied.get(ledger.redis, key);
    const isPossible =
      !agent.relay && !own.queue && !isProxied && !isRejectedOnCard;
    const writer = await loadRefreshed(context, tx, own.id);
    const { snapshot } = writer;
    const hook = { token: proofOf(actor).token, isPossible };
    const changes = changesOfStep(writer.hold, step, hook, snapshot);
    if (changes instanceof Refusal) return changes;
    await writer.apply(changes);

    const { hold } = writer;
    const { team, now } = snapshot;
    return {
      hold,
      needsOthers: !canApproveAlone(hold, snapshot),
      approvers: whomToAsk(awaitedFor(hold, team, now), hold, team, now),
      isAway: Boolean(team.people.get(hold.requester ?? "")?.away),
    };
  });
}
