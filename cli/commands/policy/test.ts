import { existsSync } from "node:fs";
import { toolOf } from "../../../src/calls/call.ts";
import { verdictOfTest } from "../../../src/gate/verdict/simulation.ts";
import { readTextFile } from "../../../src/input/text-file.ts";
import { parseTests } from "../../../src/policy/file/test-file.ts";
import { sentenceOf } from "../../../src/policy/verdict.ts";
import { Refusal } from "../../../src/refusal.ts";
import { type Output, print } from "../../terminal/print.ts";
import { openPolicy } from "./open-policy.ts";

/** `given` may name either the policy or its test file. */
export function testFile(given: string, options: Output): void {
  const policyFile = given.replace(/\.test(?=\.ya?ml$)/i, "");
  const policy = openPolicy(policyFile);
  const stem = policyFile.replace(/\.ya?ml$/i, "");
  const file = [`${stem}.test.yaml`, `${stem}.test.yml`].find(existsSync);
  if (!file) {
    throw new Refusal(
      "invalid",
      `There is no ${stem}.test.yaml. Write one with lines such as: - { call: { connector: gmail, action: send_email }, expect: ask }`,
    );
  }

  const tests = parseTests(readTextFile(file), file);
  const failures = tests.flatMap((test) => {
    const { name, line, call, expect } = test;
    const { verdict, reason } = verdictOfTest(policy, test);
    if (verdict === expect) return [];
    const why = sentenceOf(reason);
    return { name: name ?? toolOf(call), line, expect, verdict, reason: why };
  });
  const passed = tests.length - failures.length;
  print(options, { file, passed, failed: failures.length, failures }, () => [
    failures.map(({ name, line, expect, verdict, reason }) => [
      `${file}:${line}: ${name}: expected ${expect}, got ${verdict}`,
      `  ${reason}`,
    ]),
    `${file}: ${passed} passed, ${failures.length} failed.`,
  ]);
  if (failures.length > 0) process.exitCode = 1;
}
