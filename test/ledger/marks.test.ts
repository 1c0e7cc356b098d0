import { once } from "node:events";
import { cpSync, mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { protectLedger } from "../../cli/service/protect.ts";
import { MarkFiles } from "../../src/ledger/durability/mark-files.ts";
import { extend } from "../../src/ledger/seal/chain.ts";
import { KeyStore } from "../../src/ledger/seal/key-store.ts";
import { lastSealedEntry } from "../../src/ledger/seal/saved-heads.ts";
import { archiveBefore } from "../../src/operations/archive/archive.ts";
import { revokeTokens } from "../../src/operations/oversight/tokens.ts";
import { newFolder } from "../seal/rig.ts";
import { useDesks } from "../support/desk.ts";

const freshDesk = useDesks();

test("a revocation is remembered outside Redis even if the reply to its commit is lost", async () => {
  const { desk, redis, address, agent, events } = await freshDesk();
  const dataDir = mkdtempSync(join(tmpdir(), "desk-"));
  onTestFinished(() => rmSync(dataDir, { recursive: true }));
  const settings = { dataDir, redisUrl: address };
  vi.stubEnv("XDG_STATE_HOME", join(dataDir, "state"));
  protectLedger(desk, settings, address, false);
  await desk.ledger.checkHistory();
  const socket = redis.stream;
  const write = socket.write.bind(socket);
  socket.write = (data) =>
    String(data).includes("token.revoked")
      ? socket.removeAllListeners("data").resume().end(data)
      : write(data);

  await expect(revokeTokens(desk, "support")).rejects.toThrow(/not answer/);
  await once(redis, "ready");
  expect(await events("token.revoked")).toHaveLength(1);
  expect(new MarkFiles(dataDir, address).revoked()).toEqual([agent.token]);
});

test("a desk does not answer for a copy of it that ran at another address", () => {
  const top = mkdtempSync(join(tmpdir(), "desk-"));
  onTestFinished(() => rmSync(top, { recursive: true }));
  const open = (name, address) => {
    mkdirSync(join(top, name), { recursive: true });
    const files = new MarkFiles(join(top, name), address);
    files.addSecondFolder(join(top, "state"));
    return files;
  };
  open("own", "redis://old").add("ledger", "1-0");
  cpSync(join(top, "own"), join(top, "copy"), { recursive: true });
  open("copy", "redis://drill").add("ledger", "2-0");
  const marks = open("own", "redis://new").read("ledger");
  expect(new Set(marks.map(({ entry }) => entry))).toEqual(new Set(["1-0"]));
});

test("another ledger's sealed head is not looked for in one that has an archive", async () => {
  const { desk, address, ask, click, pass } = await freshDesk({
    archiveDir: newFolder(),
  });
  await click("lead", (await ask()).execution_id, "deny");
  pass(1000);
  await archiveBefore(desk, desk.now());
  expect(await desk.ledger.archive.head()).not.toBe("");
  const folder = newFolder();
  const head = extend(
    { id: "0-0", count: 0, link: "" },
    { id: "9999999999999-0", digest: "" },
  );
  new KeyStore(folder, undefined, "redis://other").saveHeads([head]);
  const seenAt = (at) =>
    lastSealedEntry(desk.ledger, new KeyStore(folder, undefined, at));
  expect(await seenAt("redis://other")).toBe(head.id);
  expect(await seenAt(address)).toBeUndefined();
});
