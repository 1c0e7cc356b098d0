import { randomUUID } from "node:crypto";
import type { Call } from "../../calls/call.ts";
import { withEdits } from "../../calls/edit.ts";
import type { CallJob } from "../../calls/request.ts";
import { type CallRequest, isFromHook } from "../../calls/request.ts";
import { digestOf, scopeOf } from "../../calls/scope.ts";
import { decide } from "../../gate/decide.ts";
import type { Judged } from "../../gate/verdict/judge.ts";
import type { Answer } from "../../holds/answer.ts";
import type { IncomingCall } from "../../holds/open.ts";
import type { Pauses } from "../../holds/pauses.ts";
import { isHoldEvent } from "../../ledger/events.ts";
import type { Transaction } from "../../ledger/transaction.ts";
import { executionKey, executions, holds } from "../../ledger/views/views.ts";
import { Refusal } from "../../refusal.ts";
import type { Actor } from "../../team/actor.ts";
import { requesterNamed } from "../../team/team.ts";
import { ownsCall } from "../../team/tokens.ts";
import { shortHash } from "../../text/hash.ts";
import { type Agent, asAgent } from "../access/identify.ts";
import { readPauses } from "../access/in-force.ts";
import { asTyped } from "../access/typed-secrets.ts";
import type { Context } from "../context.ts";
import { loadState } from "./load.ts";
import { requireCapacityFor, tellIfFull } from "./max-open.ts";
import { noSuchHold } from "./writer.ts";

/** May this call run? Only `allowed` and `approved` mean yes, and `approved` is given once. */
export async function requestCall(
  context: Context,
  actor: Actor,
  request: CallRequest,
  idempotencyKey?: string,
): Promise<Answer> {
  async function ask(tx: Transaction) {
    const named = request.execution_id;
    const [agent, pauses, hold] = await Promise.all([
      asAgent(context, actor, tx),
      readPauses(tx),
      named ? tx.get(holds, named) : undefined,
    ]);
    const call = callOf(context, agent, request);
    const incoming = incomingOf(call, request, idempotencyKey);
    if (named && !(hold && ownsCall(agent, hold))) throw noSuchHold();
    if (hold && hold.scope !== incoming.scope) {
      throw new Refusal(
        "invalid",
        "execution_id names a hold of another call. Repeat the call exactly, or leave execution_id out.",
      );
    }
    const passed = await passGate(context, tx, incoming, pauses);
    return passed instanceof Refusal ? passed : { call, ...passed };
  }
  const { call, verdict, answer } = await context.ledger
    .answerCall(ask, ({ answer }) => !answer.execution_id)
    .catch((error) => tellIfFull(context, error));

  // A yes with an id is in the ledger already.
  if (!answer.execution_id || verdict.verdict === "block")
    context.callLog.add(call, verdict, request.session, context.now());
  if (answer.execution_id && answer.reason) {
    // An approval is used up by now, and must not be lost for the sake of its note.
    answer.reason = await asTyped(
      context,
      answer.execution_id,
      answer.reason,
    ).catch(() => answer.reason);
  }
  const isYes = answer.status === "allowed" || answer.status === "approved";
  if (!isYes || !request.accepts_edits) return answer;
  // The request is the only place where the real values of masked arguments are.
  return { ...answer, args: withEdits(call.args, answer.edits) };
}

/** To drop a requester whom the token cannot vouch for would let them approve their own call. */
function requesterOf(context: Context, agent: Agent, request: CallRequest) {
  const named = requesterNamed(context.config.team, request.requester);
  if (agent.relay) return named;
  if (named === undefined || named === agent.for) return agent.for;
  const power = agent.for ? `is for ${agent.for} only` : "cannot name one";
  throw new Refusal(
    "invalid",
    `requester cannot count, since this token ${power}. Leave requester out, or use a token from \`desk token create --agent ${agent.name} --relay\`.`,
  );
}

function callOf(context: Context, agent: Agent, request: CallRequest): Call {
  const { connector, action, account, args, risk, workspace } = request;
  return {
    agent: agent.name,
    requester: requesterOf(context, agent, request),
    connector,
    action,
    account,
    args,
    risk,
    workspace,
    hook: isFromHook(request),
  };
}

function incomingOf(
  call: Call,
  request: CallRequest,
  key: string | undefined,
): IncomingCall {
  const scope = scopeOf(call);
  return {
    call,
    scope,
    digest: digestOf(call, scope),
    named: request.execution_id,
    session: request.session,
    context: request.approval_context,
    expiresAt: request.expires_at,
    again: request.again,
    acceptsEdits: request.accepts_edits,
    handsOver: request.hands_over,
    takesOver: request.takes_over,
    key: key && shortHash(`${scope} ${key}`),
  };
}

/** 60 random bits. An id is no secret: knowing one shows and grants nothing. */
const newCallId = () => `c_${randomUUID().slice(-16).replace("-", "")}`;

export async function passGate(
  context: Context,
  tx: Transaction,
  request: IncomingCall,
  pauses: Pauses,
): Promise<{ answer: Answer; verdict: Judged } | Refusal> {
  const { state, draft } = await loadState(context, tx, request, pauses);
  // The clock is read last, so that a slow Redis cannot extend a hold, an approval or a grant.
  const now = context.now();
  const occasion = { now, newId: newCallId(), deskUrl: context.url };
  const { answer, verdict, events } = decide(state, request, occasion);

  for (const event of events) {
    if (draft && isHoldEvent(event) && event.hold === draft.hold.id)
      await draft.record(event);
    else tx.emit(event);
    if (event.type === "hold.opened")
      requireCapacityFor(context, tx, request.call.agent, now);
  }
  return answer instanceof Refusal ? answer : { answer, verdict };
}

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
