import type { CallJob } from "../../calls/request.ts";
import { scopeOf } from "../../calls/scope.ts";
import { block } from "../../holds/collect.ts";
import type { IncomingCall } from "../../holds/open.ts";
import { pauseOf } from "../../holds/pauses.ts";
import { executionKey, executions } from "../../ledger/views.ts";
import { Refusal } from "../../refusal.ts";
import { requesterNamed } from "../../team/team.ts";
import { judge, QUEUE_RULE, toStore } from "../../verdict/judge.ts";
import { maskedAnswersOf } from "../../verdict/masked.ts";
import type { Context } from "../context.ts";
import { HoldDraft, pausesIn } from "./draft.ts";
import { tellIfFull } from "./full.ts";
import { weigh } from "./limits.ts";
import { openHold } from "./open.ts";

function incomingOf(context: Context, job: CallJob): IncomingCall {
  const agent = job.agent.toLowerCase();
  const { connector, action, account, args, risk, workspace } = job;
  const requester = requesterNamed(context.config.team, job.requester);
  const call = {
    agent,
    requester,
    connector,
    action,
    account,
    args,
    risk,
    workspace,
  };
  return {
    call,
    scope: scopeOf(call, job.execution_id),
    session: job.session,
    context: job.approval_context,
    summary: job.approval_summary,
    expiresAt: job.expires_at,
    queue: {
      executionId: job.execution_id,
      agent: job.agent,
      url: job.approval_url,
    },
  };
}

/**
 * Holds a call from the queue. The runtime has already chosen to ask,
 * so the policy may block the call or say who decides, but an allow is a hold like any other.
 */
export function takeJob(context: Context, job: CallJob) {
  const incoming = incomingOf(context, job);
  const { call } = incoming;
  return context.ledger
    .transact(async (tx) => {
      const [id, pauses] = await Promise.all([
        tx.get(executions, executionKey(call.agent, job.execution_id)),
        pausesIn(tx),
      ]);
      const { policy } = context.config;
      const pause = pauseOf(pauses, call, context.now());
      const circumstances = { policy, pause, isQueued: true };
      const first = judge(call, circumstances);
      const judged = await weigh(
        context,
        tx,
        incoming,
        first,
        circumstances,
        id,
      );
      const maskedAnswers = maskedAnswersOf(policy, call);
      const ruling = toStore({ ...judged, maskedAnswers });
      const isBlocked = judged.verdict === "block";
      if (!id) {
        const type = isBlocked ? "job.blocked" : "hold.opened";
        return {
          id: (await openHold(context, tx, incoming, ruling, { type })).id,
          isNew: true,
        };
      }

      const draft = await HoldDraft.load(context, tx, id);
      if (draft.hold.scope !== incoming.scope) {
        throw new Refusal(
          "invalid",
          "execution_id was already used for a call with other arguments. Give each call its own.",
        );
      }
      // A call that the policy now allows keeps the rule that held it.
      const isByRule = !isBlocked && judged.reason.rule !== QUEUE_RULE;
      await draft.catchUp(isByRule ? ruling : undefined);
      if (isBlocked) await draft.apply(block(draft.hold, judged.reason));
      return { id, isNew: false };
    })
    .catch((error) => tellIfFull(context, error));
}
