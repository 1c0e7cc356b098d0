// Calls that the policy allows, and that a pause or lost history held.
import { expect, test } from "vitest";
import { verify } from "../../src/ledger/replay/verify.ts";
import { cancelHold, reportOutcome } from "../../src/operations/holds/close.ts";
import {
  recordHistoryLoss,
  settleHistoryLoss,
} from "../../src/operations/oversight/history-loss.ts";
import { DAY, MINUTE } from "../../src/time/duration.ts";
import { useGates } from "./rig.ts";

const start = useGates();
const READ = { connector: "crm", action: "export", risk: "read" };
const LIMITED =
  "[{ match: crm.export, action: always_run, limit: { calls: 1, per: 1h } }]";

async function heldInPause(rules?, call = READ) {
  const gate = await start(rules);
  await gate.pause();
  return { ...gate, id: await gate.hold(call) };
}

test.each([["[]"], [LIMITED]])(
  "a denial outlasts the pause, until someone approves that very call (%#)",
  async (rules) => {
    const { id, click, resume, status, pass, hold, card } =
      await heldInPause(rules);
    await click("lead", id, "deny", { reason: "Not this" });
    await resume();
    expect(await status(READ)).toBe("denied");
    expect(await status({ ...READ, again: true })).toBe("denied");
    pass(30 * DAY);
    const again = await hold(READ);
    expect(await card(again)).toContain("denied earlier by lead");
    await click("lead", again);
    expect(await status(READ)).toBe("approved");
    expect(await status({ ...READ, again: true })).toBe("allowed");
  },
);

test("a denial binds the same call on another branch, and behind a proxy", async () => {
  const on = (branch) => ({ ...READ, workspace: { root: "/app", branch } });
  const { id, click, resume, status } = await heldInPause("[]", on("a"));
  await click("lead", id, "deny");
  await resume();
  expect(await status(on("b"))).toBe("pending_approval");
  expect(await status(READ)).toBe("pending_approval");
  expect(await status({ ...READ, args: { other: 1 } })).toBe("allowed");
});

test("a denial outlasts a rule that comes to allow the call", async () => {
  const { deny, rewrite, status, pass } = await start();
  const write = { ...READ, risk: "write" };
  await deny(write);
  rewrite({ policy: "policy: { default_mode: allow_all }" });
  expect(await status(write)).toBe("denied");
  pass(20 * MINUTE);
  expect(await status(write)).toBe("pending_approval");
});

test.each([[true], [false]])(
  "an undecided call runs after the pause, and can then not be denied (named: %s)",
  async (isNamed) => {
    const gate = await heldInPause();
    const { id, resume, ask, click, card, audited, desk, agent } = gate;
    await resume();
    const request = { ...READ, execution_id: isNamed ? id : undefined };
    const yes = { status: "allowed", execution_id: id };
    expect(await ask(request, { key: "k" })).toMatchObject(yes);
    const named = { ...READ, execution_id: id };
    expect(await ask(named, { key: "k" })).toMatchObject(yes);
    await expect(click("lead", id, "deny")).rejects.toThrow("was released");
    await reportOutcome(desk, agent, id, { ok: true, detail: "4 rows" });
    expect(await card(id)).toMatch(/Allowed by the policy.*succeeded: 4 rows/s);
    expect(await audited(id)).toEqual([
      "held",
      "allowed",
      "refused",
      "succeeded",
    ]);
  },
);

test("a call that is let go after a pause counts against its limit", async () => {
  const { resume, status, events } = await heldInPause(LIMITED);
  await resume();
  expect(await status(READ, { key: "k" })).toBe("allowed");
  expect(await status(READ, { key: "k" })).toBe("allowed");
  expect(await events("limit.spent")).toHaveLength(1);
  expect(await status(READ)).toBe("pending_approval");
});

test("a call that was approved in the pause uses its approval", async () => {
  const { id, click, resume, status, pass, card } = await heldInPause();
  await click("lead", id);
  await resume();
  expect(await status(READ)).toBe("approved");
  pass(20 * MINUTE);
  expect(await card(id)).toContain("Approved and collected");
});

test("an undone approval keeps an allowed call waiting, however often it is cancelled", async () => {
  const { id, click, resume, status, hold, desk, agent } = await heldInPause();
  await click("lead", id);
  await click("lead", id, "undo");
  await resume();
  for (let times = 0; times < 3; times++) {
    expect(await status(READ)).toBe("pending_approval");
    await cancelHold(desk, agent, await hold(READ));
  }
});

test("after lost history, allowed calls wait until it is settled", async () => {
  const { desk, clock, pass, status, hold, card } = await start();
  const { now } = clock;
  const loss = { cause: "missing", server: "", lastKnown: now, through: now };
  await recordHistoryLoss(desk, loss);
  pass(1);
  expect(await status(READ)).toBe("pending_approval");
  expect(await card(await hold(READ))).toContain("desk ledger settle");
  await settleHistoryLoss(desk);
  expect(await status(READ)).toBe("allowed");
});

test("a block ends the repeat of a yes under a limit, also once it is lifted", async () => {
  const { status, rewrite } = await start(LIMITED);
  expect(await status(READ, { key: "k" })).toBe("allowed");
  rewrite({ policy: "policies: [{ match: crm.export, action: block }]" });
  expect(await status(READ)).toBe("blocked");
  rewrite({ policy: `policies: ${LIMITED}` });
  expect(await status(READ, { key: "k" })).toBe("pending_approval");
});

test("a near copy of a call that was denied in a pause waits too, until someone approves it", async () => {
  const mail = (body) => ({ ...READ, args: { to: "a@x.test", body } });
  const gate = await heldInPause("[]", mail("The secret plan"));
  const { id, click, resume, status, hold, pass } = gate;
  await click("lead", id, "deny");
  await resume();
  expect(await status(mail("Lunch at noon"))).toBe("allowed");
  expect(await status(mail("The secret plan."))).toBe("pending_approval");
  pass(1);
  await click("lead", await hold(mail("The secret plan.")));
  expect(await status(mail("The secret plan."))).toBe("approved");
  expect(await status(mail("The secret plan."))).toBe("allowed");
});

test("a near copy of a call that was undone in a pause waits, even if that call has moved to another rule", async () => {
  const mail = (body) => ({ ...READ, args: { to: "a@x.test", body } });
  const gate = await heldInPause("[]", mail("The secret plan"));
  const { id, click, resume, status, rewrite } = gate;
  await click("lead", id);
  await click("lead", id, "undo");
  await resume();
  const condition = "{ arg: body, match: The secret plan }";
  rewrite({
    policy: `policies: [{ match: crm.export, action: require_approval, conditions: [${condition}] }]`,
  });
  expect(await status(mail("The secret plan"))).toBe("pending_approval");
  expect(await status(mail("The secret plan."))).toBe("pending_approval");
  expect(await status(mail("Lunch at noon"))).toBe("allowed");
});

test("a denial of a call that a rule asks about leaves a smaller one to the rule that allows it", async () => {
  const { deny, status } = await start(
    "[{ match: crm.credit, action: always_run, conditions: [{ arg: amount, lt: 50 }] }]",
  );
  const credit = (amount) => ({
    connector: "crm",
    action: "credit",
    args: { customer: "cus_1", amount },
  });
  await deny(credit(900));
  expect(await status(credit(10))).toBe("allowed");
});

test("two requests that waited on one hold both run after the pause", async () => {
  const { id, resume, status } = await heldInPause();
  await resume();
  for (const key of ["one", "two"])
    expect(await status({ ...READ, execution_id: id }, { key })).toBe(
      "allowed",
    );
});

test("a block reaches every recent hold of its call, whichever the request names", async () => {
  const { hold, click, status, rewrite, card } = await start();
  const write = { ...READ, risk: "write", again: true };
  const first = await hold(write);
  await click("lead", first);
  expect(await status(write, { key: "k" })).toBe("approved");
  const second = await hold(write);
  rewrite({ policy: "policies: [{ match: crm.export, action: block }]" });
  expect(await status(write)).toBe("blocked");
  rewrite({ policy: "policy: { default_mode: risk }" });
  expect(await status(write, { key: "k" })).toBe("pending_approval");
  const third = await hold(write);
  rewrite({ policy: "policies: [{ match: crm.export, action: block }]" });
  expect(await status({ ...write, execution_id: second })).toBe("blocked");
  expect(await card(third)).toContain("Blocked");
});

test("using an approval lifts no denial that came after it", async () => {
  const on = (root) => ({ ...READ, workspace: { root } });
  const { id, hold, click, deny, pass, resume, status } = await heldInPause(
    "[]",
    on("/a"),
  );
  await hold(on("/b"));
  await click("lead", id);
  pass(1);
  await deny(on("/b"));
  await resume();
  expect(await status(on("/a"))).toBe("approved");
  expect(await status(on("/a"))).toBe("already_used");
});

test("an edit that replaces one which lost history took back replays to the same record", async () => {
  const { desk, clock, hold, click, pass } = await start(
    "[{ match: crm.export, action: require_approval, editable: [rows] }]",
  );
  const id = await hold({ ...READ, args: { rows: 9 }, accepts_edits: true });
  await click("lead", id, "approve", { args: { rows: 2 } });
  pass(1);
  const { now } = clock;
  const loss = { cause: "missing", server: "", lastKnown: now, through: now };
  await recordHistoryLoss(desk, loss);
  await click("lead", id, "approve", { args: { rows: 3 } });
  expect((await verify(desk.ledger, {})).differences).toEqual([]);
});
