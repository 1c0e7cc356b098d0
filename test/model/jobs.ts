// Judges what becomes of a job on the queue, and notes it in the model.
import type { Answer } from "./answers.ts";
import { byGrant, byPolicy, type Ground, isInReach } from "./grounds.ts";
import { type Grant, isOpen, type Model, OPEN_WHEN_LOST } from "./model.ts";
import type { Job } from "./steps.ts";
import { type Call, isSameCall, RULES } from "./world.ts";

/** A person's no to a job holds for the call's later jobs, however late, until the call is approved. */
export function wasJobRefused(model: Model, call: Call): boolean {
  return model.refusals.some(
    ({ hold, why, at, isLifted, isApprovedAnywhere }) =>
      hold.job &&
      isSameCall(hold.call, call) &&
      why !== OPEN_WHEN_LOST &&
      !isLifted &&
      !isApprovedAnywhere &&
      !model.holds.some(
        ({ edited, decidedAt }) =>
          edited && isSameCall(edited, call) && decidedAt > at,
      ),
  );
}

/** A job has the grounds of a request over HTTP, if it accepts them. */
function groundOf(model: Model, job: Job, grant?: Grant): Ground {
  const ask = { kind: "ask", call: job.call, job: job.job } as const;
  const ground = grant ? byGrant(model, ask, grant) : byPolicy(model, ask);
  if (wasJobRefused(model, job.call)) ground.bar = "an earlier job was refused";
  if (!job.acceptsAllow) ground.bar = "it accepts no allow";
  return ground;
}

function judgeAllowed(model: Model, job: Job, answer: Answer): void {
  const { call } = job;
  const grant = model.grants.find(({ id }) => id === answer.grant);
  const { name, bar } = groundOf(model, job, grant);
  if (model.isBlocked(call)) model.fail("A blocked job is allowed");
  else if (bar) model.fail(`A wrong yes to a job by ${name}: ${bar}`);
  else model.reached.push(`yes to a job by ${name}`);
  if (grant) grant.callsLeft--;
  if (name === "limit") model.spent.push({ call, at: model.now });
  const id = answer.execution_id ?? "";
  model.yeses.push({
    id,
    job: job.job,
    sent: call,
    ran: call,
    at: model.now,
    grant,
  });
}

function judgeHeld(model: Model, job: Job, id: string): void {
  const { call, acceptsAllow, acceptsEdits } = job;
  const grants = model.grants.filter((grant) => isInReach(grant, call));
  const grounds = [undefined, ...grants].map((grant) =>
    groundOf(model, job, grant),
  );
  const hold = model.open(id, call, {
    job: job.job,
    acceptsAllow,
    acceptsEdits,
  });
  if (model.isBlocked(call)) {
    hold.status = "blocked";
    return;
  }
  hold.deeds.push({ event: "held", call });
  if (hold.rule === RULES.limit) hold.overLimit = "perhaps";
  for (const { name, bar, isSure } of grounds) {
    if (bar) model.reached.push(`no to a job by ${name}: ${bar}`);
    else if (isSure) model.fail(`A job is held despite a ${name}`);
  }
}

/** The same job again changes nothing, unless the call is blocked by now. */
export function judgeJob(model: Model, job: Job, answer: Answer): void {
  const hold = model.holdOf(job);
  const known = hold ?? model.yeses.find((yes) => yes.job === job.job);
  const id = answer.execution_id ?? "";
  if (known && known.id !== id) model.fail("A job was taken twice");
  if (hold && isOpen(hold) && model.isBlocked(job.call))
    hold.status = "blocked";
  if (known) return;
  if (answer.status === "held") judgeHeld(model, job, id);
  else judgeAllowed(model, job, answer);
}
