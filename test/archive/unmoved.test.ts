// Whatever has moved, the desk answers as if it had not.
import { expect, test } from "vitest";
import { findingId } from "../../src/findings/finding.ts";
import { rebuild, verify } from "../../src/ledger/replay/verify.ts";
import { findings, holds } from "../../src/ledger/views/views.ts";
import { deskOf } from "../../src/operations/desk/read.ts";
import { gather, viewBatch } from "../../src/operations/holds/batches.ts";
import { reportOutcome } from "../../src/operations/holds/close.ts";
import { Copies } from "../../src/operations/holds/copies.ts";
import { readCall, readHold } from "../../src/operations/holds/read.ts";
import { refreshOpenHolds } from "../../src/operations/holds/refresh.ts";
import { pause } from "../../src/operations/oversight/pause.ts";
import { revokeTokens } from "../../src/operations/oversight/tokens.ts";
import { DAY, HOUR, MINUTE } from "../../src/time/duration.ts";
import { inSlack, START } from "../support/desk.ts";
import { all, mail, refund, useArchives } from "./rig.ts";

const start = useArchives();

test("the audit and the log are the same bytes, and only what is old and finished has left", async () => {
  const { desk, redis, finish, hold, click, pass, report, ...rig } =
    await start();
  const old = await finish(mail("ünïcode \u2028 \ud83d\ude00\n"));
  await click("lead", await hold(mail("denied")), "deny");
  await report([{ key: "gone", title: "Gone" }]);
  await report([]);
  await rig.ask(refund(1));
  const open = await hold(mail("open"));
  pass(MINUTE);
  const recent = await finish(mail("recent"));
  const before = await rig.record();
  const length = await redis.xlen("desk:ledger");

  const moved = await rig.archive(desk.now());
  expect(moved).toMatchObject({ holds: 2, files: 1 });
  expect(await redis.xlen("desk:ledger")).toBe(5);
  expect(moved.events).toBe(length - 5);
  expect(await redis.hkeys("desk:view:holds")).toEqual(
    expect.arrayContaining([open, recent]),
  );
  expect(await rig.isInRedis("holds", old)).toBe(false);
  expect(await rig.record()).toBe(before);
  expect(await rig.archive(desk.now())).toMatchObject({ files: 0 });
  expect(await verify(desk.ledger)).toMatchObject({
    events: length,
    differences: [],
  });
});

test("any range reads the same through files and Redis", async () => {
  const { desk, finish, archive, pass } = await start();
  for (let n = 0; n < 4; n++) {
    await finish(mail(n));
    pass(DAY);
  }
  const read = async (range) => (await all(desk.ledger.pages(range))).flat();
  const ids = (await read({})).map(([id]) => id);
  const bounds = [5, 6, 18].flatMap((n) => [
    ids[n],
    `(${ids[n]}`,
    ids[n].split("-")[0],
  ]);
  const ranges = ["-", ...bounds].flatMap((from) =>
    ["+", ...bounds].map((to) => ({ from, to, count: 3 })),
  );
  const before = await Promise.all(ranges.map(read));
  for (const days of [1, 2, 3]) await archive(START + days * DAY);
  for (const [n, range] of ranges.entries())
    expect(await read(range), JSON.stringify(range)).toEqual(before[n]);
});

test("a reader misses nothing when entries move between its pages", async () => {
  const { desk, finish, archive, events } = await start();
  for (let n = 0; n < 3; n++) await finish(mail(n));
  const read = [];
  for await (const page of desk.ledger.pages({ count: 2 }))
    if (read.push(...page) === 2) await archive();
  expect(read).toHaveLength((await events()).length);
});

test("a rebuild from emptied views brings back what is live, and not what has moved", async () => {
  const { desk, redis, finish, hold, click, report, status, ...rig } =
    await start();
  const done = await finish(mail("done"));
  const revoked = await rig.tokenOf({ kind: "agent", name: "former" });
  await revokeTokens(desk, "former");
  await click("lead", await hold(mail("first", "b")), "approve", {
    grant: "8h",
  });
  await rig.ask(refund(1));
  await rig.ask(refund(2));
  await pause(desk, inSlack("lead"), { connector: "github", block: true });
  await report([{ key: "stays", title: "Stays" }]);
  const open = await hold(mail("open"));
  await rig.archive();
  const views = async () => {
    const keys = (await redis.keys("desk:view:*")).sort();
    return Promise.all(keys.map((key) => redis.hgetall(key)));
  };
  const before = await views();

  await redis.del(
    ...(await redis.keys("desk:view:*")),
    ...(await redis.keys("desk:index*")),
  );
  expect((await rebuild(desk.ledger)).differences).toEqual([]);
  expect(await views()).toEqual(before);
  expect(await rig.isInRedis("holds", done)).toBe(false);
  await expect(rig.ask(mail("x"), { as: revoked })).rejects.toMatchObject({
    code: "unauthenticated",
  });
  expect(await status(mail("second", "b"))).toBe("allowed");
  expect(await status(refund(3))).not.toBe("allowed");
  expect(await status({ connector: "github", action: "get", args: {} })).toBe(
    "blocked",
  );
  await click("lead", open);
  expect(await status(mail("open"))).toBe("approved");
});

test("a job that is sent again after its hold has moved is not asked again", async () => {
  const { job, click, archive, pass, isInRedis, events } = await start();
  const { id } = await job("run-1");
  await click("lead", id);
  pass(400 * DAY);
  await archive();
  expect(await isInRedis("holds", id)).toBe(false);
  expect(await job("run-1")).toEqual({ id, isNew: false });
  await expect(job("run-1", mail("other"))).rejects.toThrow(/already used/);
  expect(await events("hold.opened")).toHaveLength(1);
});

test("a use that has moved answers its own key again, and nobody else", async () => {
  const { desk, agent, hold, click, status, archive, pass, ask } =
    await start();
  const call = mail("once");
  const id = await hold(call);
  await click("lead", id);
  await status(call, { key: "k" });
  const passed = await ask(refund(1), { key: "r" });
  await archive();
  expect(await status(call, { key: "k" })).toBe("approved");
  expect(await status(call, { key: "other" })).toBe("already_used");
  expect(await ask(refund(1), { key: "r" })).toEqual(passed);
  expect((await readCall(desk, agent, passed.execution_id)).args).toEqual({
    charge: 1,
  });
  pass(HOUR);
  expect(await status({ ...call, execution_id: id }, { key: "k" })).toBe(
    "already_used",
  );
  expect(await status(call, { key: "k" })).toBe("pending_approval");
});

test("a denial that has moved is remembered, and still outweighs a grant", async () => {
  const { hold, click, status, archive, pass } = await start();
  await click("lead", await hold(mail("no")), "deny");
  await archive();
  expect(await status(mail("no"))).toBe("denied");
  pass(200 * DAY);
  await click("lead", await hold(mail("yes")), "approve", { grant: "1h" });
  expect(await status(mail("more"))).toBe("allowed");
  expect(await status(mail("no"))).toBe("pending_approval");
});

test("a moved hold is read by its id, and its old button decides nothing", async () => {
  const { desk, agent, hold, click, archive, pass } = await start();
  const id = await hold(mail("no"));
  await click("lead", id, "deny");
  pass(100 * DAY);
  const before = await readHold(desk, agent, id);
  await archive();
  expect(await readHold(desk, agent, id)).toEqual(before);
  await expect(click("lead", id)).rejects.toThrow(/denied/i);
});

test("a late outcome brings a hold back, and its latest state moves again", async () => {
  const { desk, agent, hold, click, ask, archive, isInRedis } = await start();
  const id = await hold(mail("slow"));
  await click("lead", id);
  await ask(mail("slow"));
  await archive();
  await reportOutcome(desk, agent, id, { ok: false });
  expect(await isInRedis("holds", id)).toBe(true);
  await archive();
  expect(await isInRedis("holds", id)).toBe(false);
  expect((await desk.ledger.get(holds, id)).state.status).toBe("failed");
  expect((await verify(desk.ledger)).differences).toEqual([]);
});

test("a call that went unanswered keeps its age", async () => {
  const { desk, hold, archive, pass } = await start();
  await hold(mail("again"));
  pass(100 * DAY);
  await refreshOpenHolds(desk);
  expect(await archive()).toMatchObject({ holds: 1 });
  const again = await desk.ledger.get(holds, await hold(mail("again")));
  expect(again.firstSeen).toBe(START);
});

test("findings that left and return keep their ages and drops", async () => {
  const { desk, report, click, archive, pass, isInRedis } = await start();
  const run = ["old", "dropped"].map((key) => ({ key, title: key }));
  const [old, dropped] = run.map(({ key }) => findingId("audit", key));
  await report(run);
  await click("lead", dropped, "drop");
  await report([]);
  pass(400 * DAY);
  await archive();
  expect(await isInRedis("findings", dropped)).toBe(false);
  await report(run);
  expect((await deskOf(desk, "lead")).items.map(({ id }) => id)).toEqual([old]);
  expect((await desk.ledger.get(findings, old)).firstSeen).toBe(START);
  expect((await verify(desk.ledger)).differences).toEqual([]);
});

test("a batch and its cards' places stay while a call waits, and are found once they have moved", async () => {
  const { desk, redis, hold, click, archive } = await start();
  const ids = [];
  for (let n = 0; n < 4; n++) ids.push(await hold(mail(n)));
  await gather(desk, await desk.ledger.getMany(holds, ids));
  const [batch] = await redis.hkeys("desk:notes:batches");
  const copies = new Copies(desk.ledger, "chat", batch);
  await copies.save({ channel: "C1", id: "1.2" });
  for (const id of ids.slice(1)) await click("lead", id, "deny");
  await archive();
  expect(await redis.hlen("desk:notes:copies")).toBe(1);
  await click("lead", ids[0], "deny");
  await archive();
  expect(await redis.exists("desk:notes:copies", "desk:notes:batches")).toBe(0);
  expect(await copies.all()).toEqual([{ channel: "C1", id: "1.2" }]);
  expect((await viewBatch(desk, batch)).holds).toHaveLength(4);
});
