import { expect, test } from "vitest";
import { callJob, callRequest } from "../../src/calls/request.ts";
import { readFields } from "../../src/input/fields.ts";
import { deskOf } from "../../src/operations/desk/read.ts";
import { viewHold } from "../../src/operations/holds/read.ts";
import { pause, resume } from "../../src/operations/oversight/pause.ts";
import { revokeTokens } from "../../src/operations/oversight/tokens.ts";
import { tick } from "../../src/operations/schedule/tick.ts";
import { HOUR, MINUTE } from "../../src/time/duration.ts";
import { inSlack, MAIL, POLICY, TEAM, useDesks } from "../support/desk.ts";

const freshDesk = useDesks();
const rule = (keys) =>
  `${POLICY}policies: [{ match: gmail.*, action: require_approval, ${keys} }]`;
const TWO = rule("approvers: [finance], quorum: 2");
const READ = { ...MAIL, risk: "read" };
const lead = inSlack("lead");

async function held(policy = POLICY) {
  const made = await freshDesk({ policy });
  return { ...made, id: (await made.ask()).execution_id };
}

test("a click by anyone else is refused, recorded, and changes nothing", async () => {
  const { ask, click, agent, events, id } = await held();
  for (const who of ["cfo", "nobody", agent, { ...lead, outsider: true }]) {
    await expect(click(who, id)).rejects.toMatchObject({ code: "forbidden" });
  }
  expect((await ask()).status).toBe("pending_approval");
  expect(
    (await events("attempt.refused")).map(
      ({ by }) => by.person ?? by.agent ?? by.chatId,
    ),
  ).toEqual(["cfo", "U0NOBODY", "support", "U0LEAD"]);
});

test("the requester may decide, if a token or a relay vouches for them", async () => {
  const { ask, click, tokenOf } = await freshDesk();
  const mayApprove = async (holder, requester, who) => {
    const as = await tokenOf({ kind: "agent", ...holder });
    const { execution_id } = await ask({ ...MAIL, requester }, { as });
    return click(who, execution_id).then(
      () => true,
      () => false,
    );
  };
  expect(await mayApprove({ name: "a", for: "dev" }, undefined, "dev")).toBe(
    true,
  );
  expect(await mayApprove({ name: "b", relay: true }, "Dev", "dev")).toBe(true);
  expect(await mayApprove({ name: "c", relay: true }, "U0DEV", "dev")).toBe(
    true,
  );
  expect(await mayApprove({ name: "d", for: "dev" }, "U0DEV", "dev")).toBe(
    true,
  );
  expect(await mayApprove({ name: "e", relay: true }, "finance", "cfo")).toBe(
    false,
  );
});

test.each([
  [{}, "cannot name one"],
  [{ for: "cfo" }, "is for cfo only"],
])(
  "a requester that the token %j cannot vouch for is refused",
  async (holder, cause) => {
    const { ask, tokenOf } = await freshDesk();
    const as = await tokenOf({ kind: "agent", name: "a", ...holder });
    await expect(
      ask({ ...MAIL, requester: "dev" }, { as }),
    ).rejects.toMatchObject({
      code: "invalid",
      message: expect.stringMatching(`${cause}.*--agent a --relay`),
    });
  },
);

test("a blank requester is refused in a request and in a job", () => {
  const call = { ...MAIL, requester: " " };
  const job = { ...call, agent: "a", execution_id: "1" };
  expect(() => readFields(callRequest, call, "It")).toThrow(
    "requester is blank",
  );
  expect(() => readFields(callJob, job, "It")).toThrow("requester is blank");
});

test("named approvers stand in place of the managers", async () => {
  const { click, id } = await held(rule("approvers: [cfo]"));
  await expect(click("lead", id)).rejects.toThrow("Ask cfo");
});

test("with self_approve off, the requester may deny but not approve", async () => {
  const { ask, click, tokenOf } = await freshDesk({
    policy: rule("approvers: [finance], self_approve: false"),
  });
  const as = await tokenOf({ kind: "agent", name: "mine", for: "lead" });
  const { execution_id: id } = await ask(MAIL, { as });
  await expect(click("lead", id)).rejects.toThrow("someone else's approval");
  expect((await click("lead", id, "deny")).hold.state.status).toBe("denied");
});

test("one person is one vote on every surface, and one deny ends it", async () => {
  const { ask, click, id } = await held(TWO);
  const discord = { surface: "discord", chatId: "1400000000000000001" };
  for (const actor of [lead, lead, discord, { surface: "web", via: discord }]) {
    expect((await click(actor, id)).hold.votes).toHaveLength(1);
  }
  expect((await ask()).status).toBe("pending_approval");
  await click("cfo", id, "deny");
  expect(await ask()).toMatchObject({ status: "denied", decided_by: "cfo" });
});

test.each([
  [
    "the person leaves",
    {
      team: TEAM.replace("  cfo: { slack: U0CFO }\n", "").replace(
        ", cfo]",
        ", dev]",
      ),
    },
  ],
  ["they leave the group", { team: TEAM.replace(", cfo]", ", dev]") }],
  ["their chat account changes", { team: TEAM.replace("U0CFO", "U0NEW") }],
  [
    "the quorum grows",
    { policy: rule("approvers: [finance, dev], quorum: 3") },
  ],
])(
  "an uncollected approval is pending again when %s",
  async (_name, change) => {
    const { ask, click, rewrite, id } = await held(TWO);
    await click("lead", id);
    await click("cfo", id);
    rewrite(change);
    expect(await ask()).toMatchObject({
      status: "pending_approval",
      execution_id: id,
    });
  },
);

test("revoking a token takes back the votes made with it", async () => {
  const { desk, ask, click, tokenOf, id } = await held();
  const token = await tokenOf({ kind: "person", name: "lead" });
  await click({ surface: "web", via: token }, id);
  await revokeTokens(desk, token.secret);
  expect((await ask()).status).toBe("pending_approval");
  expect((await viewHold(desk, id)).hold.state.status).toBe("pending");
  await expect(click(token, id)).rejects.toThrow("revoked");
});

test("a smaller quorum approves nothing until someone clicks", async () => {
  const { ask, click, rewrite, id } = await held(TWO);
  await click("lead", id);
  rewrite({ policy: rule("approvers: [finance]") });
  expect((await ask()).status).toBe("pending_approval");
  await click("lead", id);
  expect((await ask()).status).toBe("approved");
});

test("after an escalation more people may decide, and they are told once", async () => {
  const { desk, click, pass, events, id } = await held(
    rule("escalate: { after: 30m, to: [oncall] }"),
  );
  await expect(click("oncall", id)).rejects.toThrow("may not decide");
  pass(30 * MINUTE);
  await Promise.all([tick(desk), tick(desk)]);
  expect(await events("notice.due")).toMatchObject([
    { person: "oncall", notice: { kind: "escalation", hold: id } },
  ]);
  expect((await click("oncall", id)).hold.state.status).toBe("approved");
});

test("an undo starts a new round, in which the old buttons cannot vote", async () => {
  const { ask, click, id } = await held(TWO);
  await click("lead", id, "approve", { round: 1 });
  await click("cfo", id, "deny", { round: 1 });
  await expect(click("dev", id, "undo")).rejects.toMatchObject({
    code: "forbidden",
  });
  expect((await click("cfo", id, "undo")).hold).toMatchObject({
    votes: [],
    round: 2,
  });
  await expect(click("lead", id, "approve", { round: 1 })).rejects.toThrow(
    "reopened",
  );
  await click("lead", id, "approve", { round: 2 });
  await click("cfo", id, "approve", { round: 2 });
  expect(await ask()).toMatchObject({
    status: "approved",
    decided_by: "lead, cfo",
  });
  await expect(click("lead", id, "undo")).rejects.toThrow("nothing to undo");
});

test("a denial cannot be undone once the call was asked again", async () => {
  const { ask, click, pass, id } = await held();
  await click("lead", id, "deny");
  pass(HOUR);
  await ask();
  await expect(click("lead", id, "undo")).rejects.toThrow("newer card");
});

test("a pause turns allows into asks, voids approvals, and stays on the desk", async () => {
  const { desk, ask, click, id } = await held();
  await click("lead", id);
  await expect(pause(desk, inSlack("cfo"), {})).rejects.toThrow(
    "Only a manager",
  );
  await pause(desk, lead, { connector: "Gmail" });
  expect((await ask({ ...READ, args: {} })).status).toBe("pending_approval");
  expect((await ask({ ...READ, connector: "drive" })).status).toBe("allowed");
  const row = (await deskOf(desk, "lead")).items.find((item) => item.pause);
  await expect(click("lead", row.id, "resolve")).rejects.toThrow(
    "until it ends",
  );

  await resume(desk, lead);
  expect((await ask()).status).toBe("pending_approval");
  expect((await ask({ ...READ, args: { n: 1 } })).status).toBe("allowed");
  expect(
    (await deskOf(desk, "lead")).items.filter((item) => item.pause),
  ).toEqual([]);
});

test("an approval given during a pause works, but its key is not honoured after the next", async () => {
  const { desk, ask, click, id } = await held();
  await pause(desk, lead, {});
  await click("lead", id);
  expect((await ask(MAIL, { key: "k" })).status).toBe("approved");
  await pause(desk, lead, { agent: "support" });
  await resume(desk, lead);
  expect((await ask(MAIL, { key: "k" })).status).toBe("already_used");
});

test("a blocking pause ends by the clock", async () => {
  const { desk, ask, pass } = await freshDesk();
  await pause(desk, lead, { block: true, for: "1h" });
  expect((await ask(READ)).status).toBe("blocked");
  pass(HOUR);
  expect((await ask(READ)).status).toBe("allowed");
  await tick(desk);
  expect((await deskOf(desk, "lead")).total).toBe(0);
});
