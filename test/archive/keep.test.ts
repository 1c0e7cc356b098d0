import { dirname } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { findingId } from "../../src/findings/finding.ts";
import { KeyStore } from "../../src/ledger/seal/key-store.ts";
import { holds, VIEWS } from "../../src/ledger/views/views.ts";
import { MOVABLES } from "../../src/operations/archive/finished.ts";
import { gather } from "../../src/operations/holds/batches.ts";
import { Copies } from "../../src/operations/holds/copies.ts";
import { tick } from "../../src/operations/schedule/tick.ts";
import { DAY, HOUR } from "../../src/time/duration.ts";
import { Queues } from "../../worker/queues.ts";
import { startReplies } from "../../worker/replies.ts";
import { configOf, TEAM } from "../support/desk.ts";
import { mail, POLICY, refund, useArchives } from "./rig.ts";

const start = useArchives();
const keeping = (keep) => ({ team: `${TEAM}keep: ${keep}\n` });

/** How many fields, members or entries each key has. */
async function sizesIn(redis) {
  const counters = {
    hash: "hlen",
    zset: "zcard",
    set: "scard",
    stream: "xlen",
  };
  const sizes = {};
  for (const key of await redis.keys("*")) {
    const counter = counters[await redis.type(key)];
    sizes[key] = counter ? await redis[counter](key) : 1;
  }
  return sizes;
}

test("with keep, no key of Redis grows", async () => {
  const { desk, redis, hold, click, ask, job, report, pass, folder } =
    await start(keeping("30d"));
  desk.keyStore = new KeyStore(dirname(folder));
  async function month(n) {
    const ids = [];
    for (const fate of ["used", "denied", "granted", "expired"])
      ids.push(await hold(mail(fate, `${n} ${fate}`)));
    await gather(desk, await desk.ledger.getMany(holds, ids));
    await click("lead", ids[0]);
    await ask(mail("used", `${n} used`), { key: `use ${n}` });
    await click("lead", ids[1], "deny");
    await click("lead", ids[2], "approve", { grant: "1h" });
    await ask(mail("more", `${n} granted`), { key: `pass ${n}` });
    await ask(refund(n));
    const queued = await job(`run-${n}`, { ...mail(n), account: `box ${n}` });
    await click("lead", queued.id, "deny");
    await report([{ key: `key ${n}`, title: "New each month" }]);
    const finding = findingId("audit", `key ${n}`);
    await click("lead", finding, "drop");
    const batch = ids[3].replace("c_", "b_");
    for (const subject of [...ids, batch, finding, `n_${desk.now()}-0`])
      await new Copies(desk.ledger, "chat", subject).save({ id: "1" });
    pass(35 * DAY);
    await tick(desk);
    return sizesIn(redis);
  }
  const sizes = [];
  for (let n = 0; n < 7; n++) sizes.push(await month(n));
  expect(sizes[6]).toEqual(sizes[3]);
  expect(sizes[6]["desk:seals"]).toBeLessThan(3);
  expect(sizes[6]).not.toHaveProperty(["desk:view:holds"]);
});

test("every view that is read from the archive moves there, and the other way round", () => {
  const moved = MOVABLES.map(({ table }) => table);
  expect(moved.filter(({ moves }) => !moves)).toEqual([]);
  expect(VIEWS.filter((one) => one.moves && !moved.includes(one))).toEqual([]);
});

test("the tick archives once a day, and only with keep", async () => {
  const { desk, finish, pass, rewrite, isInRedis, files } = await start();
  const morning = await finish(mail("morning"));
  pass(13 * HOUR);
  const night = await finish(mail("night"));
  pass(90 * DAY);
  await tick(desk);
  expect(await isInRedis("holds", morning)).toBe(true);

  rewrite(keeping("90d"));
  await tick(desk);
  pass(HOUR);
  await tick(desk);
  expect(files()).toHaveLength(1);
  expect(await isInRedis("holds", morning)).toBe(false);
  expect(await isInRedis("holds", night)).toBe(true);
  pass(DAY);
  await tick(desk);
  expect(await isInRedis("holds", night)).toBe(false);
});

test.each(["90", "0d", "-1d", "forever", "true", "[90d]", "3 months"])(
  "keep: %s is refused with its line",
  (keep) => {
    expect(() => configOf(keeping(keep).team, POLICY)).toThrow(
      /desk\.yaml:10.*keep/,
    );
  },
);

test("a new decision clears the consumer's finished ones that are past keep, and none that waits", async () => {
  const { desk, redis, address, job, click } = await start(keeping("30d"));
  const queues = new Queues(address, desk.log);
  onTestFinished(() => queues.close());
  const name = "desk-decisions-runtime";
  const decisions = queues.queue(name);
  await decisions.add("approved", {}, { jobId: "waiting", timestamp: 1 });
  for (const [id, days] of [
    ["old", 31],
    ["recent", 29],
  ] as const) {
    const finishedOn = Date.now() - days * DAY;
    await redis.hset(`bull:${name}:${id}`, { name: "approved", finishedOn });
    await redis.zadd(`bull:${name}:completed`, finishedOn, id);
  }
  const { hold } = await click("lead", (await job("run-1")).id, "deny");
  const event = { type: "hold.denied", hold: hold.id };
  await startReplies(
    desk,
    queues,
    queues,
  )({
    entries: [{ id: "1-0", event }],
    holds: new Map([[hold.id, hold]]),
  });
  await expect
    .poll(() => redis.zrange(`bull:${name}:completed`, 0, -1), {
      timeout: 20_000,
    })
    .toEqual(["recent"]);
  expect(await decisions.getWaitingCount()).toBe(2);
});
