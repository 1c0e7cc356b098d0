// What a card says of its call's past, and to whom.
import { expect, test } from "vitest";
import { cancelHold } from "../../src/operations/holds/close.ts";
import { takeJob } from "../../src/operations/holds/request.ts";
import { TEAM } from "../support/desk.ts";
import { useGates } from "./rig.ts";

const start = useGates();
const refund = (amount, customer = "cus_1") => ({
  connector: "stripe",
  action: "refund",
  args: { amount, customer },
});

async function withJobs() {
  const gate = await start();
  const job = async (execution_id, call = refund(500)) =>
    (await takeJob(gate.desk, { ...call, agent: "support", execution_id })).id;
  return { ...gate, job };
}

test("a job warns of the same call that ran under another execution id, or over HTTP", async () => {
  const { job, click, card, hold, status, pause, resume } = await withJobs();
  await click("lead", await job("run-1"));
  await pause({ block: true });
  await job("run-blocked");
  await resume();
  expect(await card(await job("run-2"))).toContain("was last released");
  expect(await card(await hold(refund(500)))).toContain("was last released");
  expect(await card(await job("run-3", refund(501)))).not.toContain("⚠");

  await click("lead", await hold(refund(7)));
  expect(await status(refund(7))).toBe("approved");
  expect(await card(await job("run-4", refund(7)))).toContain("last released");
});

test("a job warns of the same call that still waits, and of its run after that", async () => {
  const { job, card, click } = await withJobs();
  const first = await job("run-1");
  const second = await job("run-2");
  expect(await card(second)).toContain(`already waiting as ${first}`);
  await click("lead", first);
  await click("lead", second, "deny");
  expect(await card(await job("run-3"))).toContain("was last released");
});

test("a call that shares no subject with a denied one carries no warning", async () => {
  const { deny, card, hold } = await start();
  await deny(refund(84000));
  expect(await card(await hold(refund(84000, "cus_2")))).not.toContain("⚠");
  expect(await card(await hold(refund(9000)))).toContain("84000 → 9000");
});

const CHANNELS = `${TEAM}channels:\n  default: { slack: C0ALL }\n  private: { slack: C0FEW }\n`;
const large = (terms) =>
  `[{ match: stripe.refund, action: require_approval, conditions: [{ arg: amount, gt: 50000 }], ${terms} }]`;

async function cardAfterDenial(terms, team) {
  const { click, card, hold } = await start(large(terms), { team });
  const id = await hold(refund(84000));
  await click("cfo", id, "deny", { reason: "Under investigation" });
  return card(await hold(refund(9000)));
}

test("a denial in another channel is mentioned, but not quoted", async () => {
  const terms = "approvers: [finance], channel: private";
  const card = await cardAfterDenial(terms, CHANNELS);
  expect(card).toContain("A similar call was denied earlier");
  expect(card).not.toMatch(/cfo|investigation|84000/);
});

test("a denial is quoted to those who could read its card", async () => {
  for (const team of [CHANNELS, TEAM]) {
    expect(await cardAfterDenial("approvers: [finance]", team)).toContain(
      "Under investigation",
    );
  }
});

test("with no channel, a denial is not quoted to other approvers", async () => {
  const rules = `[${large("approvers: [cfo]").slice(1, -1)}, { match: stripe.refund, action: require_approval, approvers: [dev] }]`;
  const { click, card, hold } = await start(rules);
  await click("cfo", await hold(refund(84000)), "deny", { reason: "Fraud" });
  expect(await card(await hold(refund(9000)))).not.toContain("Fraud");
});

async function withEdit() {
  const gate = await start(
    "[{ match: stripe.refund, action: require_approval, editable: [amount] }]",
  );
  const asked = { ...refund(84000), accepts_edits: true };
  const id = await gate.hold(asked);
  const cut = () =>
    gate.click("lead", id, "approve", { args: { amount: 9000 } });
  return { ...gate, asked, id, cut };
}

test("a call warns that another was edited into it, and that a similar one was edited", async () => {
  const { cut, id, asked, status, hold, card, desk, agent } = await withEdit();
  await cut();
  const twin = await hold(refund(9000));
  expect(await card(twin)).toContain(`already waiting as ${id}`);
  await cancelHold(desk, agent, twin);
  expect(await status(asked)).toBe("approved");
  expect(await card(await hold(refund(9000)))).toContain("was last released");
  expect(await card(await hold(refund(75000)))).toContain(
    "A similar call was approved earlier only with changes by lead",
  );
});

test("an edit into a call that was denied is refused", async () => {
  const { deny, cut } = await withEdit();
  await deny(refund(9000));
  await expect(cut()).rejects.toThrow("was denied");
});

test("an edit into a denied call is refused when both hold a secret", async () => {
  const { deny, hold, click } = await withEdit();
  const withKey = (amount) => ({
    ...refund(amount),
    args: { amount, password: "correct-horse" },
    accepts_edits: true,
  });
  await deny(withKey(9000));
  const edit = { args: { amount: 9000 } };
  await expect(
    click("lead", await hold(withKey(84000)), "approve", edit),
  ).rejects.toThrow("was denied");
});

test("an edit that was replaced leaves no warning that its call ran", async () => {
  const { cut, click, id, asked, status, hold, card } = await withEdit();
  await cut();
  await click("lead", id, "undo");
  await click("lead", id, "approve", { args: { amount: 5000 } });
  expect(await status(asked)).toBe("approved");
  expect(await card(await hold(refund(9000)))).not.toContain("last released");
});
