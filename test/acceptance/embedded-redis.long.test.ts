import { execFileSync, spawn, spawnSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { Queue } from "bullmq";
import { Redis } from "ioredis";
import { expect, onTestFinished, test } from "vitest";
import { serversIn } from "../../src/ledger/embedded/processes.ts";
import { socketOf } from "../../src/ledger/embedded/server.ts";
import { end } from "../support/redis.mjs";
import { makeService } from "../support/service.mjs";

const LONG = "d".repeat(120);
const PLACES = [
  ["short", "data"],
  ["long", LONG],
];
const mail = (to) => ({ connector: "gmail", action: "send", args: { to } });

async function prepare(folder = "data") {
  const service = await makeService();
  const data = join(service.dir, folder);
  service.env.DESK_DATA = data;
  const socket = socketOf(data);
  onTestFinished(async () => {
    if (service.child) await service.stop();
    for (const pid of existsSync(data) ? serversIn(data) : [])
      process.kill(pid, "SIGKILL");
    rmSync(dirname(socket), { recursive: true, force: true });
    await service.close();
  });
  return { service, data, socket };
}

async function running(prepared) {
  const { service } = prepared;
  await service.start();
  const agent = await service.agent();
  const ask = (to) => agent.post("/v1/calls", mail(to));
  const health = () => agent.get("/healthz");
  const held = (await ask("first")).body.execution_id;
  const expectWhole = async () => {
    await expect
      .poll(async () => (await ask("first")).body.execution_id)
      .toBe(held);
    expect((await ask("next")).status).toBe(202);
    const { code, stdout } = await service.desk(["ledger", "verify"]);
    expect([code, stdout.includes("went back")]).toEqual([0, false]);
  };
  return { ...prepared, ask, health, expectWhole };
}

const refused = (words) => ({
  status: 503,
  body: { detail: expect.stringMatching(words) },
});

test.each(PLACES)(
  "a socket that is removed under a %s path comes back, with one Redis and nothing lost",
  async (_, folder) => {
    const { service, data, socket, expectWhole } = await running(
      await prepare(folder),
    );
    const remove = () =>
      rmSync(folder === LONG ? dirname(socket) : socket, { recursive: true });
    remove();
    await expect.poll(() => existsSync(socket)).toBe(true);
    await expectWhole();

    await service.stop("SIGKILL");
    remove();
    rmSync(join(data, "redis.pid"));
    await Promise.all([
      service.agent("a"),
      service.start(),
      service.agent("b"),
    ]);
    await expectWhole();
    expect(serversIn(data)).toHaveLength(1);
  },
);

test.skipIf(spawnSync("lsof", ["-v"]).error)(
  "lsof, which macOS has in place of /proc, finds the same server",
  async () => {
    const { service, data } = await prepare();
    await service.start();
    const pid = Number(readFileSync(join(data, "redis.pid"), "utf8"));
    expect(serversIn(data, "darwin")).toEqual([pid]);
    expect(serversIn(service.dir, "darwin")).toEqual([]);
  },
);

test.each([-60, 3600])(
  "racing commands get past a reused pid and a lock from %i seconds on",
  async (seconds) => {
    const { service, data, socket } = await prepare();
    const other = spawn("sleep", ["600"], { cwd: data });
    onTestFinished(() => end(other, "SIGKILL"));
    writeFileSync(join(data, "redis.pid"), String(other.pid));
    writeFileSync(socket, "");
    const lockedAt = Date.now() / 1000 + seconds;
    mkdirSync(join(data, "redis.lock"));
    utimesSync(join(data, "redis.lock"), lockedAt, lockedAt);

    const names = ["one", "two", "three", "four"];
    await Promise.all(names.map((name) => service.agent(name)));
    const { stdout } = await service.desk(["token", "list"]);
    for (const name of names) expect(stdout).toContain(name);
    expect(other.signalCode).toBe(null);
  },
);

test.each([
  ["its folder", (data) => data],
  ["the append-only files", (data) => join(data, "appendonlydir")],
])(
  "with %s deleted nothing is acknowledged, and the ledger is rescued",
  async (_, pathIn) => {
    const { service, data, ask, health, expectWhole } = await running(
      await prepare(),
    );
    // The key is made for the first seal, up to a second after the first event.
    await expect.poll(() => existsSync(join(data, "seal.heads"))).toBe(true);
    const key = readFileSync(join(data, "seal.key"));
    rmSync(pathIn(data), { recursive: true, maxRetries: 5 });
    expect(await ask("second")).toMatchObject(
      refused(/was deleted or replaced/),
    );
    expect(await health()).toMatchObject(refused(/was deleted or replaced/));

    await service.stop();
    const rescued = readdirSync(data).find((name) =>
      name.startsWith("rescued"),
    );
    renameSync(join(data, rescued), join(data, "dump.rdb"));
    writeFileSync(join(data, "seal.key"), key);
    await service.start();
    await expectWhole();
  },
);

test.each(PLACES)(
  "doctor names a data folder that was deleted under a %s path, and health goes on failing",
  async (_, folder) => {
    const { service, data, ask, health } = await running(await prepare(folder));
    rmSync(data, { recursive: true, maxRetries: 5 });
    expect(await service.desk(["doctor"])).toMatchObject({
      code: 1,
      stdout: expect.stringContaining("was deleted or replaced"),
    });
    expect((await health()).status).toBe(503);
    expect((await ask("second")).status).not.toBe(202);
  },
);

test("a copy in the data folder's place takes no write, and the folder that is moved back does", async () => {
  const { data, ask, expectWhole } = await running(await prepare());
  renameSync(data, `${data}-away`);
  const files = "appendonlydir";
  cpSync(join(`${data}-away`, files), join(data, files), { recursive: true });
  expect(await ask("second")).toMatchObject(refused(/move it back/));
  rmSync(data, { recursive: true, maxRetries: 5 });
  renameSync(`${data}-away`, data);
  await expectWhole();
});

test("a command does not store its token in a Redis that outlived its deleted folder", async () => {
  const { service, data } = await running(await prepare(LONG));
  await service.stop("SIGKILL");
  rmSync(data, { recursive: true });
  await service.agent("later");
  expect((await service.desk(["token", "list"])).stdout).toContain("later");
});

test("a full disk is named, and the desk goes on once there is room", async ({
  skip,
}) => {
  const { service } = await prepare();
  const disk = join(service.dir, "disk");
  mkdirSync(disk);
  const small = ["-t", "tmpfs", "-o", "size=8m", "tmpfs", disk];
  if (spawnSync("mount", small).status !== 0) skip("needs the right to mount");
  onTestFinished(() => void execFileSync("umount", ["-l", disk]));
  onTestFinished(() => service.stop());
  service.env.DESK_DATA = join(disk, "data");
  const { ask, health, expectWhole } = await running({ service });

  const filler = join(disk, "filler");
  expect(() => writeFileSync(filler, Buffer.alloc(9e6))).toThrow("ENOSPC");
  expect(await ask("second")).toMatchObject(refused(/disk .* is full/));
  // A write that does not ask first ends Redis.
  const redis = new Redis(join(disk, "data", "redis.sock"), {
    retryStrategy: null,
  });
  await expect(redis.set("large", "x".repeat(1e5))).rejects.toThrow();
  expect(await ask("second")).toMatchObject(refused(/disk .* is full/));
  expect(await health()).toMatchObject(refused(/disk .* is full/));
  expect((await service.desk(["doctor"])).stdout).toMatch(
    /✗ Redis: The disk .* is full/,
  );
  rmSync(filler);
  await expectWhole();
});

test("a Redis 6 is named before it touches the folder, and passed over for a later one", async () => {
  const { service, data } = await prepare();
  const old = "#!/bin/sh\necho Redis server v=6.0.16 sha=00000000:0\n";
  writeFileSync(join(service.dir, "redis-server"), old, { mode: 0o755 });
  const list = (...folders) =>
    service.desk(["token", "list"], { env: { PATH: folders.join(delimiter) } });
  expect((await list(service.dir, process.env.PATH)).code).toBe(0);
  await expect.poll(() => serversIn(data)).toEqual([]);
  // A build that `npm start` has put in the clone is always found.
  if (existsSync(new URL("../../.programs/bin/redis-server", import.meta.url)))
    return;
  expect(await list(service.dir)).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/version 6\.0\.16.*7\.0 or later/),
  });
});

test("the secret of a job that was taken or refused leaves the files, also across a stop and a kill", async () => {
  const { service, data, socket, expectWhole } = await running(await prepare());
  const isInFiles = (secret) =>
    spawnSync("grep", ["-rqaF", "-D", "skip", secret, data]).status === 0;
  const queueJob = async (more = {}) => {
    const password = randomBytes(16).toString("hex");
    const connection = new Redis(socket);
    const queue = new Queue("desk-intake", { connection });
    const execution_id = randomBytes(4).toString("hex");
    const job = {
      ...mail("a"),
      args: { password },
      agent: "runtime",
      execution_id,
    };
    const { id } = await queue.add("pending_approval", { ...job, ...more });
    await expect.poll(() => queue.getJob(id)).toBeUndefined();
    connection.disconnect();
    return password;
  };

  const taken = await queueJob();
  await expect.poll(() => isInFiles(taken)).toBe(false);

  const malformed = await queueJob({ connector: 7 });
  expect(isInFiles(malformed)).toBe(true);
  await service.stop();
  expect(isInFiles(malformed)).toBe(false);

  await service.start();
  const beforeKill = await queueJob();
  await service.stop("SIGKILL");
  await service.start();
  await expect.poll(() => isInFiles(beforeKill)).toBe(false);
  await expectWhole();
});
