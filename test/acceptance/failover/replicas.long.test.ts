import { Queue } from "bullmq";
import { expect, onTestFinished, test } from "vitest";
import { FULL, operatedRedis } from "../../support/refusing-redis.ts";
import { startSentinels } from "../../support/sentinel.mjs";
import { stableAddress } from "../../support/stable-address.mjs";
import { webSession } from "../../support/web-session.ts";
import { credit, mail, replicaOf, soon, startDesk } from "./rig.ts";

const unconfirmed = {
  status: 503,
  body: {
    detail: expect.stringMatching(/0 of Redis's 1 replica .*DESK_REPLICAS/),
  },
};

test("while the replica is behind, nothing is released or acknowledged, and no approval is spent", async () => {
  const primary = await operatedRedis();
  const replica = await replicaOf(primary);
  const { agent, owner, ask, approved, hold, tryAct, service } =
    await startDesk(primary.url);
  await approved("waiting");
  const denied = await hold("denied");
  const connection = primary.admin;
  const [intake, decisions] = ["desk-intake", "desk-decisions-support"].map(
    (name) => new Queue(name, { connection }),
  );
  const job = { ...mail("queued"), agent: "support", execution_id: "job" };
  await intake.add("pending_approval", job);
  await expect
    .poll(async () => (await agent.get("/v1/calls/job")).status, soon)
    .toBe(200);
  const { items } = (await owner.get("/v1/desk")).body;
  const queued = items.find((item) =>
    JSON.stringify(item).includes("queued"),
  ).id;

  replica.child.kill("SIGSTOP");
  const [held, allowed, ...vital] = await Promise.all([
    agent.post("/v1/calls", mail("new")),
    agent.post("/v1/calls", { connector: "gmail", action: "list" }),
    agent.post("/v1/calls", mail("waiting")),
    agent.post("/v1/calls", credit),
    tryAct(queued, "approve"),
    tryAct(denied, "deny"),
    owner.get("/readyz"),
    owner.post("/v1/pause", { agent: "other" }),
  ]);
  expect([held.status, allowed.status]).toEqual([202, 200]);
  for (const answer of vital) expect(answer).toMatchObject(unconfirmed);
  expect(await tryAct(denied, "deny")).toMatchObject(unconfirmed);
  expect(await service.desk(["token", "revoke", "owner"])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("stored and in force, but not confirmed"),
  });
  expect(await decisions.count()).toBe(0);

  replica.child.kill("SIGCONT");
  expect((await ask(mail("denied"))).status).toBe("denied");
  expect((await ask(credit)).status).toBe("allowed");
});

test("a repeat, which stores nothing, is not acknowledged before the first is confirmed", async () => {
  const primary = await operatedRedis();
  const replica = await replicaOf(primary);
  const { agent, owner, hold, service } = await startDesk(primary.url);
  const [id] = await Promise.all([..."abcdefgh"].map(hold));
  const batchId = async () =>
    /"(b_\w+)"/.exec(JSON.stringify((await owner.get("/v1/desk")).body))?.[1];
  await expect.poll(batchId, soon).toBeDefined();
  const ids = [await batchId()];
  await service.token("--agent", "leaked");
  const cancel = () => agent.post(`/v1/calls/${id}/cancel`, {});
  const revoke = () => service.desk(["token", "revoke", "leaked"]);
  const denyAll = () =>
    owner.post("/v1/items/actions", { action: "deny", ids });

  replica.child.kill("SIGSTOP");
  await Promise.all([cancel().then(denyAll), revoke()]);
  const [cancelled, denied, revoked] = await Promise.all([
    cancel(),
    denyAll(),
    revoke(),
  ]);
  expect(cancelled).toMatchObject(unconfirmed);
  expect(denied).toMatchObject(unconfirmed);
  expect(revoked.stderr).toEqual(unconfirmed.body.detail);

  replica.child.kill("SIGCONT");
  await expect
    .poll(async () => (await cancel()).body.status, soon)
    .toBe("cancelled");
  expect((await revoke()).stderr).toContain("No token in use");
});

test("a primary whose replica was promoted releases nothing, and the desk follows the address", async () => {
  const primary = await operatedRedis();
  const replica = await replicaOf(primary);
  const address = await stableAddress(primary);
  onTestFinished(address.close);
  const { agent, ask, approved, losses } = await startDesk(address.url);
  await approved("once");
  await replica.admin.replicaof("NO", "ONE");
  expect(await agent.post("/v1/calls", mail("once"))).toMatchObject(
    unconfirmed,
  );

  address.leadTo(replica, { keepOld: true });
  expect((await ask(mail("once"))).status).toBe("approved");
  expect((await ask(mail("once"))).status).toBe("already_used");
  expect(await losses()).toEqual([]);
});

test("Sentinel's failovers, planned and after a kill, lose nothing and cost nothing", async () => {
  const rig = await startSentinels();
  onTestFinished(rig.close);
  const { ask, act, approved, hold, losses } = await startDesk(rig.url);
  for (const how of ["failover", "killPrimary"]) {
    await rig.healthy();
    await approved(`${how} used`);
    await approved(`${how} unused`);
    expect((await ask(mail(`${how} used`))).status).toBe("approved");
    await act(await hold(`${how} denied`), "deny");
    await rig[how]();
    const key = { "idempotency-key": how };
    expect((await ask(mail(`${how} unused`), key)).status).toBe("approved");
    expect((await ask(mail(`${how} used`))).status).toBe("already_used");
    expect((await ask(mail(`${how} denied`))).status).toBe("denied");
  }
  expect(await losses()).toEqual([]);
});

test("deny, undo, pause and both kinds of revocation work when Redis is full", async () => {
  const redis = await operatedRedis();
  const { service, agent, owner, ask, act, hold, approved, tryAct } =
    await startDesk(redis.url);
  const leaked = await service.agent("leaked");
  const [denied, pending] = [await hold("denied"), await hold("pending")];
  const undone = await approved("undone");
  await approved("paused");
  const granted = await ask({ ...mail("granted"), account: "other" });
  await act(granted.execution_id, "approve", { grant: "1h" });
  const [grant] = (await owner.get("/v1/grants")).body.grants;

  await FULL.begin(redis);
  const link = /http\S+/.exec((await service.desk(["login"])).stdout)[0];
  const visit = await webSession(service.url, link);
  expect((await visit("/")).text).toContain(denied);
  expect((await tryAct(pending, "approve")).body.detail).toMatch(FULL.words);
  expect((await agent.post("/v1/calls", mail("paused"))).status).toBe(503);
  expect((await tryAct(denied, "deny")).body.status).toBe("denied");
  expect((await tryAct(denied, "deny")).body.detail).toContain("counted");
  expect((await tryAct(undone, "undo")).body.status).toBe("pending_approval");
  for (const command of [
    ["grants", "revoke", grant.id],
    ["token", "revoke", "leaked"],
    ["pause", "--block", "--connector", "gmail"],
  ])
    expect(await service.desk(command)).toMatchObject({ code: 0, stderr: "" });
  expect((await leaked.post("/v1/calls", mail("x"))).status).toBe(401);
  const list = { connector: "gmail", action: "list" };
  expect((await agent.post("/v1/calls", list)).status).toBe(403);

  await FULL.end(redis);
  await service.desk(["resume"]);
  expect((await ask(mail("denied"))).status).toBe("denied");
  expect((await ask(mail("paused"))).status).not.toBe("approved");
});

test("replicas that cannot be waited for stop releases, with the fix", async () => {
  const primary = await operatedRedis();
  await replicaOf(primary);
  await primary.admin.acl("SETUSER", "default", "-wait");
  const { agent, approved } = await startDesk(primary.url);
  await approved("held");
  const { body } = await agent.post("/v1/calls", mail("held"));
  expect(body.detail).toMatch(/refuses WAIT.*DESK_REPLICAS=0/);
});
