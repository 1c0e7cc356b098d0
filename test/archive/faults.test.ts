import { readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { expect, onTestFinished, test, vi } from "vitest";
import { moveOut } from "../../src/ledger/archive/move.ts";
import { verify } from "../../src/ledger/replay/verify.ts";
import { Tail } from "../../src/ledger/tail.ts";
import { STREAM_KEY } from "../../src/ledger/views/table.ts";
import { executionKey, executions } from "../../src/ledger/views/views.ts";
import { giveUpFile } from "../../src/operations/archive/lost.ts";
import { openFaults } from "../../src/operations/findings/faults.ts";
import { reportOutcome } from "../../src/operations/holds/close.ts";
import { readHold } from "../../src/operations/holds/read.ts";
import { pause } from "../../src/operations/oversight/pause.ts";
import { tick } from "../../src/operations/schedule/tick.ts";
import { openBacklog } from "../../worker/backlog.ts";
import { Follower } from "../../worker/follower.ts";
import { dropIdleConsumers, GROUP } from "../../worker/group.ts";
import { Queues } from "../../worker/queues.ts";
import { inSlack } from "../support/desk.ts";
import { all, mail, useArchives } from "./rig.ts";

const start = useArchives();
const LONG_POLL = { timeout: 20_000 };

/** Runs `work` once, after a file is written and before Redis is told of it. */
function beforeTheMove(redis, work) {
  const run = redis.eval.bind(redis);
  let isDue = true;
  vi.spyOn(redis, "eval").mockImplementation(async (...args) => {
    if (!isDue || !args[0].includes("XTRIM")) return run(...args);
    isDue = false;
    await work(() => run(...args));
    return run(...args);
  });
}

test("a file is lines of JSON that gzip reads whole", async () => {
  const { finish, archive, folder, files, events } = await start();
  await finish(mail("one"));
  await archive();
  const text = gunzipSync(readFileSync(join(folder, files()[0]))).toString();
  const lines = text
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));
  const entries = lines.filter(([key]) => key === STREAM_KEY);
  expect(entries.map((line) => JSON.parse(line[5]))).toEqual(
    (await events()).slice(0, -1),
  );
});

test("a file that is missing, cut, lengthened or changed anywhere is named", async () => {
  const { desk, finish, archive, folder, files } = await start();
  for (const text of ["one", "two"]) {
    await finish(mail(text));
    await archive();
  }
  for (const path of files().map((name) => join(folder, name))) {
    const bytes = readFileSync(path);
    const flipped = (at) => bytes.map((byte, n) => (n === at ? ~byte : byte));
    const damages = [bytes.subarray(0, -1), Buffer.concat([bytes, bytes])];
    for (let at = 4; at < bytes.length; at += 200) damages.push(flipped(at));
    for (const damaged of damages) {
      writeFileSync(path, damaged);
      await expect(all(desk.ledger.entries())).rejects.toThrow(
        `${path} has been altered`,
      );
    }
    rmSync(path);
    await expect(verify(desk.ledger)).rejects.toThrow(`${path} is missing`);
    writeFileSync(path, bytes);
  }
});

test("a read of the whole ledger also checks a file that has only records", async () => {
  const { desk, finish, folder, files } = await start();
  await finish(mail("one"));
  const json = '"record"';
  await desk.ledger.redis.hset("table", "id", json);
  const records = [["table", "id", json]];
  expect(await moveOut(desk.ledger, "", { entries: [], records })).toBe(true);
  rmSync(join(folder, files()[0]));
  await expect(all(desk.ledger.entries())).rejects.toThrow("is missing");
});

test("without its folder a process holds, decides and pauses, but lets no grant pass and takes no job", async () => {
  const first = await start();
  const denied = await first.hold(mail("no"));
  await first.click("lead", denied, "deny");
  await first.archive();
  const { desk, agent, click, hold, status, job, archive, finish } =
    await first.another(`${first.folder}-elsewhere`);
  await click("lead", await hold(mail("yes")), "approve", { grant: "1h" });
  expect(await status(mail("no"))).toBe("pending_approval");
  const id = await finish(mail("new", "b"));
  expect((await readHold(desk, agent, id)).hold.state.status).toBe("succeeded");
  await pause(desk, inSlack("lead"), {});
  for (const refused of [
    () => job("run-1"),
    () => readHold(desk, agent, denied),
    archive,
  ])
    await expect(refused()).rejects.toThrow(`${first.files()[0]} is missing`);
  await tick(desk);
  expect((await openFaults(desk)).map(({ report }) => report.title)).toContain(
    "The desk cannot read the archive",
  );
});

test("a call that was asked again while its denial could not be read stays refused", async () => {
  const first = await start();
  await first.click("lead", await first.hold(mail("no")), "deny");
  first.pass(5 * 60 * 60 * 1000);
  await first.archive();
  const blind = await first.another(`${first.folder}-elsewhere`);
  await blind.hold(mail("no"));
  const id = await blind.hold(mail("yes"));
  await blind.click("lead", id, "approve", { grant: "1h" });
  expect(await first.status(mail("no"))).toBe("pending_approval");
});

test("a lost file can be given up, on the record, and is read again if it turns up", async () => {
  const first = await start();
  await first.finish(mail("one"));
  await first.archive();
  const [name] = first.files();
  const path = join(first.folder, name);
  const { desk, job, archive, record } = await first.another();
  await expect(giveUpFile(desk, name)).rejects.toThrow(/nothing was given up/);
  renameSync(path, `${path}.away`);
  await giveUpFile(desk, path);
  expect(await job("run-1")).toMatchObject({ isNew: true });
  expect((await openFaults(desk))[0].report.title).toContain(name);
  expect((await archive()).files).toBe(1);
  await expect(record()).rejects.toThrow(`${name} is missing`);
  renameSync(`${path}.away`, path);
  const restarted = await first.another();
  expect((await verify(restarted.desk.ledger)).differences).toEqual([]);
});

test.each([
  ["before Redis is told", async () => {}],
  ["before Redis's answer", (move) => move()],
])("a run that dies %s loses and doubles nothing", async (_when, step) => {
  const { desk, redis, finish, archive, record } = await start();
  await finish(mail("one"));
  const before = await record();
  beforeTheMove(redis, async (move) => {
    await step(move);
    throw new Error("killed");
  });
  await expect(archive()).rejects.toThrow();
  expect(await record()).toBe(before);
  await archive();
  expect(await redis.xlen(STREAM_KEY)).toBe(1);
  expect(await record()).toBe(before);
  expect((await verify(desk.ledger)).differences).toEqual([]);
});

test("of two runs at once one moves, and the other leaves no file", async () => {
  const one = await start();
  await one.finish(mail("one"));
  const other = await one.another();
  const before = await one.record();
  beforeTheMove(one.redis, () => other.archive());
  expect(await one.archive()).toMatchObject({ files: 0 });
  expect(one.files()).toHaveLength(1);
  expect(await one.record()).toBe(before);
});

test("a hold that changes while its file is written is not lost", async () => {
  const { desk, redis, agent, hold, click, ask, archive } = await start();
  const id = await hold(mail("slow"));
  await click("lead", id);
  await ask(mail("slow"));
  beforeTheMove(redis, () => reportOutcome(desk, agent, id, { ok: true }));
  await archive();
  expect((await readHold(desk, agent, id)).hold.state.status).toBe("succeeded");
});

test("a frozen process decides again if what it found absent has since come and moved", async () => {
  const { desk, job, click, archive } = await start();
  const seen = [];
  await desk.ledger.transact(async (tx) => {
    seen.push(await tx.get(executions, executionKey("runtime", "run-1")));
    if (seen.length === 1) {
      await click("lead", (await job("run-1")).id);
      await archive();
    }
    tx.emit({ type: "source.claimed", at: 0, source: "s", owner: "agent:a" });
  });
  expect(seen).toEqual([undefined, expect.stringMatching(/^c_/)]);
});

test("a Redis restored to before or after an archiving reads its own files", async () => {
  const { desk, redis, finish, archive, record, files } = await start();
  const snapshot = async () => {
    const keys = await redis.keys("*");
    const dumps = await Promise.all(keys.map((key) => redis.dumpBuffer(key)));
    const read = await record();
    return async () => {
      await redis.flushall();
      for (const [n, key] of keys.entries())
        await redis.restore(key, 0, dumps[n]);
      expect(await record()).toBe(read);
    };
  };
  await finish(mail("one"));
  const toBefore = await snapshot();
  await finish(mail("two"));
  await archive();
  const toAfter = await snapshot();
  await toBefore();
  await finish(mail("three"));
  await archive();
  expect(files()).toHaveLength(2);
  expect(await record()).not.toContain("two");
  expect((await verify(desk.ledger)).differences).toEqual([]);
  await toAfter();
});

test("archiving frees a full Redis", async () => {
  const { redis, finish, archive, status } = await start();
  for (let n = 0; n < 20; n++) await finish(mail(`${n} `.repeat(30_000)));
  const used = Number(/used_memory:(\d+)/.exec(await redis.info("memory"))[1]);
  await redis.config("SET", "maxmemory", used - 1_000_000);
  try {
    await expect(status(mail("new"))).rejects.toThrow(/full/);
    expect(await archive()).toMatchObject({ holds: 20 });
    expect(await status(mail("new"))).toBe("pending_approval");
  } finally {
    await redis.config("SET", "maxmemory", 0);
  }
});

test("a folder that cannot be written is named, and nothing leaves Redis", async () => {
  const { finish, archive, folder, isInRedis } = await start();
  const id = await finish(mail("one"));
  writeFileSync(folder, "");
  await expect(archive()).rejects.toThrow(`Cannot write to ${folder}`);
  expect(await isInRedis("holds", id)).toBe(true);
});

test("what the worker has not read, or not acknowledged, stays and counts as its backlog", async () => {
  const { desk, redis, address, finish, archive } = await start();
  const backlog = openBacklog(desk, { address });
  onTestFinished(() => backlog.close());
  await finish(mail("one"));
  await redis.xgroup("CREATE", STREAM_KEY, GROUP, 0);
  const [[, read]] = await redis.xreadgroup(
    ...["GROUP", GROUP, "dead", "COUNT", 3, "STREAMS", STREAM_KEY, ">"],
  );
  await redis.xack(STREAM_KEY, GROUP, read[0][0], read[2][0]);
  expect(await archive()).toMatchObject({
    events: 1,
    holds: 0,
    hindrance: "unhandled",
  });
  expect(await backlog.events()).toBe(4);
  await dropIdleConsumers(redis, 0);
  expect(await redis.xinfo("CONSUMERS", STREAM_KEY, GROUP)).toHaveLength(1);

  await redis.xack(STREAM_KEY, GROUP, read[1][0]);
  expect(await archive()).toMatchObject({ events: 2, hindrance: "unhandled" });
  expect(await backlog.events()).toBe(3);
  await dropIdleConsumers(redis, 0);
  expect(await redis.xinfo("CONSUMERS", STREAM_KEY, GROUP)).toEqual([]);
});

test("a first worker that starts during an archiving, or after it, acts on every event", async () => {
  const { desk, redis, address, finish, archive, events } = await start();
  await finish(mail("one"));
  await archive();
  await finish(mail("two"));
  const seen = [];
  const backlog = openBacklog(desk, { address });
  onTestFinished(() => backlog.close());
  let proceed: () => void;
  const isLetGo = new Promise<void>((resolve) => {
    proceed = resolve;
  });
  const queues = new Queues(address, desk.log);
  onTestFinished(() => queues.close());
  const follower = new Follower(desk, queues, [
    async ({ entries }) => {
      seen.push(...entries);
      await isLetGo;
    },
  ]);
  onTestFinished(() => follower.close());
  await expect.poll(() => seen.length, LONG_POLL).toBeGreaterThan(0);
  await archive();
  proceed();
  const count = (await events()).length;
  await expect
    .poll(() => new Set(seen.map(({ id }) => id)).size, LONG_POLL)
    .toBe(count);
  await expect.poll(() => backlog.events(), LONG_POLL).toBe(0);
  expect(await redis.xlen(STREAM_KEY)).toBe(1);
});

test("a waiting request is woken if its event moved before the tail read it", async () => {
  const { desk, address, hold, click, archive } = await start();
  const id = await hold(mail("one"));
  const from = (await desk.ledger.last()).id;
  await click("lead", id, "deny");
  await hold(mail("two"));
  await archive();
  const tail = new Tail(address, from, desk.log);
  onTestFinished(() => tail.close());
  const wake = vi.fn();
  tail.watch(id, wake);
  await expect.poll(() => wake.mock.calls.length, LONG_POLL).toBe(1);
});
