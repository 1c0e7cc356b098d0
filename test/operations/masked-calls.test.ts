import { expect, test } from "vitest";
import { callJob } from "../../src/calls/request.ts";
import { viewHold } from "../../src/operations/holds/read.ts";
import { refreshOpenHolds } from "../../src/operations/holds/refresh.ts";
import { takeJob } from "../../src/operations/holds/request.ts";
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
      await refreshOpenHolds(made.desk);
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

test("a rule for another tool changes nothing for a masked call", async () => {
  const { edit, approve } = await queued(policyOf(live()));
  await edit(policyOf("{ match: gmail.*, action: block }", live()));
  expect(await approve("lead")).toBe("forbidden");
  expect(await approve("cfo")).toBe("used");
});

test("a hold that an earlier release stored with its conditions' answers opens, and an edit blocks it", async () => {
  const policy = policyOf(live(), every("approvers: [lead]"));
  const { redis, id, edit, approve } = await queued(policy);
  const hold = JSON.parse(await redis.hget("desk:view:holds", id));
  delete hold.ruling.route;
  hold.ruling.maskedAnswers = { "0123456789abcdef": 1 };
  await redis.hset("desk:view:holds", id, JSON.stringify(hold));
  expect(await approve("lead")).toBe("forbidden");
  expect((await edit(`${policy}# one\n`)).state.status).toBe("blocked");
});

test.each([
  ["a new block might fit it", policyOf(blocking("sk_*"), live())],
  ["its rule now blocks", policyOf(blocking("sk_live_*"))],
  ["its rule names other people", policyOf(live("approvers: [dev]"))],
  ["its rule names more people", policyOf(live("approvers: [finance]"))],
  [
    "its rule needs a quorum",
    policyOf(live("approvers: [finance], quorum: 2")),
  ],
  [
    "its rule now allows",
    policyOf(`{ ${on("sk_live_*")}, action: always_run }`),
  ],
  ["its rule has another pattern", policyOf(live().replace("live", "test"))],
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

test("a new block on a masked argument holds when the agent comes back over HTTP", async () => {
  const { desk, ask, click, rewrite } = await freshDesk();
  await click("lead", (await ask(CALL)).execution_id);
  rewrite({ policy: policyOf(blocking("sk_live_*")) });
  await refreshOpenHolds(desk);
  expect((await ask(CALL)).status).toBe("blocked");
});
