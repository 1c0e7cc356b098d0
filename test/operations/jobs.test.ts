import { expect, test } from "vitest";
import { callJob } from "../../src/calls/request.ts";
import { readCall, viewHold } from "../../src/operations/holds/read.ts";
import { refreshOpenHolds } from "../../src/operations/holds/refresh.ts";
import { takeJob } from "../../src/operations/holds/request.ts";
import { START, useDesks } from "../support/desk.ts";

const newDesk = useDesks();

const SMALL = `{ match: stripe.refund, action: always_run, conditions: [{ arg: amount, lt: 5000 }] }`;
const FINANCE = `{ match: stripe.refund, action: require_approval, approvers: [finance], editable: [amount] }`;
const policyOf = (...rules) =>
  `policy: { default_mode: risk }\npolicies: [${rules.join(", ")}]`;

async function deskWith(...rules) {
  const made = await newDesk({ policy: policyOf(...rules) });
  async function send(execution_id, args, more?) {
    const call = { agent: "support", connector: "stripe", action: "refund" };
    const job = callJob.parse({ ...call, execution_id, args, ...more });
    const { id } = await takeJob(made.desk, job);
    return (await readCall(made.desk, made.agent, id)).call;
  }
  return { ...made, send };
}

test("a job that accepts no allow gets the next asking rule's terms, past any block, also after an edit of the policy", async () => {
  const block = "{ match: stripe.refund, action: block }";
  const { send, desk, rewrite } = await deskWith(SMALL, block, FINANCE);
  const { id, ruling } = await send("a", { amount: 100 });
  expect(ruling.terms.approvers).toEqual(["finance"]);
  rewrite({ policy: policyOf(SMALL, FINANCE.replace("finance", "oncall")) });
  await refreshOpenHolds(desk);
  const { hold } = await viewHold(desk, id);
  expect(hold.ruling.terms.approvers).toEqual(["oncall"]);
});

test("with no asking rule below the allow, the job is held on the default terms", async () => {
  const { send } = await deskWith(SMALL, "{ match: stripe.*, action: block }");
  expect(await send("a", { amount: 100 })).toMatchObject({
    state: { status: "pending" },
    ruling: { reason: { rule: "queue" } },
  });
});

test.each([
  ["an asking rule's terms", [SMALL, FINANCE]],
  ["the default terms", [SMALL]],
])(
  "a no to a job that was held on %s stops its near copies, which the policy allows",
  async (_terms, rules) => {
    const { send, click, ask } = await deskWith(...rules);
    const { id } = await send("a", { charge: "ch_1", amount: 1000 });
    await click("lead", id, "deny");
    const allow = { accepts_allow: true };
    const copy = await send("b", { charge: "ch_1", amount: 999 }, allow);
    expect(copy).toMatchObject({ state: { status: "pending" } });
    const args = { charge: "ch_1", amount: 998 };
    const overHttp = await ask({ connector: "stripe", action: "refund", args });
    expect(overHttp.status).toBe("pending_approval");
    const other = await send("c", { charge: "ch_2", amount: 999 }, allow);
    expect(other).not.toHaveProperty("state");
  },
);

test("the policy answers a job only as it arrives, and not after its expiry", async () => {
  const { send } = await deskWith(SMALL, FINANCE);
  const allow = { accepts_allow: true };
  await send("held", { amount: 100 });
  expect((await send("held", { amount: 100 }, allow)).state.status).toBe(
    "pending",
  );
  const expires_at = new Date(START).toISOString();
  const late = await send("late", { amount: 1 }, { ...allow, expires_at });
  expect(late.state.status).toBe("expired");
});

test("an edit of a job that accepts no allow needs what the edited job would need", async () => {
  const two = FINANCE.replace("editable", "quorum: 2, editable");
  const { send, click } = await deskWith(SMALL, two);
  const edit = async (id, more) => {
    const hold = await send(
      id,
      { amount: 9000 },
      { accepts_edits: true, ...more },
    );
    return click("cfo", hold.id, "approve", { args: { amount: 100 } });
  };
  await expect(edit("a", {})).rejects.toThrow("needs a quorum of 2");
  const { hold } = await edit("b", { accepts_allow: true });
  expect(hold.state.status).toBe("used");
});

test("a job cannot be edited if a rule would judge the edit by a masked argument", async () => {
  const block = `{ match: stripe.refund, action: block, conditions: [{ arg: password, match: "live*" }, { arg: amount, gt: 9000 }] }`;
  const { send, click } = await deskWith(block, FINANCE);
  const args = { amount: 9000, password: "live-hunter2" };
  const { id } = await send("a", args, { accepts_edits: true });
  await expect(
    click("cfo", id, "approve", { args: { amount: 99_000 } }),
  ).rejects.toThrow("Nothing was approved");
  expect((await click("cfo", id)).hold.state.status).toBe("used");
});

test("a job inherits the doubt about a call that was open when history was lost, before any review", async () => {
  const made = await newDesk();
  const call = { connector: "stripe", action: "refund", args: { amount: 1 } };
  await made.ask(call);
  made.pass(1000);
  const rewind = {
    cause: "missing",
    server: "",
    lastKnown: 0,
    through: 0,
    number: 1,
    at: made.clock.now,
  };
  await made.desk.ledger.transact(async (tx) =>
    tx.emit({ type: "history.rewound", at: rewind.at, rewind }),
  );
  const job = callJob.parse({ ...call, agent: "support", execution_id: "1" });
  const { id } = await takeJob(made.desk, job);
  expect((await viewHold(made.desk, id)).hold.rewound).toBe(1);
});
