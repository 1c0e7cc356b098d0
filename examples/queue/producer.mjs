// A runtime that holds a call itself, and asks the desk for a decision over BullMQ.
//   npm install bullmq ioredis
//   DESK_QUEUE_URL=redis://127.0.0.1:6379 node producer.mjs
import { randomUUID } from "node:crypto";
import { Queue } from "bullmq";
import { Redis } from "ioredis";

// ioredis knows no valkey://, and uses TLS only for rediss:// in small letters.
const address = process.env.DESK_QUEUE_URL?.replace(
  /^valkey/i,
  "redis",
).replace(/^rediss:/i, "rediss:");
const redis = new Redis(address);
const intake = new Queue("desk-intake", { connection: redis });

const call = {
  agent: "billing",
  execution_id: randomUUID(),
  connector: "stripe",
  action: "create_refund",
  args: { charge: "ch_1042", amount: 74_000 },
};

// The decision carries no arguments, so the call is kept until it comes.
await redis.set(`billing:held:${call.execution_id}`, JSON.stringify(call));
await intake.add("pending_approval", call);
console.log(`Asked about ${call.execution_id}`);

await intake.close();
await redis.quit();
