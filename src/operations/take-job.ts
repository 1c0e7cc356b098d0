import { type Ask, block } from "../calls/collect.ts";
import { maskedAnswersOf } from "../calls/masked-ruling.ts";
import { underPauses } from "../calls/pauses.ts";
import type { CallJob } from "../calls/request.ts";
import { scopeOf } from "../calls/scope.ts";
import { executionKey, executions } from "../ledger/views.ts";
import { Refusal } from "../refusal.ts";
import type { Desk } from "./desk.ts";
import { HoldDraft, pausesIn } from "./hold-draft.ts";
import { judge, requesterNamed, rulingOf } from "./judge.ts";
import { openHold } from "./open-hold.ts";

const ASKED_BY_RUNTIME = {
  line: undefined,
  rule: "queue",
  description: undefined,
  why: "the agent's runtime asked for approval",
};

function askOf(desk: Desk, job: CallJob): Ask {
  const agent = job.agent.toLowerCase();
  const { connector, action, account, args, risk } = job;
  const requester = requesterNamed(desk.config.team, job.requester);
  const call = { agent, requester, connector, action, account, args, risk };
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
export function takeJob(desk: Desk, job: CallJob) {
  const ask = askOf(desk, job);
  return desk.ledger.transact(async (tx) => {
    const [id, pauses] = await Promise.all([
      tx.get(executions, executionKey(ask.call.agent, job.execution_id)),
      pausesIn(tx),
    ]);
    const judged = underPauses(
      judge(desk, ask.call),
      pauses,
      ask.call,
      desk.now(),
    );
    const maskedAnswers = maskedAnswersOf(desk.config.policy, ask.call);
    const ruling = rulingOf({ ...judged, maskedAnswers });
    const isBlocked = judged.verdict === "block";
    if (!id) {
      const type = isBlocked ? "job.blocked" : "hold.opened";
      if (judged.verdict === "allow") {
        ruling.reason = { ...ruling.reason, ...ASKED_BY_RUNTIME };
      }
      return { id: openHold(desk, tx, ask, ruling, { type }).id, isNew: true };
    }

    const draft = await HoldDraft.load(desk, tx, id);
    if (draft.hold.scope !== ask.scope) {
      throw new Refusal(
        "invalid",
        "execution_id was already used for a call with other arguments. Give each call its own.",
      );
    }
    await draft.catchUp(judged.verdict === "ask" ? ruling : undefined);
    if (isBlocked) await draft.apply(block(draft.hold, ruling));
    return { id, isNew: false };
  });
}
