import { expect, test } from "vitest";
import { append, commit } from "../../src/ledger/commit.ts";
import { rebuild, verify } from "../../src/ledger/replay/verify.ts";
import { deskOf } from "../../src/operations/desk/read.ts";
import { MAIL, useDesks } from "../support/desk.ts";

const freshDesk = useDesks();

async function busyDesk() {
  const made = await freshDesk();
  const { execution_id: id } = await made.ask();
  const pending = await made.redis.hget("desk:view:holds", id);
  await made.click("lead", id);
  await made.ask();
  await made.ask({ ...MAIL, args: { to: "b" } });
  await made.report([{ title: "One" }, { title: "Two", severity: "P1" }]);
  return { ...made, id, pending };
}

test.each([
  [
    "every view is gone",
    async ({ redis }) => redis.del(await redis.keys("desk:[iv]*")),
  ],
  [
    "a record is stale",
    ({ redis, id, pending }) => redis.hset("desk:view:holds", id, pending),
  ],
  [
    "a record is forged",
    ({ redis }) => redis.hset("desk:view:tokens", "x", "{}"),
  ],
  [
    "a record is not JSON",
    ({ redis, id }) => redis.hset("desk:view:holds", id, "{"),
  ],
  [
    "an index has a stray id",
    ({ redis, id }) => redis.zadd("desk:index:open", 1, id),
  ],
  [
    "a key has the wrong type",
    ({ redis }) => redis.set("desk:view:findings", "x"),
  ],
  ["the directory is gone", ({ redis }) => redis.del("desk:indexes")],
  [
    "the directory has the wrong type",
    ({ redis }) => redis.set("desk:indexes", "x"),
  ],
])("verify notices and rebuild repairs it when %s", async (_name, damage) => {
  const made = await busyDesk();
  const { desk, ask } = made;
  const before = await deskOf(desk, "lead");
  await damage(made);
  expect((await verify(desk.ledger)).differences).not.toEqual([]);
  expect((await rebuild(desk.ledger)).differences).toEqual([]);
  expect(await deskOf(desk, "lead")).toEqual(before);
  expect((await ask()).status).toBe("already_used");
});

test.each([
  ["is not JSON", () => "{"],
  ["is no event", () => "null"],
  [
    "uses an approval a second time",
    (hold) => JSON.stringify({ type: "hold.used", hold, at: 1, pausesSeen: 0 }),
  ],
])("verify and rebuild name the entry that %s", async (_name, eventFor) => {
  const { desk, redis, id } = await busyDesk();
  const entry = await redis.xadd(
    "desk:ledger",
    "*",
    "v",
    "1",
    "event",
    eventFor(id),
  );
  for (const replay of [verify, rebuild]) {
    await expect(replay(desk.ledger)).rejects.toMatchObject({
      code: "conflict",
      message: expect.stringContaining(
        `Ledger entry ${entry} cannot be replayed`,
      ),
    });
  }
});

test("verify finds nothing wrong while calls keep arriving", async () => {
  const { desk, ask, click } = await busyDesk();
  const traffic = (async () => {
    for (let n = 0; n < 60; n++) {
      await click("lead", (await ask({ ...MAIL, args: { n } })).execution_id);
    }
  })();
  for (let n = 0; n < 10; n++)
    expect((await verify(desk.ledger)).differences).toEqual([]);
  await traffic;
});

test("a write that cannot finish does not begin", async () => {
  const { redis, events } = await freshDesk();
  await redis.set("damaged", "x");
  const before = await events();
  await expect(
    commit(redis, [append("{}"), ["put", "damaged", "a", "1"]]),
  ).rejects.toThrow("rebuild");
  expect(await events()).toEqual(before);
});

test("every event carries its format, and a later format is refused", async () => {
  const { desk, redis } = await freshDesk();
  const [[, fields]] = await redis.xrange("desk:ledger", "-", "+");
  expect(fields.slice(0, 2)).toEqual(["v", "3"]);
  await redis.xadd("desk:ledger", "*", "v", "4", "event", "{}");
  await expect(desk.ledger.last()).rejects.toThrow("Upgrade");
});
