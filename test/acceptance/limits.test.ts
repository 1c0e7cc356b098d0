import { afterAll, beforeAll, expect, test } from "vitest";
import { parsePolicy } from "../../src/policy/file/load.ts";
import { POLICY, TEAM } from "../support/desk.ts";
import { startService } from "../support/service.mjs";

const policy = `${POLICY}policies:
  - match: stripe.refund
    action: always_run
    limit: { sum: amount, max: 10000, per: 24h, by: [customer] }
`;
let service: Awaited<ReturnType<typeof startService>>;
let agent: ReturnType<typeof service.api>;
let lead: typeof agent;

const printedBy = async (...args) => (await service.desk(args)).stdout;

beforeAll(async () => {
  service = await startService({ team: TEAM, policy });
  [agent, lead] = await Promise.all([service.agent(), service.person("lead")]);
  for (const name of ["support", "support", "sales"]) {
    const caller = name === "support" ? agent : await service.agent(name);
    const args = { amount: 4300, customer: "cus_1" };
    await caller.post("/v1/calls", {
      connector: "stripe",
      action: "refund",
      args,
    });
  }
});
afterAll(() => service.close());

test("managers see what is spent, and agents do not", async () => {
  expect((await agent.get("/v1/limits")).status).toBe(403);
  expect(await printedBy("limits")).toBe(
    "stripe.refund: 10000 in amount per 24h for each customer (policy.yaml:5)\n  8600 of 10000  cus_1  eases in 24h\n",
  );
});

test("a replay of one agent's calls counts what the others spent", async () => {
  expect(
    await printedBy("policy", "replay", "policy.yaml", "--agent", "sales"),
  ).toBe("Recorded calls: 1. 1 unchanged.\n");
});

test("what suggest prints can be pasted into the policy whole", async () => {
  for (let n = 0; n < 10; n++) {
    const call = { connector: "notes", action: "add", args: { n } };
    const { body } = await agent.post("/v1/calls", call);
    await lead.post(`/v1/items/${body.execution_id}/actions`, {
      action: "approve",
    });
  }
  const printed = await printedBy("policy", "suggest");
  expect(printed).toContain(
    "notes.add was always approved: 10 approvals, no denial (lead;",
  );
  const { rules } = parsePolicy(policy + printed, "policy.yaml");
  expect(rules.all.map(({ match }) => match)).toEqual([
    ["stripe.refund"],
    ["notes.add"],
  ]);
});
