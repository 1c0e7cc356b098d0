import { expect, test } from "vitest";
import { allowIf, blockIf } from "./rules.ts";

const match = ["kubectl delete*", "docker compose down*"];
const block = blockIf({ arg: "command", match });

test.each([
  "kubectl -n prod delete pod x",
  "kubectl --context=eu --insecure-skip-tls-verify -n prod delete pod x",
  "sudo /usr/bin/kubectl -nprod delete pod x",
  "docker --context eu compose -f a.yml down",
])("a block sees through the options in %j", (command) => {
  expect(block({ command })).toBe("block");
});

test("an operand is not taken for the subcommand", () => {
  expect(block({ command: "kubectl -n prod get delete" })).toBe("allow");
});

test("an allow covers only what it spells out", () => {
  const allow = allowIf({ arg: "command", match: "kubectl get*" });
  expect(allow({ command: "kubectl -n get delete pod x" })).toBe("ask");
});
