import type { Call } from "../../calls/call.ts";
import type { Field } from "../../input/yaml-field.ts";
import { parseYaml } from "../../input/yaml-file.ts";
import { messageOf } from "../../refusal.ts";
import type { Verdict } from "../verdict.ts";
import { readTrialCall } from "./trial-call.ts";

const MAX_TIMES = 10_000;

export interface PolicyTest {
  name?: string;
  line: number;
  call: Call;
  /** How many times the call is made in a row, to test a limit. `expect` is the verdict on the last. */
  times: number;
  expect: Verdict["verdict"];
}

function readCall(field: Field): Call {
  const data = field.json();
  try {
    return readTrialCall(data);
  } catch (error) {
    throw field.refusal(messageOf(error));
  }
}

function readTest(item: Field): PolicyTest {
  const keys = item.keys(["name", "call", "times", "expect"]);
  const { name, call, times, expect } = keys;
  if (!call || !expect) {
    throw item.refusal(
      "a test needs both call and expect. Write it as { call: { connector: gmail, action: send_email }, expect: ask }.",
    );
  }
  if (times && times.count() > MAX_TIMES) {
    throw times.wrong(`Use at most ${MAX_TIMES}.`);
  }
  return {
    name: name?.text(),
    line: item.line,
    call: readCall(call),
    times: times?.count() ?? 1,
    expect: expect.choice(["allow", "ask", "block"]),
  };
}

/** A list of tests, at the top or under `tests`. */
export function parseTests(text: string, file: string): PolicyTest[] {
  const top = parseYaml(text, file);
  const list = top.isMap ? top.keys(["tests"]).tests : top;
  const tests = list?.list().map(readTest) ?? [];
  if (tests.length > 0) return tests;
  throw top.refusal("there are no tests. Add one with call and expect.");
}
