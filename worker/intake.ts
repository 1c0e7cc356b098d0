// Takes the calls that agents queue on `desk-intake`, and has the gate decide each.
import {
  DelayedError,
  Job,
  type JobJson,
  type MinimalQueue,
  UnrecoverableError,
  Worker,
} from "bullmq";
import { INTAKE_QUEUE } from "../src/calls/queue-names.ts";
import {
  callJob,
  outcomeJob,
  withoutRuntimeFields,
} from "../src/calls/request.ts";
import { readFields } from "../src/input/fields.ts";
import { MAX_CALL_BYTES, parseStrictJson } from "../src/input/strict-json.ts";
import type { Context } from "../src/operations/context.ts";
import {
  clearFailure,
  reportFailure,
} from "../src/operations/findings/failures.ts";
import { clearFault, raiseFault } from "../src/operations/findings/faults.ts";
import { takeOutcomeJob } from "../src/operations/holds/close.ts";
import { takeJob } from "../src/operations/holds/request.ts";
import { Refusal } from "../src/refusal.ts";
import { shorten } from "../src/text/shorten.ts";
import { SECOND } from "../src/time/duration.ts";
import type { Queues } from "./queues.ts";

const RETRY_DELAY_MS = 5 * SECOND;

/** Gives a job's data as unparsed text, because BullMQ's parsing rounds numbers and hides duplicate keys. */
class TextWorker extends Worker<string> {
  protected override createJob(json: JobJson, id: string) {
    const asText = { ...json, data: JSON.stringify(json.data) };
    return Job.fromJSON<string>(this as MinimalQueue, asText, id);
  }
}

function readJob({ name, data }: Job<string>) {
  if (name !== "pending_approval" && name !== "outcome") {
    throw new Refusal(
      "invalid",
      "The job's name must be pending_approval or outcome.",
    );
  }
  if (Buffer.byteLength(data) > MAX_CALL_BYTES) {
    throw new Refusal(
      "too_large",
      "The job's data is over the limit of 1 MiB.",
    );
  }
  const fields = parseStrictJson(data);
  return name === "outcome"
    ? readFields(outcomeJob, fields, "The job's data")
    : readFields(callJob, withoutRuntimeFields(fields), "The job's data");
}

/** The runtime may have reported over HTTP first, and nobody need hear of that. */
function ignoreConflict(error: unknown): void {
  if (!(error instanceof Refusal) || error.code !== "conflict") throw error;
}

/** Names a job, even a malformed one. A corrected job gets the same name, and so clears the first one's fault. */
function nameOf(job: Job<string>): string {
  try {
    const { agent, execution_id: id } = JSON.parse(job.data);
    if (typeof agent === "string" && typeof id === "string") {
      return shorten(`${id} from ${agent}`, 200);
    }
  } catch {
    // Fall back to the job's id.
  }
  return shorten(`${job.id}`, 200);
}

async function take(context: Context, job: Job<string>): Promise<void> {
  const name = nameOf(job);
  const key = `job:${name}`;
  const stuck = `stuck-job:${name}`;
  try {
    const data = readJob(job);
    if ("ok" in data) await takeOutcomeJob(context, data).catch(ignoreConflict);
    else if ((await takeJob(context, data)).isNew)
      await clearFault(context, key);
    await clearFailure(context, stuck);
  } catch (error) {
    if (!(error instanceof Refusal) || error.code === "unavailable") {
      const title = `The job ${name} cannot be taken`;
      const detail =
        "It stays on the queue. Run `desk doctor`, and see the worker's log.";
      await reportFailure(context, { key: stuck, title, detail }, error);
      throw error;
    }
    await clearFailure(context, stuck);
    // The agent is at its max_open, which has its own desk item. The job is tried again later.
    if (error.code === "too_many") throw error;
    const lost =
      job.name === "outcome"
        ? "was not recorded"
        : "was not held and will get no decision";
    await raiseFault(context, {
      key,
      title: `A malformed job was refused: ${error.message}`,
      detail: `The job ${name} on ${INTAKE_QUEUE} ${lost}. ${error.message}`,
    });
    throw new UnrecoverableError(error.message);
  }
}

export function startIntake(context: Context, agentQueues: Queues): void {
  const process = async (job: Job<string>, token?: string) => {
    // The job has unmasked arguments, so remove it whatever options its producer set.
    job.opts.removeOnComplete = true;
    job.opts.removeOnFail = true;
    try {
      await take(context, job);
    } catch (err) {
      if (err instanceof UnrecoverableError) throw err;
      // Delay the job instead of failing it, or the producer's `attempts` could cause it to be lost.
      context.log.warn({ err }, "a job has to wait");
      await job.moveToDelayed(Date.now() + RETRY_DELAY_MS, token);
      throw new DelayedError();
    }
  };
  agentQueues.work(INTAKE_QUEUE, process, {}, TextWorker);
}
