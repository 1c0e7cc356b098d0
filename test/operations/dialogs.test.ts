import { expect, test } from "vitest";
import { cardOf } from "../../src/cards/hold/card.ts";
import { cardDelayedUntil } from "../../src/holds/dialog.ts";
import { goAway } from "../../src/operations/access/away.ts";
import { readTeam } from "../../src/operations/access/in-force.ts";
import { cancelHold, reportOutcome } from "../../src/operations/holds/close.ts";
import { noteProxy, reportDialog } from "../../src/operations/holds/dialog.ts";
import { viewHold } from "../../src/operations/holds/read.ts";
import { addCall, auditRowOf } from "../../src/reports/audit-rows.ts";
import { MINUTE } from "../../src/time/duration.ts";
import { inSlack, MAIL, START, useDesks } from "../support/desk.ts";

const newDesk = useDesks();
const ALLOWS_MAIL = "policies: [{ match: gmail.*, action: always_run }]";
const asking = (terms) =>
  `policies: [{ match: gmail.*, action: require_approval, ${terms} }]`;

async function atTerminal(policy, holder = { for: "dev" }) {
  const it = await newDesk({ policy });
  const hook = await it.tokenOf({ kind: "agent", name: "coder", ...holder });
  const ask = (more) =>
    it.ask(
      { ...MAIL, at_terminal: true, again: true, ...more },
      { as: hook, key: `${Math.random()}` },
    );
  const step = (id, name) => reportDialog(it.desk, hook, id, name);
  return {
    ...it,
    hook,
    ask,
    step,
    hold: async (id) => (await viewHold(it.desk, id)).hold,
    card: async (id) =>
      JSON.stringify(cardOf(await viewHold(it.desk, id), it.clock.now)),
    async shown(more) {
      const id = (await ask(more)).execution_id;
      await step(id, "open");
      return id;
    },
  };
}

test("a yes at the terminal is its person's vote, and no request ever gets it as a yes", async () => {
  const it = await atTerminal();
  const id = await it.shown();
  const { hold } = await it.step(id, "yes");
  expect(hold.state.status).toBe("used");
  expect(hold.votes).toMatchObject([{ person: "dev", surface: "terminal" }]);
  expect(await it.card(id)).toContain("at the terminal");
  expect((await it.ask({ execution_id: id })).status).toBe("already_used");
  expect((await it.ask({ takes_over: true })).status).toBe("pending_approval");
  await expect(it.click("lead", id, "deny")).rejects.toThrow(
    /already approved by dev/,
  );
});

test.each([
  ["needs two", asking("approvers: [dev, lead], quorum: 2"), { for: "dev" }],
  ["is for others", asking("approvers: [cfo]"), { for: "dev" }],
  ["bars its requester", asking("self_approve: false"), { for: "dev" }],
  ["has no person", undefined, {}],
  ["comes from a relay", undefined, { relay: true }],
])(
  "a call that %s cannot be answered at the terminal",
  async (_, policy, holder) => {
    const it = await atTerminal(policy, holder);
    const id = await it.shown(holder.relay && { requester: "lead" });
    for (const name of ["yes", "no", "ran"])
      await expect(it.step(id, name)).rejects.toThrow(/cannot be answered/);
    const hold = await it.hold(id);
    expect(hold.state.status).toBe("pending");
    expect(cardDelayedUntil(hold, await readTeam(it.desk))).toBeUndefined();
  },
);

test("a call that a proxy will ask about again gets no dialog", async () => {
  const it = await atTerminal();
  await noteProxy(it.desk, it.hook, "Gmail");
  expect((await it.hold(await it.shown())).dialog).toBeUndefined();
});

test("a yes does not count once the rule has come to need others", async () => {
  const it = await atTerminal();
  const id = await it.shown();
  it.rewrite({ policy: asking("approvers: [cfo]") });
  await expect(it.step(id, "yes")).rejects.toThrow(/cannot be answered/);
});

test("a no on the card stops a command that has not started, and is overruled only on a card", async () => {
  const it = await atTerminal();
  const id = await it.shown();
  await it.click("lead", id, "deny");
  await expect(it.step(id, "yes")).rejects.toThrow(/denied by lead/);
  it.pass(20 * MINUTE);
  await expect(it.step(await it.shown(), "yes")).rejects.toThrow(
    /cannot be answered/,
  );
});

test("a no at the terminal is asked about again there, and holds for other requests", async () => {
  const it = await atTerminal();
  const id = await it.shown();
  await it.step(id, "no");
  expect(await it.ask({ at_terminal: false })).toMatchObject({
    status: "denied",
    decided_by: "dev",
  });
  const next = await it.shown();
  expect(next).not.toBe(id);
  expect((await it.step(next, "yes")).hold.state.status).toBe("used");
});

test("a call that ran before its denial is not on record as denied, and the no still holds", async () => {
  const it = await atTerminal();
  const id = await it.shown();
  await it.click("lead", id, "deny");
  await it.step(id, "ran");
  const hold = await reportOutcome(it.desk, it.hook, id, { ok: true });
  expect(hold.state.status).toBe("succeeded");
  expect(await it.card(id)).toMatch(/The denial by .*lead.*came too late/);
  const rows = (await it.events()).flatMap(
    (event) => (event.hold && auditRowOf(event)) || [],
  );
  for (const row of rows) addCall(row, hold, {});
  expect(rows.map(({ event }) => event)).toEqual([
    "held",
    "late_denial",
    "approved",
    "succeeded",
  ]);

  it.rewrite({ policy: ALLOWS_MAIL });
  it.pass(5 * 60 * MINUTE);
  expect((await it.ask()).status).toBe("pending_approval");
});

test.each([
  ["was cancelled", (it, id) => cancelHold(it.desk, it.hook, id)],
  ["had expired", (it) => it.pass(48 * 60 * MINUTE)],
])("a call that ran after its hold %s is on record as run", async (_, end) => {
  const it = await atTerminal();
  const id = await it.shown();
  await end(it, id);
  await expect(it.step(id, "yes")).rejects.toThrow();
  expect((await it.step(id, "ran")).hold.state.status).toBe("used");
});

test("the card waits 30 seconds, unless its person is away", async () => {
  const it = await atTerminal();
  const hold = await it.hold(await it.shown());
  const until = async () => cardDelayedUntil(hold, await readTeam(it.desk));
  expect(await until()).toBe(START + 30_000);
  await goAway(it.desk, inSlack("dev"), {});
  expect(await until()).toBeUndefined();
});

test("an agent's own prompt is held although the policy allows the call, and a no at the terminal changes no verdict", async () => {
  const it = await atTerminal(ALLOWS_MAIL);
  const id = await it.shown({ prompted: true });
  expect((await it.hold(id)).ruling.reason.rule).toBe("(agent's own prompt)");
  expect((await it.step(id, "no")).hold.state.status).toBe("cancelled");
  expect((await it.ask()).status).toBe("allowed");
});

test("saying that a call is prompted does not loosen its rule", async () => {
  const it = await atTerminal(asking("approvers: [cfo, lead], quorum: 2"));
  const { ruling } = await it.hold(await it.shown({ prompted: true }));
  expect(ruling.terms).toMatchObject({ approvers: ["cfo", "lead"], quorum: 2 });
});

test.each([
  [
    "an undo",
    async (it, id) => {
      await it.click("lead", id);
      await it.click("lead", id, "undo");
    },
  ],
  [
    "an edit",
    (it, id) => it.click("lead", id, "approve", { args: { to: "b" } }),
  ],
])("saying that a call ran does not clear %s", async (_, reject) => {
  const it = await atTerminal(asking("editable: [to]"));
  const id = await it.shown({ accepts_edits: true });
  await reject(it, id);
  await it.step(id, "ran");
  it.pass(5 * 60 * MINUTE);
  await expect(it.step(await it.shown(), "yes")).rejects.toThrow(
    /cannot be answered/,
  );
});

test("a no on the card of the same call in another workspace stops the terminal", async () => {
  const it = await atTerminal();
  const id = await it.shown({ workspace: { root: "/blog" } });
  await it.click(
    "lead",
    await it.shown({ workspace: { root: "/shop" } }),
    "deny",
  );
  await expect(it.step(id, "yes")).rejects.toThrow(/cannot be answered/);
});

test("an own prompt of an agent with no person is on the desk, and a yes at the terminal is no vote", async () => {
  const it = await atTerminal(ALLOWS_MAIL, {});
  const { hold } = await it.step(await it.shown({ prompted: true }), "ran");
  expect([hold.state.status, hold.votes]).toEqual(["allowed", []]);
});
