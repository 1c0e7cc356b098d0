// The exports of `import "decision-desk/queue"`: a runtime's two ends of the desk's BullMQ queues.
import { randomUUID } from "node:crypto";
import { DelayedError, type Job, Queue, Worker } from "bullmq";
import type { Redis } from "ioredis";
import { type Edit, withEdits } from "../../../src/calls/edit.ts";
import {
  decisionsQueue,
  INTAKE_QUEUE,
} from "../../../src/calls/queue-names.ts";
import { callJob } from "../../../src/calls/request.ts";
import { scopeOf } from "../../../src/calls/scope.ts";
import type { Severity } from "../../../src/calls/severity.ts";
import { redisAddress } from "../../../src/config/settings.ts";
import { readFields, spelledName } from "../../../src/input/fields.ts";
import {
  MAX_CALL_BYTES,
  parseStrictJson,
} from "../../../src/input/strict-json.ts";
import {
  connect,
  connectWithOfflineQueue,
  orUnavailable,
} from "../../../src/ledger/redis/connection.ts";
import { messageOf, Refusal } from "../../../src/refusal.ts";
import { shorten } from "../../../src/text/shorten.ts";
import { SECOND } from "../../../src/time/duration.ts";
import type { CallRequest } from "../client/ask.ts";
import {
  failureFrom,
  isInterruption,
  type Outcome,
} from "../client/outcome.ts";
import { snapshot } from "../client/tool-arguments.ts";
import { claimCall, keepCall } from "./kept-calls.ts";

export interface QueuedCall
  extends Omit<CallRequest, "again" | "hands_over" | "takes_over"> {
  /** The runtime's own id for the call. Give one, so that asking again after a crash is the same call. */
  execution_id?: string;
  /** Lets a rule, a limit or a grant answer, with no card. */
  accepts_allow?: boolean;
  /** May raise the call's severity above its rule's. */
  severity?: Severity;
  approval_summary?: string;
  approval_url?: string;
}

export interface Decision {
  execution_id: string;
  hold_id: string;
  /** `lapsed` is a yes that reached the consumer after its `valid_until`. */
  status:
    | "allowed"
    | "approved"
    | "denied"
    | "blocked"
    | "expired"
    | "cancelled"
    | "lapsed";
  scope: string;
  /** As the desk names them, which is by name if the call gave a chat id. */
  requester?: string;
  decided_by: string | null;
  reason: string | null;
  decided_at: string;
  valid_until?: string;
  grant?: string;
  edits?: Edit[];
}

export type DecidedCall = QueuedCall & {
  execution_id: string;
  args: Record<string, unknown>;
};

export interface ConsumeOptions {
  /** Called in place of `run` for a call that may not run. */
  onRefused?: (call: DecidedCall, decision: Decision) => unknown;
  /** Gets what `run` and `onRefused` throw, and Redis's errors. By default they are printed. */
  onError?: (error: Error) => void;
  /** How many calls may run at once. The default is 1. */
  concurrency?: number;
}

const RETRY_DELAY_MS = 5 * SECOND;
const MAX_DETAIL = 2000;
const TOO_LATE = {
  ok: false,
  detail: "The yes reached the runtime too late, so the call did not run.",
};
const FOR_ANOTHER_CALL = {
  status: "blocked",
  reason: "The desk's yes is for another call with the same execution_id.",
} as const;

export class DeskQueue {
  readonly #agent: string;
  readonly #address: string;
  readonly #consumers: { worker: Worker; redis: Redis }[] = [];
  #producer?: Promise<{ intake: Queue; redis: Redis }>;

  /** `url` is the queue's Redis, and defaults to DESK_QUEUE_URL. */
  constructor({ agent, url }: { agent: string; url?: string }) {
    this.#agent = readFields(spelledName, agent, "agent");
    const given = url ?? (process.env.DESK_QUEUE_URL?.trim() || undefined);
    const address = readFields(redisAddress, given, "DESK_QUEUE_URL");
    if (!address) {
      throw new Refusal(
        "invalid",
        "DESK_QUEUE_URL is not set. Set it to the Redis that the desk takes jobs from, such as redis://127.0.0.1:6379.",
      );
    }
    this.#address = address;
  }

  /** Sends a call to the desk, and gives its execution id. The decision comes to `consume`. */
  async ask(call: QueuedCall): Promise<string> {
    const id = call.execution_id ?? randomUUID();
    const args = snapshot(call.args) ?? {};
    const job = checkedJob({
      ...call,
      args,
      agent: this.#agent,
      execution_id: id,
    });
    const { intake, redis } = await this.#connectProducer();
    if (await keepCall(redis, this.#agent, job))
      await orUnavailable(intake.add("pending_approval", job));
    return id;
  }

  /**
   * Calls `run` for each call that is allowed or approved, with the approver's edits made. A call
   * runs at most once, however many consumers there are: if `run` throws or its process dies, it
   * is not tried again. The desk is told that it succeeded when `run` returns, or failed if it throws.
   */
  consume(
    run: (call: DecidedCall, decision: Decision) => unknown,
    {
      onRefused,
      onError = console.error,
      concurrency = 1,
    }: ConsumeOptions = {},
  ): void {
    const redis = connectWithOfflineQueue(this.#address);
    const runAndReport = async (call: DecidedCall, decision: Decision) => {
      try {
        await run(call, decision);
      } catch (error) {
        const failure = isInterruption(error)
          ? undefined
          : failureFrom(shorten(messageOf(error), MAX_DETAIL));
        if (failure) await this.#report(decision, failure).catch(onError);
        throw error;
      }
      await this.#report(decision, { ok: true });
    };
    const settle = async (job: Job<Decision>, token?: string) => {
      const decision = checkedDecision(job);
      const call = await claimCall(
        redis,
        this.#agent,
        decision.execution_id,
      ).catch(async (error) => {
        if (error instanceof Refusal) throw error;
        // Redis may be full or a replica for a while, and a failed job would be a lost decision.
        onError(error);
        await job.moveToDelayed(Date.now() + RETRY_DELAY_MS, token);
        throw new DelayedError();
      });
      if (!call) return;
      if (!isYes(decision)) await onRefused?.(call, decision);
      else if (!isAbout(decision, call))
        await onRefused?.(call, { ...decision, ...FOR_ANOTHER_CALL });
      else if (Date.now() < Date.parse(decision.valid_until ?? ""))
        await runAndReport(
          { ...call, args: withEdits(call.args, decision.edits) },
          decision,
        );
      else {
        await this.#report(decision, TOO_LATE).catch(onError);
        await onRefused?.(call, { ...decision, status: "lapsed" });
      }
    };
    const worker = new Worker(decisionsQueue(this.#agent), settle, {
      connection: redis,
      concurrency,
      removeOnComplete: { count: 0 },
      // By default a job fails for good when its consumer dies a second time.
      maxStalledCount: 1_000_000,
    });
    worker.on("failed", (_job, error) => onError(error)).on("error", onError);
    this.#consumers.push({ worker, redis });
  }

  /** Waits for the calls that are running, and disconnects. */
  async close(): Promise<void> {
    for (const { worker, redis } of this.#consumers.splice(0)) {
      await worker.close(redis.status !== "ready");
      redis.disconnect();
    }
    const producer = await this.#producer?.catch(() => undefined);
    this.#producer = undefined;
    await producer?.intake.close();
    producer?.redis.disconnect();
  }

  async #report({ execution_id }: Decision, outcome: Outcome): Promise<void> {
    const { intake } = await this.#connectProducer();
    const data = { agent: this.#agent, execution_id, ...outcome };
    await orUnavailable(intake.add("outcome", data));
  }

  #connectProducer() {
    this.#producer ??= connect(this.#address).then(
      (redis) => {
        const intake = new Queue(INTAKE_QUEUE, { connection: redis });
        // Each error also rejects the `ask` that it affects.
        intake.on("error", () => {});
        return { intake, redis };
      },
      (error) => {
        this.#producer = undefined;
        throw error;
      },
    );
    return this.#producer;
  }
}

const isYes = ({ status }: Decision) =>
  status === "allowed" || status === "approved";

/** The id is not enough: another producer may have used it, or Redis may have lost the call that was kept first. */
function isAbout(decision: Decision, call: DecidedCall): boolean {
  const job = readFields(callJob, call, "The call");
  const agent = job.agent.toLowerCase();
  // The decision's name for the requester is masked if it looks like a secret.
  return [job.requester?.trim().toLowerCase(), decision.requester].some(
    (requester) =>
      scopeOf({ ...job, agent, requester }, job.execution_id) ===
      decision.scope,
  );
}

/** The desk gives a malformed job no decision, so its faults are thrown here, where the caller hears of them. */
function checkedJob(job: object): DecidedCall {
  const text = JSON.stringify(job);
  if (Buffer.byteLength(text) > MAX_CALL_BYTES)
    throw new Refusal("too_large", "The call is over the limit of 1 MiB.");
  readFields(callJob, parseStrictJson(text), "The call");
  return JSON.parse(text);
}

function checkedDecision({ id, name, data }: Job<Decision>): Decision {
  if (data?.status === name && typeof data.execution_id === "string")
    return data;
  throw new Refusal(
    "invalid",
    `The job ${id} is not a decision of the desk, so nothing ran.`,
  );
}
