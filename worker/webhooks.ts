// Tells an agent's webhook how its held calls end. Requests are signed as Standard Webhooks specifies.
import { type Job, UnrecoverableError } from "bullmq";
import { DateTime } from "luxon";
import { Webhook } from "standardwebhooks";
import { shownScope } from "../src/calls/scope.ts";
import { iso } from "../src/holds/answer.ts";
import type { HoldEvent } from "../src/holds/events.ts";
import type { Hold } from "../src/holds/hold.ts";
import type { Context } from "../src/operations/context.ts";
import { describeFailure } from "../src/operations/findings/failures.ts";
import { clearFault, raiseFault } from "../src/operations/findings/faults.ts";
import type { AgentSettings } from "../src/team/team.ts";
import { DAY, MINUTE, SECOND } from "../src/time/duration.ts";
import { type Handler, holdEventsIn } from "./follower.ts";
import { Lease } from "./lease.ts";
import { WEBHOOKS_QUEUE } from "./queue-names.ts";
import { type Queues, RETRY, RetryAfter } from "./queues.ts";

/** With the doubling waits, this is about a day. */
const ATTEMPTS = 36;
const FAILURES_BEFORE_FAULT = 4;
/** A delivery's id is this prefix and the id of its ledger entry. */
const ID_PREFIX = "msg_";

export interface Delivery {
  id: string;
  agent: string;
  body: string;
}

/** These come from the event, because the hold may be in a later state by now. */
function statusFieldsOf(event: HoldEvent) {
  switch (event.type) {
    case "hold.approved":
      return {
        status: "approved",
        decided_by: event.by.join(", "),
        valid_until: iso(event.validUntil),
        edited: event.isEdited,
      };
    case "hold.denied":
      return {
        status: "denied",
        decided_by: event.vote.person,
        reason: event.vote.reason,
      };
    case "hold.blocked":
    case "job.blocked":
      return { status: "blocked" };
    case "hold.expired":
      return { status: "expired" };
    case "hold.lapsed":
      return { status: "lapsed" };
    default:
      return undefined;
  }
}

function bodyOf(event: HoldEvent, hold: Hold): string | undefined {
  const fields = statusFieldsOf(event);
  if (!fields) return undefined;
  const { agent, connector, action } = hold;
  const execution_id = hold.queue?.executionId ?? hold.id;
  const timestamp = iso(event.at);
  const data = {
    execution_id,
    ...fields,
    decided_at: timestamp,
    agent,
    connector,
    action,
    scope: shownScope(hold),
  };
  return JSON.stringify({ type: `call.${fields.status}`, timestamp, data });
}

/** Retry-After is seconds or a date. Anything else counts as no wait. */
function waitAskedBy({ headers }: Response): number {
  const given = headers.get("retry-after") ?? "";
  const wait = /^\d+(\.\d+)?$/.test(given)
    ? Math.ceil(Number(given) * SECOND)
    : DateTime.fromHTTP(given).toMillis() - Date.now();
  return Math.min(wait || 0, DAY);
}

async function post(
  { url, secretEnv }: NonNullable<AgentSettings["webhook"]>,
  { id, body }: Delivery,
): Promise<void> {
  const secret = process.env[secretEnv];
  if (!secret) throw new Error(`${secretEnv} is not set`);
  const now = new Date();
  const response = await fetch(url, {
    method: "POST",
    body,
    headers: {
      "content-type": "application/json",
      "webhook-id": id,
      "webhook-timestamp": String(Math.floor(now.getTime() / SECOND)),
      "webhook-signature": new Webhook(secret).sign(id, now, body),
    },
    // Only the team file may choose the address, so a redirect counts as a failure.
    redirect: "manual",
    signal: AbortSignal.timeout(15 * SECOND),
  });
  await response.body?.cancel();
  const failure = `it answered ${response.status}`;
  if (response.status === 410) throw new UnrecoverableError(failure);
  if (!response.ok) throw new RetryAfter(failure, waitAskedBy(response));
}

/** The follower can see an event before the replicas have it, so a failover may have lost it since. */
function isInLedger({ ledger }: Context, { id }: Delivery): Promise<boolean> {
  const entry = id.slice(ID_PREFIX.length);
  return ledger.read(() => ledger.hasReached(entry));
}

async function deliver(
  context: Context,
  { data, attemptsMade }: Job<Delivery>,
) {
  const { agent } = data;
  const key = `webhook:${agent}`;
  const webhook = context.config.team.agents.get(agent)?.webhook;
  const lease = new Lease();
  if (!(await isInLedger(context, data))) return;
  lease.check();
  try {
    if (webhook) await post(webhook, data);
  } catch (error) {
    const isFinal = error instanceof UnrecoverableError;
    const isLong = error instanceof RetryAfter && error.wait > MINUTE;
    if (isFinal || isLong || attemptsMade + 1 >= FAILURES_BEFORE_FAULT) {
      await raiseFault(context, {
        key,
        title: `The webhook of ${agent} keeps failing`,
        detail: `The last try failed: ${describeFailure(error)}. Check the receiver, its url in the team file, and that ${webhook?.secretEnv} holds a whsec_ secret.`,
      });
    }
    throw error;
  }
  await clearFault(context, key);
}

export function startWebhooks(context: Context, queues: Queues): Handler {
  queues.work<Delivery>(WEBHOOKS_QUEUE, (job) => deliver(context, job), {
    concurrency: 32,
  });

  return async (batch) => {
    const { agents } = context.config.team;
    const jobs = holdEventsIn(batch).flatMap(({ id, event, hold }) => {
      const body = agents.get(hold.agent)?.webhook && bodyOf(event, hold);
      if (!body) return [];
      const data: Delivery = { id: ID_PREFIX + id, agent: hold.agent, body };
      const opts = { ...RETRY, attempts: ATTEMPTS, jobId: data.id };
      return { name: "webhook", data, opts };
    });
    if (jobs.length > 0) await queues.queue(WEBHOOKS_QUEUE).addBulk(jobs);
  };
}
