import { Queue, Worker } from "bullmq";
import { expiryOf } from "./agent.mjs";
import { statementOf } from "./call.mjs";
import { readBy } from "./gaps.mjs";
import { AGENT } from "./team.mjs";

/** An agent's runtime that asks over the queue, and hears its decisions there. */
export function startRuntime(run) {
  const connection = run.store.client;
  const intake = new Queue("desk-intake", { connection });
  const decisions = new Worker(
    `desk-decisions-${AGENT}`,
    async ({ name, data }) => {
      const call = run.calls.get(data.execution_id);
      const at = Date.now();
      const sentAt = readBy([], at);
      call.hear({ ...statementOf("queue", data), sentAt });
      // Delivery is at least once, so a repeat for the same hold is the same release.
      const release = { hold: data.hold_id, key: data.hold_id, sentAt, at };
      if (name === "approved") call.releases.push(release);
    },
    {
      connection,
      concurrency: 8,
      removeOnComplete: { count: 0 },
      lockDuration: 5000,
      stalledInterval: 2000,
      maxStalledCount: 1000,
    },
  );
  // Both lose their connection with each blow to Redis, and come back by themselves.
  for (const client of [intake, decisions]) client.on("error", () => {});

  return {
    ask(call) {
      const { request, racers } = call.plan;
      const data = {
        ...request,
        agent: AGENT,
        execution_id: call.name,
        expires_at: expiryOf(call),
      };
      // A Redis that is full or deposed refuses it.
      const add = () => intake.add("pending_approval", data).catch(() => false);
      return Promise.all(racers.map(() => run.until(add, "room for a job")));
    },
    close: () => Promise.all([decisions.close(true), intake.close()]),
  };
}
