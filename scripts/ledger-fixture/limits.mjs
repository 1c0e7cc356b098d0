import { callRequest } from "../../dist/src/calls/request.js";
import { requestCall } from "../../dist/src/operations/holds/request.js";
import { parsePolicy } from "../../dist/src/policy/file/load.js";

const POLICY = `policies:
  - match: crm.credit
    action: always_run
    limit:
      - { calls: 5, per: 1m }
      - { sum: amount, max: 100, per: 30d, by: [customer] }
`;

/** Leaves one tally that a later tick clears, and one that stays. */
export async function playLimits(desk, agent) {
  const policy = parsePolicy(POLICY, "policy.yaml");
  const limited = { ...desk, config: { ...desk.config, policy } };
  const args = { customer: "a", amount: 12.5 };
  const body = callRequest.parse({ connector: "crm", action: "credit", args });
  await requestCall(limited, agent, body);
}
