import { cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { operatedRedis } from "../../support/refusing-redis.ts";
import { makeService } from "../../support/service.mjs";

export const mail = (to) => ({
  connector: "gmail",
  action: "send",
  args: { to },
});
export const credit = { connector: "crm", action: "credit", args: {} };
export const soon = { timeout: 30_000, interval: 200 };

const POLICY = `
policy: { default_mode: allow_all }
policies:
  - match: crm.credit
    action: always_run
    limit: { calls: 5, per: 1h }
  - match: gmail.list
    action: always_run
  - match: gmail.send
    action: require_approval
    grant: { up_to: 1h }
`;

export async function machineOn(url?, env = {}) {
  const service = await makeService({
    policy: POLICY,
    env: {
      ...(url && { REDIS_URL: url }),
      DESK_SEAL_KEY: "k".repeat(32),
      ...env,
    },
  });
  onTestFinished(() => service.close());
  return service;
}

/** What an agent and the owner do on a running service. Each waits out a 503, unless it is `try`. */
export function usersOf(service, tokens) {
  const [agent, owner] = tokens.map((token) => service.api(token));
  const insist = async (send) => {
    let answer: { status; body };
    const status = async () => {
      answer = await send();
      return answer.status;
    };
    await expect.poll(status, soon).not.toBe(503);
    return answer.body;
  };
  const tryAct = (id, action, more?) =>
    owner.post(`/v1/items/${id}/actions`, { action, ...more });
  const users = {
    tokens,
    agent,
    owner,
    tryAct,
    ask: (call, headers?) =>
      insist(() => agent.post("/v1/calls", call, headers)),
    act: (id, action, more?) => insist(() => tryAct(id, action, more)),
    hold: async (to) => (await users.ask(mail(to))).execution_id,
    async approved(to) {
      const id = await users.hold(to);
      expect((await users.act(id, "approve")).status).toBe("approved");
      return id;
    },
    async losses() {
      const { items } = await insist(() => owner.get("/v1/desk"));
      return items.filter(({ title }) => /gone back/.test(title));
    },
  };
  return users;
}

export async function startDesk(url?, env?) {
  const service = await machineOn(url, env);
  await service.start();
  const tokens = [
    await service.token("--agent", "support"),
    await service.token("--person", "owner"),
  ];
  return { service, ...usersOf(service, tokens) };
}

export async function replicaOf(primary) {
  await primary.admin.config("SET", "repl-diskless-sync-delay", 0);
  const more = ["--replicaof", "127.0.0.1", primary.port];
  const replica = await operatedRedis({ more });
  await expect.poll(() => primary.admin.wait(1, 100), soon).toBe(1);
  return replica;
}

/** Copies a folder now, and returns a function that puts the copy in its place. */
export function backUp(folder) {
  const copy = join(folder, "..", "backup");
  cpSync(folder, copy, {
    recursive: true,
    filter: (path) => !path.endsWith(".sock"),
  });
  return () => {
    rmSync(folder, { recursive: true });
    cpSync(copy, folder, { recursive: true, preserveTimestamps: true });
  };
}
