import { expect, test } from "vitest";
import { Ledger } from "../../src/ledger/ledger.ts";
import { rebuild, verify } from "../../src/ledger/replay/verify.ts";
import { KeyStore } from "../../src/ledger/seal/key-store.ts";
import { archiveBefore } from "../../src/operations/archive/archive.ts";
import { recordHistoryLoss } from "../../src/operations/oversight/history-loss.ts";
import { reseal } from "../../src/operations/oversight/seal.ts";
import {
  KEY,
  LEDGER,
  newFolder,
  raiseAmount,
  SEALS,
  useSealedDesks,
} from "./rig.ts";

const sealedDesk = useSealedDesks();

function swap(entries, a, b) {
  [entries[a][1], entries[b][1]] = [entries[b][1], entries[a][1]];
}

/** An id that comes straight after. */
const after = (id) => id.replace(/\d+$/, "99");

test("a ledger that nobody has touched passes, with its unsealed events counted", async () => {
  const { hold, check } = await sealedDesk();
  await hold(2);
  expect(await check()).toMatchObject({
    sealed: { count: 10 },
    unsealed: 2,
    fault: undefined,
  });
});

test.each([
  ["changed", 5, (all) => [all[5], all[8]].map(raiseAmount)],
  ["changed", 9, (all) => raiseAmount(all[9])],
  ["changed", 2, (all) => all[2][1].splice(1, 1, "1")],
  ["changed", 2, (all) => all[2][1].push("more", "fields")],
  ["changed", 4, (all) => all[4][1].splice(3, 1, "{")],
  ["missing", 0, (all) => all.shift()],
  ["missing", 3, (all) => all.splice(3, 4)],
  ["missing", 8, (all) => all.splice(8)],
  ["missing", 0, (all) => all.splice(0)],
  ["reordered", 4, (all) => swap(all, 4, 5)],
  ["reordered", 1, (all) => swap(all, 1, 9)],
])("verify names as %s the event at %i", async (problem, place, change) => {
  const { edit, check, ids } = await sealedDesk();
  await edit(change);
  expect((await check()).fault).toMatchObject({
    problem,
    event: ids[place],
    message: expect.stringContaining(ids[place]),
  });
});

test.each([
  ["inserted", (all) => all[7][1]],
  ["reordered", (all) => all.splice(7, 1)[0][1]],
])("an event under a new id is named as %s", async (problem, take) => {
  const { edit, check, ids } = await sealedDesk();
  const event = after(ids[3]);
  await edit((all) => all.splice(4, 0, [event, take(all)]));
  expect((await check()).fault).toMatchObject({ problem, event });
});

test.each([
  ["removed", (seals) => seals.splice(1, 1)],
  ["not a seal", (seals) => seals[1].splice(1, 1, ["a", "b"])],
  ["signed by nobody", (seals) => seals[1][1].splice(7, 1, "x")],
])("a seal that is %s puts its events in doubt", async (_name, change) => {
  const { edit, check, ids } = await sealedDesk();
  await edit(change, SEALS);
  expect((await check()).fault).toMatchObject({
    problem: "resealed",
    event: ids[4],
  });
});

test("rebuild refuses a forgery, and leaves the views as they were", async () => {
  const { desk, redis, keyStore, edit, ids } = await sealedDesk();
  const before = await redis.hgetall("desk:view:args");
  await edit((all) => raiseAmount(all[5]));
  for (const options of [{ keyStore }, {}])
    await expect(rebuild(desk.ledger, options)).rejects.toThrow(ids[5]);
  expect(await redis.hgetall("desk:view:args")).toEqual(before);
});

test("a forgery stays broken while later events are sealed", async () => {
  const { edit, hold, seal, check, ids } = await sealedDesk();
  await edit((all) => raiseAmount(all[5]));
  await hold();
  expect((await seal()).count).toBe(11);
  expect((await check()).fault.event).toBe(ids[5]);
});

test.each([
  ["all the seals", 0],
  ["the later seals", 1],
])("a forgery is not sealed afresh after %s are deleted", async (_, kept) => {
  const { edit, seal, check, read, ids } = await sealedDesk();
  await edit((all) => raiseAmount(all[5]));
  await edit((seals) => seals.splice(kept), SEALS);
  await expect(seal()).rejects.toMatchObject({ problem: "resealed" });
  expect(await read(SEALS)).toHaveLength(kept);
  expect((await check()).fault.event).toBe(ids[4]);
});

test("a forgery does not pass for a restore by cutting the last event too", async () => {
  const { redis, edit, seal } = await sealedDesk();
  await edit((all) => [raiseAmount(all[2]), all.pop()]);
  await redis.del(SEALS);
  await expect(seal()).rejects.toMatchObject({ problem: "resealed" });
});

test("nor by moving every event to another id", async () => {
  const { redis, edit, seal, keyStore } = await sealedDesk();
  const entry = await redis.xadd(
    LEDGER,
    `${Date.now() + 3_600_000}-0`,
    ...(await redis.xrange(LEDGER, "-", "+"))[0][1],
  );
  await seal();
  expect(keyStore.readHeads().heads.at(-1).id).toBe(entry);
  await edit((all) => {
    for (const [at, one] of all.entries())
      one[0] = one[0].replace(/\d+$/, String(50 + at));
  });
  await redis.del(SEALS);
  await expect(seal()).rejects.toMatchObject({ problem: "resealed" });
});

test("seals that are lost while the events are whole are made again, to the same head", async () => {
  const { redis, seal, check } = await sealedDesk();
  const head = await seal();
  await redis.del(SEALS);
  expect(await seal()).toEqual(head);
  expect((await check({ kept: head })).fault).toBeUndefined();
});

test("a forgery that is sealed with the forger's own key fails", async () => {
  const { redis, edit, seal, check, ids } = await sealedDesk();
  const kept = await seal();
  await edit((all) => raiseAmount(all[5]));
  await redis.del(SEALS);
  const forger = new KeyStore(newFolder());
  await seal(forger);
  expect((await check()).fault).toMatchObject({ event: ids[4] });
  expect((await check({ keyStore: forger, kept })).fault.problem).toBe("head");
});

test("a broken seal is accepted only on demand, and the record says so for good", async () => {
  const { desk, keyStore, edit, hold, seal, check, faults, ids } =
    await sealedDesk();
  const kept = await seal();
  await edit((all) => raiseAmount(all[5]));
  await expect(reseal(desk, keyStore)).rejects.toThrow("--accept-changes");
  await reseal(desk, keyStore, { acceptChanges: true });
  await hold();
  await seal();
  expect(await check()).toMatchObject({
    fault: undefined,
    unsealed: 0,
    discontinuities: [{ type: "history.rewound" }, { type: "ledger.resealed" }],
  });
  expect(JSON.stringify(await faults())).toContain(`from event ${ids[5]}`);
  expect((await check({ kept })).fault.problem).toBe("head");
});

test("accepting a ledger from which a use was removed gives no second yes", async () => {
  const { desk, keyStore, edit, seal, ask, click } = await sealedDesk();
  await click("lead", (await ask()).execution_id);
  expect((await ask()).status).toBe("approved");
  await ask({ connector: "gmail", action: "send", args: { to: "later" } });
  await seal();
  const isUse = ([, fields]) => fields[3].includes("hold.used");
  await edit((all) => all.splice(all.findIndex(isUse), 1));
  await reseal(desk, keyStore, { acceptChanges: true });
  await rebuild(desk.ledger, { keyStore });
  expect((await ask()).status).toBe("pending_approval");
});

async function archivingDesk(secret?) {
  const made = await sealedDesk(secret);
  const archiveDir = newFolder();
  made.desk.ledger = new Ledger(made.redis, { archiveDir });
  return { ...made, archive: () => archiveBefore(made.desk, Infinity) };
}

test("seals move to the archive with their events, and the chain is checked through it", async () => {
  const { desk, redis, keyStore, archive, hold, seal, edit, read, check } =
    await archivingDesk();
  const kept = await seal();
  await hold(2);
  await archive();
  expect([await redis.xlen(LEDGER), await redis.xlen(SEALS)]).toEqual([1, 1]);
  await hold(2);
  await seal();
  expect(await verify(desk.ledger, { keyStore, kept })).toMatchObject({
    events: 14,
    differences: [],
    seal: { sealed: { count: 14 }, fault: undefined },
  });
  await edit((all) => raiseAmount(all[0]));
  expect((await check()).fault.event).toBe((await read())[0][0]);
});

test("a forgery is not archived", async () => {
  const { redis, archive, edit, ids } = await archivingDesk();
  await edit((all) => raiseAmount(all[5]));
  await expect(archive()).rejects.toThrow(ids[5]);
  expect(await redis.xlen(LEDGER)).toBe(10);
});

test("a new key's seal covers the archive too", async () => {
  const { desk, archive, check } = await archivingDesk();
  await archive();
  const keyStore = new KeyStore(newFolder());
  await reseal(desk, keyStore);
  expect((await check({ keyStore })).fault).toBeUndefined();
});

test("the oldest event in Redis is checked before it moves, and its change can be accepted", async () => {
  const { desk, keyStore, archive, hold, edit, read, check } =
    await archivingDesk();
  await archive();
  await hold(2);
  await edit((all) => raiseAmount(all[0]));
  const [[oldest]] = await read();
  await expect(archive()).rejects.toThrow(oldest);
  await reseal(desk, keyStore, { acceptChanges: true });
  await archive();
  expect(await check()).toMatchObject({ fault: undefined, unsealed: 0 });
});

test.each([0, 120])(
  "seals that are lost after an archiving are made again, with %i more events moved",
  async (more) => {
    const { desk, redis, archive, hold, seal, check } = await archivingDesk();
    await archive();
    for (let n = 0; n < more; n++) {
      await desk.ledger.transact(async (tx) =>
        tx.emit({ type: "source.claimed", at: 0, source: `s${n}`, owner: "a" }),
      );
    }
    await archive();
    await hold();
    const head = await seal();
    await redis.del(SEALS);
    expect((await check()).fault).toBeUndefined();
    expect(await seal()).toEqual(head);
    expect(await check({ kept: head })).toMatchObject({
      fault: undefined,
      unsealed: 0,
    });
  },
);

test("a resealing that the archive rules out is not recorded", async () => {
  const { desk, keyStore, edit, archive, events } = await archivingDesk();
  await edit((all) => raiseAmount(all[2]));
  desk.keyStore = undefined;
  await archive();
  await expect(reseal(desk, keyStore, { acceptChanges: true })).rejects.toThrow(
    "broken at the archive",
  );
  expect(await events("ledger.resealed")).toEqual([]);
});

test("a machine that was away through a restore and an archiving finds no broken seal", async () => {
  const { desk, snapshot, archive, hold, seal } = await archivingDesk(KEY);
  const away = new KeyStore(newFolder(), KEY);
  const restore = await snapshot();
  await hold(9);
  await seal(away);
  await restore();
  const now = Date.now();
  await recordHistoryLoss(desk, {
    cause: "missing",
    server: "restored",
    lastKnown: now,
    through: now,
  });
  await seal();
  await hold();
  await archive();
  await hold(9);
  expect(await seal(away)).toEqual(await seal());
});
