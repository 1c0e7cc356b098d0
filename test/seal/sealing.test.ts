import { rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { protectLedger } from "../../cli/service/protect.ts";
import { KeyStore } from "../../src/ledger/seal/key-store.ts";
import { reseal } from "../../src/operations/oversight/seal.ts";
import {
  startCheckingSeal,
  startSealing,
} from "../../src/operations/schedule/sealing.ts";
import { MAIL } from "../support/desk.ts";
import { KEY, newFolder, raiseAmount, SEALS, useSealedDesks } from "./rig.ts";

const sealedDesk = useSealedDesks();
const soon = (read) => expect.poll(read, { timeout: 10_000 });

function keepSealing(desk, keyStore = desk.keyStore) {
  const stop = startSealing(desk, keyStore, 10);
  onTestFinished(stop);
  return stop;
}

test("the key is made in a private file, and none of it is in Redis", async () => {
  const { keyStore, read } = await sealedDesk(KEY);
  expect(JSON.stringify(await read(SEALS))).not.toContain(KEY);
  const own = new KeyStore(join(newFolder(), "data"));
  expect(own.ensureKey().id).not.toBe(keyStore.key().id);
  expect(new KeyStore(own.dataDir).ensureKey().id).toBe(own.key().id);
  expect(statSync(own.source).mode & 0o777).toBe(0o600);
});

test("machines that race to seal make one chain, which verifies all the while", async () => {
  const { desk, hold, check, faults } = await sealedDesk(KEY);
  const keyStores = [1, 2, 3].map(() => new KeyStore(newFolder(), KEY));
  const stops = keyStores.map((keyStore) => keepSealing(desk, keyStore));
  const traffic = hold(120);
  for (let n = 0; n < 12; n++)
    expect((await check({ keyStore: keyStores[n % 3] })).fault).toBeUndefined();
  await traffic;
  await Promise.all(stops.map((stop) => stop()));
  expect(await check()).toMatchObject({ sealed: { count: 130 }, unsealed: 0 });
  expect(await faults()).toEqual([]);
  expect(keyStores[0].readHeads().heads.length).toBeLessThan(10);
});

test("a full Redis takes seals", async () => {
  const { redis, hold, seal } = await sealedDesk();
  await hold();
  await redis.config("SET", "maxmemory", "1");
  try {
    await expect(redis.set("a", "b")).rejects.toThrow("OOM");
    expect((await seal()).count).toBe(11);
  } finally {
    await redis.config("SET", "maxmemory", "0");
  }
});

test("a seal takes few bytes for each event", async () => {
  const { redis, hold, seal } = await sealedDesk();
  await hold(190);
  await seal();
  expect((await redis.dumpBuffer(SEALS)).length / 200).toBeLessThan(25);
});

test.each([
  ["another key", KEY],
  ["no key", undefined],
])("a machine with %s says so, and adds nothing", async (_name, secret) => {
  const { desk, hold, seal, check, read, faults } = await sealedDesk();
  const other = new KeyStore(newFolder(), secret);
  await hold();
  keepSealing(desk, other);
  await soon(faults).toMatchObject([
    { severity: "P1", detail: expect.stringContaining("DESK_SEAL_KEY") },
  ]);
  expect(await read(SEALS)).toHaveLength(3);
  const { fault } = await check({ keyStore: other });
  expect(fault.problem).toBe("key");
  expect(fault.message).not.toContain("broken");
  await seal();
  expect((await check()).fault).toBeUndefined();
});

test("after a lost key, reseal lets the service go on, and heads kept elsewhere still match", async () => {
  const { desk, keyStore, hold, seal, check, faults, events } =
    await sealedDesk();
  const kept = await seal();
  expect(await reseal(desk, keyStore)).toBeUndefined();
  rmSync(keyStore.source);
  keepSealing(desk);
  await soon(faults).toHaveLength(1);
  await reseal(desk, keyStore, { kept });
  await hold();
  await soon(() => check({ kept })).toMatchObject({
    fault: undefined,
    unsealed: 0,
  });
  await soon(faults).toMatchObject([
    { title: "The ledger was resealed with a new key" },
  ]);
  expect(await events("ledger.resealed")).toHaveLength(1);
});

test("another machine goes on after changes were accepted", async () => {
  const { desk, keyStore, edit, seal, check } = await sealedDesk(KEY);
  const other = new KeyStore(newFolder(), KEY);
  await seal(other);
  await edit((all) => raiseAmount(all[5]));
  const head = await reseal(desk, keyStore, { acceptChanges: true });
  expect(await seal(other)).toEqual(head);
  expect((await check({ keyStore: other })).fault).toBeUndefined();
});

test("after a restore the loss is recorded once, verify says so, and a head from the lost span fails", async () => {
  const { desk, address, hold, seal, check, snapshot, faults, events } =
    await sealedDesk(KEY);
  const early = await seal();
  await hold();
  const restore = await snapshot();
  await hold(3);
  const lost = await seal();
  const other = new KeyStore(newFolder(), KEY);
  await seal(other);
  await restore();
  expect(await check()).toMatchObject({ fault: undefined, lost });
  await expect(seal()).rejects.toThrow("History went back");

  // With no folder for high-water marks, only the seal's saved heads show the loss.
  protectLedger(desk, { dataDir: "", redisUrl: address }, address, false);
  keepSealing(desk);
  await soon(check).toMatchObject({
    fault: undefined,
    unsealed: 0,
    discontinuities: [{ type: "history.rewound" }],
  });
  await seal(other);
  expect(await events("history.rewound")).toHaveLength(1);
  expect(await faults()).toMatchObject([{ key: "rewind:1", severity: "P0" }]);
  expect((await check({ kept: early })).fault).toBeUndefined();
  expect((await check({ kept: lost })).fault.problem).toBe("head");
});

test("an earlier loss does not excuse a later cut", async () => {
  const { desk, address, hold, seal, check, snapshot } = await sealedDesk();
  protectLedger(desk, { dataDir: "", redisUrl: address }, address, false);
  const lose = async () => {
    const restore = await snapshot();
    await hold(2);
    await seal();
    await restore();
  };
  await lose();
  const stop = keepSealing(desk);
  await soon(check).toMatchObject({ fault: undefined, unsealed: 0 });
  await stop();
  await lose();
  await expect(seal()).rejects.toMatchObject({ problem: "cut" });
});

test("saved heads follow their ledger to another address, and a new ledger there is no loss", async () => {
  const { redis, keyStore, edit, seal, tokenOf } = await sealedDesk();
  const moved = new KeyStore(
    keyStore.dataDir,
    undefined,
    "redis://127.0.0.1:1",
  );
  await edit((all) => raiseAmount(all[5]));
  await redis.del(SEALS);
  await expect(seal(moved)).rejects.toMatchObject({ problem: "resealed" });
  await redis.flushall();
  await tokenOf({ kind: "agent", name: "new" });
  await expect(seal()).rejects.toMatchObject({ problem: "cut" });
  expect((await seal(moved)).count).toBe(1);
});

test("a call's arguments cannot be mistaken for a record of lost history", async () => {
  const { ask, seal, check } = await sealedDesk();
  await ask({ ...MAIL, args: { type: "history.rewound" } });
  await seal();
  expect((await check()).discontinuities).toEqual([]);
});

test("deleted seals over a forgery are a P0", async () => {
  const { desk, redis, edit, faults } = await sealedDesk();
  await edit((all) => raiseAmount(all[5]));
  await redis.del(SEALS);
  keepSealing(desk);
  await soon(faults).toMatchObject([
    { severity: "P0", title: "The ledger's seal is broken" },
  ]);
  expect(await redis.exists(SEALS)).toBe(0);
});

test("the worker finds an old event that has changed", async () => {
  const { desk, keyStore, edit, faults, ids } = await sealedDesk();
  await edit((all) => raiseAmount(all[2]));
  onTestFinished(startCheckingSeal(desk, keyStore));
  await soon(faults).toMatchObject([
    { severity: "P0", detail: expect.stringContaining(ids[2]) },
  ]);
});
