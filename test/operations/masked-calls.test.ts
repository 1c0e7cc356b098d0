import { expect, test } from "vitest";
import { callJob } from "../../src/calls/request.ts";
import { viewHold } from "../../src/operations/holds/read.ts";
import { reviewOpenHolds } from "../../src/operations/holds/review.ts";
import { takeJob } from "../../src/operations/holds/take-job.ts";
import { POLICY, TEAM, useDesks } from "../support/desk.ts";

const freshDesk = useDesks();
const policyOf = (...rules) => `${POLICY}policies: [${rules.join(", ")}]\n`;
const on = (pattern) =>
  `match: stripe.*, conditions: [{ arg: api_key, match: "${pattern}" }]`;
const live = (terms = "approvers: [cfo]") =>
  `{ ${on("sk_live_*")}, action: require_approval, ${terms} }`;
const blocking = (pattern) => `{ ${on(pattern)}, action: block }`;
const every = (terms) =>
  `{ match: stripe.*, action: require_approval, ${terms} }`;
const CALL = {
  connector: "stripe",
  action: "refund",
  args: { api_key: "sk_live_1", amount: 5 },
};

async function queued(policy, more = {}) {
  const made = await freshDesk({ policy });
  const job = { ...CALL, agent: "support", execution_id: "e1", ...more };
  const { id } = await takeJob(made.desk, callJob.parse(job));
  return {
    ...made,
    id,
    async edit(next) {
      made.rewrite({ policy: next });
      await reviewOpenHolds(made.desk);
      return (await viewHold(made.desk, id)).hold;
    },
    approve: (who) =>
      made.click(who, id).then(
        ({ hold }) => hold.state.status,
        ({ code }) => code,
      ),
  };
}

test.each([
  ["alone", policyOf(live())],
  ["above a rule for others", policyOf(live(), every("approvers: [lead]"))],
  ["below a block that did not fit", policyOf(blocking("sk_old_*"), live())],
  ["above a block", policyOf(live(), "{ match: stripe.*, action: block }")],
])(
  "a comment changes nothing for a rule on a secret, %s",
  async (_, policy) => {
    const { edit, approve } = await queued(policy);
    await edit(`${policy}# one\n`);
    await edit(`${policy}# two\n`);
    expect(await approve("lead")).toBe("forbidden");
    expect(await approve("cfo")).toBe("used");
  },
);

test("a hold stored with no answers of its conditions stays with its approver", async () => {
  const policy = policyOf(live(), every("approvers: [lead]"));
  const { redis, id, edit, approve } = await queued(policy);
  const hold = JSON.parse(await redis.hget("desk:view:holds", id));
  delete hold.ruling.maskedAnswers;
  await redis.hset("desk:view:holds", id, JSON.stringify(hold));
  await edit(`${policy}# one\n`);
  expect(await approve("lead")).toBe("forbidden");
  expect(await approve("cfo")).toBe("used");
});

test("no edit loosens the terms of a masked call", async () => {
  const strict = "approvers: [finance], quorum: 2, self_approve: false";
  const loose =
    "approvers: [finance, dev], escalate: { after: 1m, to: [oncall] }";
  const { edit } = await queued(policyOf(live(strict)));
  const { terms } = (await edit(policyOf(live(loose)))).ruling;
  expect(terms).toMatchObject({
    approvers: ["finance"],
    quorum: 2,
    selfApprove: false,
  });
  expect(terms.escalate).toBeUndefined();
});

test("an edit that narrows the approvers of a masked call applies", async () => {
  const { edit, approve } = await queued(
    policyOf(live("approvers: [finance]")),
  );
  await edit(policyOf(live()));
  expect(await approve("lead")).toBe("forbidden");
  expect(await approve("cfo")).toBe("used");
});

test.each([
  ["a new block might fit it", policyOf(blocking("sk_*"), live())],
  ["its rule now blocks", policyOf(blocking("sk_live_*"))],
  ["its rule names other people", policyOf(live("approvers: [dev]"))],
])("a masked call is blocked when %s", async (_, next) => {
  const { edit } = await queued(policyOf(live()));
  expect((await edit(next)).state.status).toBe("blocked");
});

test("a rule that reads no secret can hand a masked call to its own approvers", async () => {
  const { edit, approve } = await queued(POLICY);
  await edit(policyOf(every("approvers: [cfo]")));
  expect(await approve("lead")).toBe("forbidden");
  expect(await approve("cfo")).toBe("used");
});

test("a masked call over HTTP is judged on its real arguments when it is collected", async () => {
  const { ask, click, rewrite } = await freshDesk();
  await click("lead", (await ask(CALL)).execution_id);
  rewrite({ policy: policyOf(live()) });
  expect((await ask(CALL)).status).toBe("pending_approval");
});

test("a requester named by a chat id that the team gains later cannot approve their own call", async () => {
  const { rewrite, approve } = await queued(
    policyOf(every("approvers: [dev, cfo], self_approve: false")),
    { requester: "U0NEW" },
  );
  rewrite({ team: TEAM.replace("U0DEV", "U0NEW") });
  expect(await approve("new")).toBe("forbidden");
  expect(await approve("cfo")).toBe("used");
});

test("joining a group that the rule no longer names gives no say in a masked call", async () => {
  const { edit, rewrite, approve } = await queued(
    policyOf(live("approvers: [finance]")),
  );
  await edit(policyOf(live("approvers: [lead, cfo]")));
  rewrite({ team: TEAM.replace("[lead, cfo]", "[lead, cfo, dev]") });
  expect(await approve("dev")).toBe("forbidden");
  expect(await approve("cfo")).toBe("used");
});
