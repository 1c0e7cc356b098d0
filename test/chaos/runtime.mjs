import { Queue, Worker } from "bullmq";
import { expiryOf } from "./agent.mjs";
import { statementOf } from "./call.mjs";
import { AGENT } from "./team.mjs";

/** An agent's runtime that asks over the queue, and hears its decisions there. */
export function startRuntime(run) {
  const connection = run.redis;
  const intake = new Queue("desk-intake", { connection });
  const decisions = new Worker(
    `desk-decisions-${AGENT}`,
    async ({ name, data }) => {
      const call = run.calls.get(data.execution_id);
      call.hear(statementOf("queue", data));
      // Delivery is at least once, so a repeat for the same hold is the same release.
      const release = { hold: data.hold_id, key: data.hold_id, at: Date.now() };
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
      return Promise.all(
        racers.map(() => intake.add("pending_approval", data)),
      );
    },
    close: () => Promise.all([decisions.close(true), intake.close()]),
  };
}
