// Runs the calls of producer.mjs that a person approves, each at most once.
//   DESK_QUEUE_URL=redis://127.0.0.1:6379 node consumer.mjs
import { Worker } from "bullmq";
import { Redis } from "ioredis";

// ioredis knows no valkey://, and uses TLS only for rediss:// in small letters.
const address = process.env.DESK_QUEUE_URL?.replace(
  /^valkey/i,
  "redis",
).replace(/^rediss:/i, "rediss:");
const redis = new Redis(address, {
  maxRetriesPerRequest: null,
});

async function refund({ charge, amount }) {
  console.log(`Refunded ${amount} cents of ${charge}.`);
}

async function settle({ name, data: decision }) {
  // A decision can arrive twice. Only the first finds the call, since GETDEL takes it.
  const held = await redis.getdel(`billing:held:${decision.execution_id}`);
  if (!held) {
    console.log(`Already settled: ${decision.execution_id}`);
  } else if (name !== "approved") {
    console.log(
      `Not refunded (${name}): ${decision.reason ?? "no reason given"}`,
    );
  } else if (Date.now() < Date.parse(decision.valid_until)) {
    await refund(JSON.parse(held).args);
  } else {
    console.log("Not refunded: the approval is too old. Ask again.");
  }
}

new Worker("desk-decisions-billing", settle, { connection: redis })
  .on("failed", (_job, error) => console.error(error))
  .on("error", console.error);
