import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { protectLedger } from "../../cli/service/protect.ts";
import { Witness } from "../../src/ledger/failover/witness.ts";
import { revokeTokens } from "../../src/operations/oversight/tokens.ts";
import { useDesks } from "../support/desk.ts";

const freshDesk = useDesks();

test("a revocation is remembered outside Redis even if the reply to its commit is lost", async () => {
  const { desk, redis, address, agent, events } = await freshDesk();
  const dataDir = mkdtempSync(join(tmpdir(), "desk-"));
  onTestFinished(() => rmSync(dataDir, { recursive: true }));
  const settings = { dataDir, redisUrl: address };
  vi.stubEnv("XDG_STATE_HOME", join(dataDir, "state"));
  protectLedger(desk, settings, address, false);
  await desk.ledger.noticeLoss();
  const socket = redis.stream;
  const write = socket.write.bind(socket);
  socket.write = (data) =>
    String(data).includes("token.revoked")
      ? socket.removeAllListeners("data").resume().end(data)
      : write(data);

  await expect(revokeTokens(desk, "support")).rejects.toThrow(/not answer/);
  await once(redis, "ready");
  expect(await events("token.revoked")).toHaveLength(1);
  expect(new Witness(dataDir, address).revoked()).toEqual([agent.token]);
});
