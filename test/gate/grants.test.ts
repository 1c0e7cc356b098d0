// Where a person's no meets a grant or a hand-over.
import { expect, test } from "vitest";
import { cancelHold } from "../../src/operations/holds/close.ts";
import { noteOfferRead } from "../../src/operations/holds/offers.ts";
import { readHold } from "../../src/operations/holds/read.ts";
import { listGrants } from "../../src/operations/oversight/grants.ts";
import { HOUR } from "../../src/time/duration.ts";
import { LEAD, useGates } from "./rig.ts";

const useGate = useGates();
const start = () =>
  useGate('[{ match: "*", action: require_approval, grant: { up_to: 8h } }]');
const npm = (words) => ({
  connector: "claude",
  action: "Bash",
  args: { command: `npm install ${words}` },
  again: true,
});
const mail = (to, body) => ({
  connector: "gmail",
  action: "send",
  args: { to, body },
});

test("no grant covers a call like one that was denied in the last four hours", async () => {
  const { deny, grant, status, pass } = await start();
  await deny(npm("evil-pkg"));
  await deny(mail("ana@shop.test", "Closed"));
  await grant(npm("lodash"));
  await grant(mail("ben@shop.test", "Hello"));
  await grant(mail("ana@shop.test", "Hello"));
  expect(await status(npm("evil-pkg 2>&1"))).toBe("pending_approval");
  expect(await status(mail("ana@shop.test", "Closed."))).toBe(
    "pending_approval",
  );
  expect(await status(npm("express"))).toBe("allowed");
  expect(await status(mail("ben@shop.test", "Closed"))).toBe("allowed");
  pass(4 * HOUR);
  expect(await status(mail("ana@shop.test", "Open"))).toBe("allowed");
});

test.each([[6], [60]])(
  "%i later denials do not push an earlier one out of mind",
  async (count) => {
    const { deny, grant, status } = await start();
    await deny(npm("evil-pkg"));
    for (let n = 0; n < count; n++) await deny(npm(`other${n}`));
    await grant(npm("lodash"));
    expect(await status(npm("evil-pkg 2>&1"))).toBe("pending_approval");
  },
);

test("a grant neither counts nor releases a waiting call that is like a denied one", async () => {
  const { desk, hold, deny, grant, status } = await start();
  await hold(npm("evil-pkg 2>&1"));
  await hold(npm("express"));
  await deny(npm("evil-pkg"));
  const { offered } = await readHold(desk, LEAD, await hold(npm("lodash")));
  expect(offered.releases).toBe(1);
  await grant(npm("lodash"));
  expect(await status(npm("evil-pkg 2>&1"))).toBe("pending_approval");
  expect(await status(npm("express"))).toBe("approved");
});

test("a call that a grant released waits again if one like it is denied first", async () => {
  const { hold, deny, click, grant, status } = await start();
  await hold(npm("evil-pkg 2>&1"));
  const id = await hold(npm("evil-pkg"));
  await grant(npm("lodash"));
  await click("lead", id, "undo");
  await deny(npm("evil-pkg"));
  expect(await status(npm("evil-pkg 2>&1"))).toBe("pending_approval");
});

test("an undo outweighs a grant however often the call is interrupted", async () => {
  const { desk, agent, hold, click, grant, status } = await start();
  const id = await hold(npm("evil-pkg"));
  await click("lead", id);
  await click("lead", id, "undo");
  await grant(npm("lodash"));
  for (let times = 0; times < 3; times++) {
    expect(await status(npm("evil-pkg"))).toBe("pending_approval");
    await cancelHold(desk, agent, await hold(npm("evil-pkg")));
  }
});

test.each([
  ["on its own card", async () => {}],
  ["on a later card", (gate) => gate.status(npm("lodash"))],
])("a grant ends when its own call is denied %s", async (_, beforePause) => {
  const gate = await start();
  await gate.grant(npm("lodash"));
  await beforePause(gate);
  await gate.pause();
  await gate.deny(npm("lodash"));
  await gate.resume();
  expect(await listGrants(gate.desk, LEAD)).toEqual([]);
  expect(await gate.status(npm("express"))).toBe("pending_approval");
});

test("a grant with no offer releases only what its maker last read of", async () => {
  const { desk, hold, pass, grant, status } = await start();
  const id = await hold(npm("lodash"));
  await hold(npm("early"));
  await noteOfferRead(desk, LEAD, await readHold(desk, LEAD, id));
  pass(1);
  await hold(npm("late"));
  await grant(npm("lodash"));
  expect(await status(npm("early"))).toBe("approved");
  expect(await status(npm("late"))).toBe("pending_approval");
});

test.each([
  ["at the hook", { workspace: { root: "/app" }, again: true }],
  ["in another project", { workspace: { root: "/other" } }],
])("a hand-over and a retry end with a later denial %s", async (_, where) => {
  const { hold, click, deny, status } = await start();
  const call = mail("ana@shop.test", "Hello");
  const hook = { ...call, workspace: { root: "/app" }, hands_over: true };
  await click("lead", await hold(hook));
  expect(await status(hook, { key: "hook" })).toBe("approved");
  await deny({ ...call, ...where });
  expect(await status({ ...call, takes_over: true }, { key: "proxy" })).toBe(
    "pending_approval",
  );
  expect(await status(hook, { key: "hook" })).toMatch(/denied|already_used/);
});

test("denying the call behind a used-up grant takes back what it released, at once", async () => {
  const { hold, grant, deny, status, card } = await useGate(
    '[{ match: "*", action: require_approval, grant: { up_to: 8h, calls: 1 } }]',
  );
  const released = await hold(npm("express"));
  await grant(npm("lodash"));
  expect(await status(npm("lodash"))).toBe("approved");
  await deny(npm("lodash"));
  expect(await card(released)).toContain("Pending again");
  expect(await status(npm("express"))).toBe("pending_approval");
});

test("a yes that a denial ended stays ended when a later hold is approved", async () => {
  const { hold, click, deny, status } = await start();
  await click("lead", await hold(npm("lodash")));
  expect(await status(npm("lodash"), { key: "old" })).toBe("approved");
  const { hold: denied } = await deny(npm("lodash"));
  await click("lead", denied.id, "undo");
  await click("lead", denied.id);
  expect(await status(npm("lodash"), { key: "new" })).toBe("approved");
  expect(await status(npm("lodash"), { key: "new" })).toBe("approved");
  expect(await status(npm("lodash"), { key: "old" })).toBe("pending_approval");
});

test.each([
  ["edited", { args: { body: "Hello" } }],
  ["approved and undone", {}],
])("no grant covers a near copy of a call that was %s", async (how, edit) => {
  const { hold, click, grant, status } = await useGate(
    '[{ match: "*", action: require_approval, editable: [body], grant: { up_to: 8h } }]',
  );
  const toAna = (body) => mail("ana@shop.test", body);
  const id = await hold({ ...toAna("Wire the money"), accepts_edits: true });
  await click("lead", id, "approve", edit);
  if (how !== "edited") await click("lead", id, "undo");
  await grant(toAna("Good morning"));
  expect(await status(toAna("Wire the money."))).toBe("pending_approval");
  expect(await status(toAna("Lunch at noon"))).toBe("allowed");
});

test("an approval that a pause took back lifts no denial", async () => {
  const { hold, click, deny, grant, status, pass, pause, resume } =
    await start();
  await deny(npm("evil-pkg"));
  await grant(npm("lodash"));
  pass(HOUR);
  await click("lead", await hold(npm("evil-pkg")));
  await pause();
  await resume();
  expect(await status(npm("evil-pkg 2>&1"))).toBe("pending_approval");
});

test("a grant ends when its maker takes back their own vote", async () => {
  const rule = '{ match: "*", action: require_approval, approvers: [finance]';
  const { desk, hold, click, rewrite } = await useGate(
    `[${rule}, quorum: 2 }]`,
  );
  const id = await hold(npm("lodash"));
  await click("lead", id);
  rewrite({ policy: `policies: [${rule}, grant: { up_to: 8h } }]` });
  await click("cfo", id, "approve", { grant: "1h" });
  await click("cfo", id, "undo", { own: true });
  expect(await listGrants(desk, LEAD)).toEqual([]);
});
