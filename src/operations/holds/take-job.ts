import type { CallJob } from "../../calls/request.ts";
import { digestOf, scopeOf } from "../../calls/scope.ts";
import type { IncomingCall } from "../../holds/open.ts";
import type { Transaction } from "../../ledger/transaction.ts";
import { executionKey, executions, holds } from "../../ledger/views/views.ts";
import { Refusal } from "../../refusal.ts";
import { requesterNamed } from "../../team/team.ts";
import { readPauses } from "../access/in-force.ts";
import type { Context } from "../context.ts";
import { tellIfFull } from "./max-open.ts";
import { passGate } from "./request.ts";

function incomingOfJob(context: Context, job: CallJob): IncomingCall {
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
    digest: digestOf(call),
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
  const incoming = incomingOfJob(context, job);
  async function take(tx: Transaction) {
    const [named, pauses] = await Promise.all([
      tx.get(executions, executionKey(incoming.call.agent, job.execution_id)),
      readPauses(tx),
    ]);
    if (named && (await tx.get(holds, named))?.scope !== incoming.scope) {
      throw new Refusal(
        "invalid",
        "execution_id was already used for a call with other arguments. Give each call its own.",
      );
    }
    const passed = await passGate(context, tx, { ...incoming, named }, pauses);
    if (passed instanceof Refusal) return passed;
    return { id: passed.answer.execution_id as string, isNew: !named };
  }
  return context.ledger
    .answerCall(take, () => false)
    .catch((error) => tellIfFull(context, error));
}
