import { evaluate } from "../../src/policy/evaluate.ts";
import { parsePolicy } from "../../src/policy/file/load.ts";

/** The verdict of a policy, given as data, on `app.act` with some arguments. */
export function judgeBy(data) {
  const policy = parsePolicy(JSON.stringify(data), "policy.yaml");
  const call = { agent: "agent", connector: "app", action: "act" };
  return (args) => evaluate(policy, { ...call, args }).verdict;
}

function oneRule(action, default_mode, conditions) {
  const policies = [{ match: "app.act", action, conditions }];
  return judgeBy({ policy: { default_mode }, policies });
}

/** Allows on these conditions, and otherwise asks. */
export const allowIf = (...conditions) =>
  oneRule("always_run", "risk", conditions);

/** Blocks on these conditions, and otherwise allows. */
export const blockIf = (...conditions) =>
  oneRule("block", "allow_all", conditions);
