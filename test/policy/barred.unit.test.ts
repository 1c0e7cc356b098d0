import { expect, test } from "vitest";
import { barOf } from "../../src/gate/verdict/barred.ts";
import { parsePolicy } from "../../src/policy/file/load.ts";

const BLOCK_ALL = '{ match: "*", action: block }';
const run = (match) => `{ match: "${match}", action: always_run }`;
const isBarred = (text) =>
  barOf(
    { agent: "intern", connector: "Billing" },
    parsePolicy(text, "policy.yaml"),
    undefined,
  ) !== undefined;

test.each([
  "agents: { intern: { connectors: none } }",
  "connectors: [{ slug: billing, enabled: false }]",
  `connectors: [{ slug: billing, policies: [${BLOCK_ALL}] }]`,
  'policies: [{ match: "billing.*", action: block, agents: [intern] }]',
  `policies: [${run("crm.*")}, ${BLOCK_ALL}]`,
])("an agent is barred from a connector by %s", (text) => {
  expect(isBarred(text)).toBe(true);
});

test.each([
  "agents: { other: { connectors: none } }",
  'policies: [{ match: "billing.*", action: block, agents: [other] }]',
  'policies: [{ match: "billing.delete_*", action: block }]',
  `policies: [${run("billing.balance")}, ${BLOCK_ALL}]`,
  `policies: [${run("*.get_*")}, ${BLOCK_ALL}]`,
  `policies: [${run("/^billing.(a|b)$/")}, ${BLOCK_ALL}]`,
])("an agent that could make some call is not barred: %s", (text) => {
  expect(isBarred(text)).toBe(false);
});
