import { type Call, toolOf } from "../../../src/calls/call.ts";
import { explain, type Step } from "../../../src/gate/verdict/explain.ts";
import { ruleOf } from "../../../src/holds/answer.ts";
import {
  MAX_CALL_BYTES,
  parseStrictJson,
} from "../../../src/input/strict-json.ts";
import { readTrialCall } from "../../../src/policy/file/trial-call.ts";
import { nameOfLimit } from "../../../src/policy/limit.ts";
import type { Policy } from "../../../src/policy/policy.ts";
import { sentenceOf, shortList } from "../../../src/policy/verdict.ts";
import { messageOf, Refusal } from "../../../src/refusal.ts";
import { streamLines } from "../../../src/text/stream-lines.ts";
import {
  columns,
  type Lines,
  type Output,
  print,
  textOf,
  warn,
  write,
} from "../../terminal/print.ts";
import { openPolicy } from "./open-policy.ts";

/** With more rules for other tools than this, they are counted and not listed. */
const MAX_OTHERS = 12;

function conditionLine({ label, answer, found }: Step["conditions"][number]) {
  if (!found?.length) return `${answer}: ${label}`;
  const words = [...new Set(found.map(({ word }) => word))].join(", ");
  return `${answer === "unsure" ? "in part" : answer}: ${label} (found: ${words})`;
}

/** Each effect that the rules found, once. */
function effectsIn(steps: Step[]) {
  const found = steps
    .flatMap(({ conditions }) => conditions)
    .flatMap(({ key, found = [] }) => (key === "effect" ? found : []))
    .map(({ word, says }) => [word + says, { effect: word, says }] as const);
  return found.length > 0 ? [...new Map(found).values()] : undefined;
}

function rowsOfStep({ rule, outcome, conditions }: Step): string[][] {
  const result = outcome === "other tools" ? "is for other tools" : outcome;
  const tools = shortList(rule.match).join(", ");
  const limits = outcome === "applies" ? rule.limits : [];
  return [
    [`  line ${rule.line}`, rule.verdict, `${tools}: ${result}`],
    ...conditions.map((one) => ["", "", `  ${conditionLine(one)}`]),
    ...limits.map((one) => ["", "", `  limit: ${nameOfLimit(one)}`]),
  ];
}

function stepLines(steps: Step[]): Lines {
  const relevant = steps.filter(({ outcome }) => outcome !== "other tools");
  const others = steps.length - relevant.length;
  if (others <= MAX_OTHERS) return columns(steps.flatMap(rowsOfStep));
  const rows = relevant.flatMap(rowsOfStep);
  return [columns(rows), `  ${others} rules are for other tools`];
}

function show(policy: Policy, call: Call, options: Output) {
  const { verdict, steps } = explain(policy, call);
  const row = {
    verdict: verdict.verdict,
    reason: sentenceOf(verdict.reason),
    rule: ruleOf(verdict.reason),
    risk: verdict.risk,
    limits: verdict.limited?.limits.map(nameOfLimit),
    effects: effectsIn(steps),
  };
  const text = textOf(options, row, () => [
    toolOf(call),
    stepLines(steps),
    `${row.verdict}  ${row.reason}`,
    row.limits &&
      row.verdict === "allow" &&
      "That is with nothing spent of its limits. `desk limits` shows what is.",
    "",
  ]);
  return write(text);
}

function parseCall(text: string): Call {
  if (Buffer.byteLength(text) > MAX_CALL_BYTES) {
    throw new Refusal("too_large", "The call is over the limit of 1 MiB.");
  }
  return readTrialCall(parseStrictJson(text.trim()));
}

export async function checkCalls(
  file: string,
  options: Output & { call?: string },
) {
  const policy = openPolicy(file);
  if (options.call !== undefined) {
    return show(policy, parseCall(options.call), options);
  }
  if (process.stdin.isTTY) {
    return print(options, { ok: true }, () => [
      `${file} loads. To try a call, add --call '{"connector":"gmail","action":"send_email"}'.`,
    ]);
  }
  let line = 0;
  for await (const text of streamLines(process.stdin)) {
    line++;
    if (text.trim() === "") continue;
    try {
      await show(policy, parseCall(text), options);
    } catch (error) {
      // The other calls still get their verdicts, each on the line that belongs to it.
      const message = `Line ${line} of the input: ${messageOf(error)}`;
      warn(message);
      print(options, { error: message }, () => []);
      process.exitCode = 2;
    }
  }
}
