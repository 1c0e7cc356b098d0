import { execSync } from "node:child_process";
import { mkdirSync, renameSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { startRedis } from "../../support/redis.mjs";
import { operatedRedis } from "../../support/refusing-redis.ts";
import { stableAddress } from "../../support/stable-address.mjs";
import {
  backUp,
  credit,
  machineOn,
  mail,
  replicaOf,
  soon,
  startDesk,
  usersOf,
} from "./rig.ts";

async function durableRedis() {
  const server = await startRedis({ durable: true });
  onTestFinished(() => server.close());
  return server;
}

const filesOf = (server) => join(server.dir, "appendonlydir");

test("a promoted replica that lagged gives no yes again, and the desk says what may be lost", async () => {
  const primary = await operatedRedis();
  const replica = await replicaOf(primary);
  const address = await stableAddress(primary);
  onTestFinished(address.close);
  const desk = await startDesk(address.url, { DESK_REPLICAS: "0" });
  const { service, ask, act } = desk;
  const leaked = await service.agent("leaked");
  const used = await desk.approved("used");
  const denied = await desk.approved("denied");
  const pending = await desk.hold("pending");
  const granted = { ...mail("granted"), account: "other" };
  await act((await ask(granted)).execution_id, "approve", { grant: "1h" });
  const grants = async () => (await desk.owner.get("/v1/grants")).body.grants;
  expect(await grants()).toHaveLength(1);
  await primary.admin.pipeline().set("tick", 1).wait(1, 5000).exec();
  await replica.admin.replicaof("NO", "ONE");

  expect((await ask(mail("used"))).status).toBe("approved");
  await act(denied, "undo");
  await act(denied, "deny");
  expect((await ask(credit)).status).toBe("allowed");
  await service.desk(["token", "revoke", "leaked"]);
  address.leadTo(replica);

  for (const [to, id] of Object.entries({ used, denied, pending })) {
    expect(await ask(mail(to))).toMatchObject({
      status: "pending_approval",
      execution_id: id,
    });
  }
  expect((await act(pending, "approve", { round: 1 })).detail).toMatch(
    /reopened/,
  );
  expect((await leaked.post("/v1/calls", mail("x"))).status).toBe(401);
  expect(await grants()).toEqual([]);
  const limited = await ask(credit);
  expect(limited.status).toBe("pending_approval");
  expect((await service.desk(["limits"])).stdout).toContain("counts as spent");
  expect(await desk.losses()).toMatchObject([
    { severity: "P0", detail: expect.stringContaining("revocations") },
  ]);
  expect((await service.desk(["show", used])).stdout).toContain(
    "have run already",
  );
  expect((await service.desk(["ledger", "verify"])).code).toBe(0);

  await act(used, "approve");
  expect((await ask(mail("used"))).status).toBe("approved");
  const [{ id: alarm }] = await desk.losses();
  expect((await act(alarm, "resolve")).detail).toContain("desk ledger settle");
  for (const command of ["resume", "doctor"]) {
    const { stdout } = await service.desk([command]);
    expect(stdout).toContain("desk ledger settle");
  }
  await service.desk(["ledger", "settle"]);
  expect(await desk.losses()).toEqual([]);
  expect((await ask({ ...credit, args: { n: 2 } })).status).toBe("allowed");
});

test("a restored append-only file is noticed once, though every process was killed", async () => {
  const redis = await durableRedis();
  const { service, ask, approved, losses } = await startDesk(redis.url);
  await approved("used");
  const restore = backUp(filesOf(redis));
  expect((await ask(mail("used"))).status).toBe("approved");
  await service.stop("SIGKILL");
  await redis.kill();
  restore();
  await redis.start();

  await service.start();
  expect((await ask(mail("used"))).status).toBe("pending_approval");
  await approved("used");
  await service.stop("SIGKILL");
  await service.start();
  expect(await losses()).toHaveLength(1);
  expect((await ask(mail("used"))).status).toBe("approved");
});

const inShell = ({ dir }, commands) =>
  execSync(commands, { cwd: dir, stdio: "pipe" });

/** As `rsync -a --delete`, it leaves alone the files that have not changed. */
const SYNC_BACK = `rm -r .desk/appendonlydir; cp -a backup/appendonlydir backup/seal.heads .desk
  for f in .desk/witness/*; do [ -e "backup/witness/\${f##*/}" ] || rm "$f"; done
  for f in backup/witness/*; do [ -e ".desk/witness/\${f##*/}" ] || cp -a "$f" .desk/witness; done`;
const COPY = "cp -a .desk backup";
/** A hard link has the birth time of its file. */
const COPY_WITH_BIRTHS = `${COPY}; rm -r backup/witness; cp -al .desk/witness backup`;
const MOVE_BACK = "rm -r .desk; mv backup .desk";
/** The user's own folder is lost, or restored too. */
const WITHOUT_SECOND_FOLDER = "rm -r .local";

test.each([
  ["moved into place", COPY, MOVE_BACK, 0],
  ["moved into place with its birth times", COPY_WITH_BIRTHS, MOVE_BACK, 0],
  [
    "synced back, with no second folder",
    COPY,
    `${SYNC_BACK}; ${WITHOUT_SECOND_FOLDER}`,
    2000,
  ],
  [
    "unpacked, with no second folder",
    "tar cf backup.tar .desk",
    `rm -r .desk; tar xf backup.tar; ${WITHOUT_SECOND_FOLDER}`,
    2000,
  ],
  [
    "put back with its birth times, and no second folder",
    COPY_WITH_BIRTHS,
    `${MOVE_BACK}; ${WITHOUT_SECOND_FOLDER}`,
    2000,
  ],
])("a data folder's backup is noticed when %s", async (_, save, back, age) => {
  const { service, ask, approved, losses } = await startDesk();
  await approved("used");
  await service.stop();
  await sleep(age);
  inShell(service, save);
  await service.start();
  expect((await ask(mail("used"))).status).toBe("approved");
  await service.stop();
  inShell(service, back);

  await service.start();
  expect((await ask(mail("used"))).status).toBe("pending_approval");
  expect(await losses()).toHaveLength(1);
});

test("a crash, a chmod, a backup and the use of that backup elsewhere are no loss to the original", async () => {
  const { service, ask, approved, losses } = await startDesk();
  await approved("kept");
  await service.stop("SIGKILL");
  service.killEmbeddedRedis();
  await sleep(2000);
  inShell(service, `chmod -R go-rwx .desk; cp -al .desk links; ${COPY}`);
  const env = { DESK_DATA: join(service.dir, "backup") };
  await service.desk(["token", "create", "--agent", "elsewhere"], { env });
  expect((await service.desk(["audit"], { env })).stdout).toContain("rewound");

  await service.start();
  expect((await ask(mail("kept"))).status).toBe("approved");
  expect(await losses()).toEqual([]);
});

test("a new data folder in the place of a removed one has lost nothing", async () => {
  const { service, approved } = await startDesk();
  await approved("gone");
  await service.stop();
  inShell(service, "rm -r .desk");
  await service.start();
  expect((await service.desk([])).stdout).not.toContain("gone back");
});

test("plain restarts of Redis and of two machines cost nothing", async () => {
  const redis = await durableRedis();
  const { service, ask, approved, losses } = await startDesk(redis.url);
  const other = await machineOn(redis.url);
  await other.start();
  for (const to of ["first", "second"]) await approved(to);

  await redis.kill();
  await redis.start();
  expect((await ask(mail("first"))).status).toBe("approved");

  await Promise.all([service.stop("SIGKILL"), other.stop()]);
  await redis.kill();
  await redis.start();
  await service.start();
  expect((await ask(mail("second"))).status).toBe("approved");
  expect((await ask(credit)).status).toBe("allowed");
  expect(await losses()).toEqual([]);
});

test("a machine releases nothing that another may have released, if that one is gone", async () => {
  const redis = await durableRedis();
  const { service, tokens, ask, approved, losses } = await startDesk(redis.url);
  const other = await machineOn(redis.url);
  await other.start();
  await approved("used");
  await service.stop("SIGKILL");
  const restore = backUp(filesOf(redis));
  const there = usersOf(other, tokens);
  expect((await there.ask(mail("used"))).status).toBe("approved");
  await other.stop("SIGKILL");
  await redis.kill();
  restore();
  await redis.start();

  await service.start();
  expect((await ask(mail("used"))).status).toBe("pending_approval");
  expect(await losses()).toMatchObject([
    { title: expect.stringContaining("may have gone back") },
  ]);
  await other.start();
  expect(await there.losses()).toHaveLength(1);
});

test("an allowed call is not answered before a missing machine's loss is on the desk", async () => {
  const redis = await durableRedis();
  const { ask, losses } = await startDesk(redis.url);
  const other = await machineOn(redis.url);
  await other.start();
  await other.stop("SIGKILL");
  await redis.kill();
  await redis.start();
  await ask({ connector: "gmail", action: "list", args: {} });
  expect(await losses()).toHaveLength(1);
});

test("a Redis that is emptied under an open connection is noticed", async () => {
  const redis = await operatedRedis();
  const { service, approved } = await startDesk(redis.url);
  await approved("gone");
  await redis.admin.flushall();
  const audit = async () => (await service.desk(["audit"])).stdout;
  await expect.poll(audit, soon).toContain("history_rewound");
});

test("a yes that a proxy took over from a hook is not taken again after a restore", async () => {
  const redis = await durableRedis();
  const { ask, approved } = await startDesk(redis.url);
  const send = async (how, key) =>
    (await ask({ ...mail("once"), [how]: true }, { "idempotency-key": key }))
      .status;
  await approved("once");
  expect(await send("hands_over", "hook")).toBe("approved");
  const restore = backUp(filesOf(redis));
  expect(await send("takes_over", "first")).toBe("approved");
  await redis.kill();
  restore();
  await redis.start();
  expect(await send("takes_over", "second")).toBe("already_used");
});

test("a machine revokes its tokens again, though another recorded the loss", async () => {
  const redis = await durableRedis();
  const { agent, losses } = await startDesk(redis.url);
  const other = await machineOn(redis.url);
  await other.start();
  const restore = backUp(filesOf(redis));
  await other.desk(["token", "revoke", "support"]);
  await other.stop("SIGKILL");
  await redis.kill();
  restore();
  await redis.start();
  await expect.poll(losses, soon).toHaveLength(1);
  await other.start();
  expect((await agent.post("/v1/calls", mail("x"))).status).toBe(401);
});

test("a data folder that cannot be written spends no approval, and stops no denial", async () => {
  const redis = await operatedRedis();
  const { service, agent, ask, approved, hold, tryAct } = await startDesk(
    redis.url,
  );
  await approved("kept");
  const denied = await hold("denied");
  const folder = join(service.dir, ".desk");
  renameSync(folder, `${folder}-away`);
  expect(await agent.post("/v1/calls", mail("kept"))).toMatchObject({
    status: 503,
    body: { detail: expect.stringContaining("DESK_DATA") },
  });
  expect((await tryAct(denied, "deny")).body.status).toBe("denied");
  mkdirSync(folder, { recursive: true });
  expect((await ask(mail("kept"))).status).toBe("approved");
});
