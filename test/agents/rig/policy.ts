import { readFileSync } from "node:fs";
import { shippedPolicy } from "../../../src/input/shipped.ts";

/** The starter, with a rule on top that holds a command which is harmless to run. */
export const POLICY = readFileSync(
  shippedPolicy("claude-code.yaml"),
  "utf8",
).replace(
  /^policies:\n/m,
  `$&  - match: "*"
    action: require_approval
    conditions: [{ arg: command, match: "touch ask-*", as: text }]
    editable: [command]
`,
);
