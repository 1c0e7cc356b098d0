import type { Redirection } from "unbash";
import { reads, remember, writes } from "../files.ts";
import type { Step } from "../step.ts";
import { ANYTHING, joined, type Value } from "../value.ts";
import type { Expander } from "./expand.ts";

export interface Redirects {
  input?: Value;
  from: Value[];
  to: { file: Value; appends: boolean; isOutput: boolean }[];
}

export function redirectsOf(
  nodes: readonly Redirection[],
  expander: Expander,
): Redirects {
  const found: Redirects = { from: [], to: [] };
  for (const node of nodes) {
    if (node.type === "HereDoc") {
      found.input = expander.whole(node.body);
      continue;
    }
    if (!node.target) continue;
    if (node.type === "HereString") {
      found.input = expander.whole(node.target);
      continue;
    }
    const { operator, descriptor, target } = node;
    const [part, ...others] = target.parts ?? [];
    if (part?.type === "ProcessSubstitution" && others.length === 0) {
      const output = expander.piped(part);
      if (operator === "<") found.input = output;
      continue;
    }
    for (const file of expander.words(target)) {
      if (operator.endsWith("&") && /^(?:\d+-?|-)$/.test(file.text)) continue;
      if (operator[0] === "<" && file.text !== "/dev/null") {
        found.from.push(file);
        found.input = ANYTHING;
      }
      if (!operator.includes(">")) continue;
      const isOutput =
        descriptor?.type !== "FileDescriptor" || descriptor.value === 1;
      found.to.push({ file, appends: operator.endsWith(">>"), isOutput });
    }
  }
  return found;
}

export function judgeRedirects(
  step: Step,
  { from, to }: Redirects,
  output: Value,
): void {
  for (const file of from) reads(step, file);
  for (const { file, appends, isOutput } of to) {
    writes(step, file);
    const before = appends && step.line.written.get(step.pathOf(file.text));
    const content = before ? joined([before, output], "") : output;
    step.line.spend(content.text.length);
    if (isOutput) remember(step, file, content);
  }
}
