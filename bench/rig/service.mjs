import { readFileSync } from "node:fs";
import { Redis } from "ioredis";
import { startRedis } from "../../test/support/redis.mjs";
import { makeService } from "../../test/support/service.mjs";

const POLICY = readFileSync(
  new URL("../../policies/support.yaml", import.meta.url),
  "utf8",
);
const TEAM = "people: { lead: {} }\nmanagers: [lead]\n";
const ROOM = "agents: { support: { max_open: 10000000 } }\n";

export const mailTo = (to) =>
  JSON.stringify({
    connector: "gmail",
    action: "send_email",
    args: { to, subject: "Your order", body: "It left the depot today." },
  });
export const ALLOWED = mailTo("billing@example.com");
let made = 0;
/** A call that the policy holds, and that nobody has made before. */
export const newCall = () => mailTo(`customer-${made++}@other.test`);

/** The built `desk start` under policies/support.yaml, on a Redis that syncs every write. */
export async function startDesk({
  args,
  team = TEAM,
  policy = POLICY,
  env,
} = {}) {
  const server = await startRedis({ durable: true });
  const service = await makeService({
    team: team + ROOM,
    policy,
    env: { REDIS_URL: server.url, ...env },
  });
  const redis = new Redis(server.url);
  const close = async () => {
    redis.disconnect();
    await service.close();
    await server.close();
  };
  try {
    await service.start(args);
    const agent = await service.token("--agent", "support");
    const lead = await service.token("--person", "lead");
    return { service, url: service.url, server, redis, agent, lead, close };
  } catch (error) {
    await close();
    throw error;
  }
}

export async function hold(desk, wire, call) {
  const answer = await wire.post("/v1/calls", desk.agent, call, 202);
  return JSON.parse(answer).execution_id;
}

export const approve = (desk, wire, id) =>
  wire.post(`/v1/items/${id}/actions`, desk.lead, '{"action":"approve"}', 200);

/** Hold, approve, release. */
export async function cycle(desk, wire) {
  const call = newCall();
  const id = await hold(desk, wire, call);
  await approve(desk, wire, id);
  await wire.post("/v1/calls", desk.agent, call, 200);
  return id;
}
