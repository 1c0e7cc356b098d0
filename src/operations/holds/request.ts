// Where a call enters. `requestCall` takes it from HTTP and `takeJob` from the queue, and both then
// do the same three things in one transaction: load the state, decide, and append the events.

import type { Call } from "../../calls/call.ts";
import { withEdits } from "../../calls/edit.ts";
import { maskNames } from "../../calls/masking.ts";
import type { CallJob, CallRequest } from "../../calls/request.ts";
import { isFromHook } from "../../calls/request.ts";
import { digestOf, scopeOf } from "../../calls/scope.ts";
import { decide } from "../../gate/decide.ts";
import type { IncomingCall } from "../../gate/state.ts";
import { isHold } from "../../holds/allowed-call.ts";
import type { Answer } from "../../holds/answer.ts";
import type { Pauses } from "../../holds/pauses.ts";
import { isHoldEvent } from "../../ledger/events.ts";
import type { Transaction } from "../../ledger/transaction.ts";
import {
  executionKey,
  executions,
  holds,
  readStoredCall,
} from "../../ledger/views/views.ts";
import { Refusal } from "../../refusal.ts";
import type { Actor } from "../../team/actor.ts";
import { requesterNamed } from "../../team/team.ts";
import { ownsCall } from "../../team/tokens.ts";
import { shortHash } from "../../text/hash.ts";
import { type Agent, asAgent } from "../access/identify.ts";
import { readPauses } from "../access/in-force.ts";
import { unmaskTyped } from "../access/typed-secrets.ts";
import type { Context } from "../context.ts";
import { loadState } from "./load.ts";
import { enforceMaxOpen, reportMaxOpenAndRethrow } from "./max-open.ts";
import { newId, noSuchHold } from "./writer.ts";

/** May this call run? Only `allowed` and `approved` mean yes, and each approval is used once. */
export async function requestCall(
  context: Context,
  actor: Actor,
  request: CallRequest,
  idempotencyKey?: string,
): Promise<Answer> {
  async function ask(tx: Transaction) {
    const holdId = request.execution_id;
    const [agent, pauses, hold] = await Promise.all([
      asAgent(context, actor, tx),
      readPauses(tx),
      holdId ? tx.get(holds, holdId) : undefined,
    ]);
    const incoming = fromHttp(context, agent, request, idempotencyKey);
    if (holdId && !(hold && ownsCall(agent, hold))) throw noSuchHold();
    if (hold && hold.scope !== incoming.scope) {
      throw new Refusal(
        "invalid",
        "execution_id names a hold of another call. Repeat the call exactly, or leave execution_id out.",
      );
    }
    return loadDecideAppend(context, tx, incoming, pauses);
  }
  // `answerCall` runs the transaction, and returns once its events are durable. An answer with no id
  // came from the policy alone and stored nothing, so it need not wait for Redis's replicas.
  const { incoming, verdict, answer } = await context.ledger
    .answerCall(ask, ({ answer }) => !answer.execution_id)
    .catch((error) => reportMaxOpenAndRethrow(context, error));

  const { call, maskedNames, session } = incoming;
  const id = answer.execution_id;
  // An answer with an id is in the ledger already. Blocks and plain allows go to the call log.
  if (!id || verdict.verdict === "block")
    context.callLog.add(call, verdict, session, context.now(), maskedNames);
  if (id && answer.reason) {
    // The approval is used up by now, so a failure to unmask its reason must not lose the answer.
    answer.reason = await unmaskTyped(context, id, answer.reason).catch(
      () => answer.reason,
    );
  }
  const isYes = answer.status === "allowed" || answer.status === "approved";
  if (!isYes || !request.accepts_edits) return answer;
  // The stored arguments are masked, so the edits are applied to the request's own.
  return { ...answer, args: withEdits(call.args, answer.edits) };
}

/** Takes a call from the queue. Its decision is published later, from the events that are stored here. */
export function takeJob(context: Context, job: CallJob) {
  const incoming = fromQueue(context, job);
  async function take(tx: Transaction) {
    const [id, pauses] = await Promise.all([
      tx.get(executions, executionKey(incoming.call.agent, job.execution_id)),
      readPauses(tx),
    ]);
    const known = id ? await readStoredCall(tx, id) : undefined;
    if (id && known?.scope !== incoming.scope) {
      throw new Refusal(
        "invalid",
        "execution_id was already used for a call with other arguments. Give each call its own.",
      );
    }
    if (known && !isHold(known)) return { id: known.id, isNew: false };
    // A job that is sent again cannot change what it accepts.
    const queue = known?.queue ?? incoming.queue;
    const request = { ...incoming, holdId: id, queue };
    const decided = await loadDecideAppend(context, tx, request, pauses);
    if (decided instanceof Refusal) return decided;
    return { id: decided.answer.execution_id as string, isNew: !id };
  }
  return context.ledger
    .answerCall(take, () => false)
    .catch((error) => reportMaxOpenAndRethrow(context, error));
}

/** A refusal is returned here. The ledger stores the events that came before it, and then throws it. */
async function loadDecideAppend(
  context: Context,
  tx: Transaction,
  incoming: IncomingCall,
  pauses: Pauses,
) {
  const { state, writer } = await loadState(context, tx, incoming, pauses);

  // The clock is read last, so that a slow Redis cannot extend a hold, an approval or a grant.
  const now = context.now();
  const environment = { now, newId: newId("c"), deskUrl: context.url };
  const { answer, verdict, events } = decide(state, environment);

  for (const event of events) {
    // The writer also stores the side effects of a change to the request's hold.
    if (writer && isHoldEvent(event) && event.hold === writer.hold.id)
      await writer.emit(event);
    else tx.emit(event);
    if (event.type === "hold.opened")
      enforceMaxOpen(context, tx, incoming.call.agent, now);
  }
  return answer instanceof Refusal ? answer : { incoming, answer, verdict };
}

function fromHttp(
  context: Context,
  agent: Agent,
  request: CallRequest,
  idempotencyKey: string | undefined,
): IncomingCall {
  const requester = requesterOf(context, agent, request);
  const hook = isFromHook(request);
  const call = callOf(request, { agent: agent.name, requester, hook });
  const scope = scopeOf(call);
  return {
    call,
    maskedNames: maskNames(call),
    scope,
    digest: digestOf(call, scope),
    holdId: request.execution_id,
    session: request.session,
    context: request.approval_context,
    userRequest: request.user_request,
    expiresAt: request.expires_at,
    severity: severityOf(agent, request),
    again: request.again,
    acceptsEdits: request.accepts_edits,
    handsOver: request.hands_over,
    takesOver: request.takes_over,
    unlessHeld: request.unless_held,
    atTerminal: request.at_terminal,
    isPrompted: request.prompted,
    key: idempotencyKey && shortHash(`${scope} ${idempotencyKey}`),
  };
}

function fromQueue(context: Context, job: CallJob): IncomingCall {
  const requester = requesterNamed(context.config.team, job.requester);
  const call = callOf(job, { agent: job.agent.toLowerCase(), requester });
  return {
    call,
    maskedNames: maskNames(call),
    scope: scopeOf(call, job.execution_id),
    digest: digestOf(call),
    session: job.session,
    context: job.approval_context,
    userRequest: job.user_request,
    summary: job.approval_summary,
    expiresAt: job.expires_at,
    severity: job.severity,
    acceptsEdits: job.accepts_edits,
    queue: {
      executionId: job.execution_id,
      agent: job.agent,
      url: job.approval_url,
      acceptsAllow: job.accepts_allow || undefined,
    },
  };
}

function callOf(
  { connector, action, account, args, risk, workspace }: CallRequest | CallJob,
  sender: Pick<Call, "agent" | "requester" | "hook">,
): Call {
  return { connector, action, account, args, risk, workspace, ...sender };
}

/** A P0 wakes people, so an agent may not name its own. Ignoring it would let the agent believe that someone was woken. */
function severityOf(agent: Agent, { severity }: CallRequest) {
  if (agent.relay || severity === undefined) return severity;
  throw new Refusal(
    "invalid",
    `severity is not accepted from this token. Leave it out and set it on the policy's rule, or use a token from \`desk token create --agent ${agent.name} --relay\`.`,
  );
}

/**
 * A requester that the token cannot vouch for is refused. Ignoring the name would let that person
 * approve their own call.
 */
function requesterOf(context: Context, agent: Agent, request: CallRequest) {
  const named = requesterNamed(context.config.team, request.requester);
  if (agent.relay) return named;
  if (named === undefined || named === agent.for) return agent.for;
  const limit = agent.for ? `is for ${agent.for} only` : "cannot name one";
  throw new Refusal(
    "invalid",
    `requester is not accepted, because this token ${limit}. Leave requester out, or use a token from \`desk token create --agent ${agent.name} --relay\`.`,
  );
}
