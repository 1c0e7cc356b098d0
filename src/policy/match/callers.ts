import type { Call } from "../../calls/call.ts";
import { isRedacted } from "../../calls/redacted.ts";
import { BUILT_IN, CODING_AGENTS } from "../../effects/tools/data.ts";
import { oneOf } from "../../input/spelling.ts";
import { shortList } from "../verdict.ts";
import { type Answer, NO, UNREADABLE, YES } from "./answer.ts";
import type { Patterns } from "./pattern.ts";

/** A rule's `agents`, `accounts`, `agent_kinds` or `sandboxed`: like a condition, but on who calls and not on the arguments. */
export interface Callers {
  field: "agent" | "account" | "agent_kind" | "sandboxed";
  patterns: string[];
  names: Patterns;
  /** As in a rule's name: `the agent is support`. */
  label: string;
}

/**
 * A hook may use a token of any name, as in the Agent SDK, so it is also recognised by the form of
 * its calls. Imitating that form gains a caller no more than claiming `risk: read` does.
 */
function isFromCodingAgent({ agent, connector, workspace, hook }: Call) {
  if (CODING_AGENTS.has(agent.toLowerCase())) return true;
  if (BUILT_IN.has(connector.toLowerCase())) return true;
  // Only a call that a person tries on a policy has no agent.
  return workspace !== undefined && (hook === true || agent === "");
}

function nameIn(call: Call, field: Callers["field"]): string | undefined {
  if (field === "sandboxed") return `${call.workspace?.sandboxed === true}`;
  if (field !== "agent_kind") return call[field]?.trim();
  return isFromCodingAgent(call) ? "coding" : "other";
}

/** A call that names no account acts as the tool's default one, which could be any. */
export function testCallers(callers: Callers, call: Call): Answer {
  const { field, names, patterns } = callers;
  if (patterns.includes("*")) return YES;
  const name = nameIn(call, field);
  if (name && names.fits(name)) return YES;
  const isUnknown = field === "account" && (!name || isRedacted(name, []));
  return isUnknown ? UNREADABLE : NO;
}

/** A sentence for a call that got this answer. */
export function describeCallers(
  { field, patterns }: Pick<Callers, "field" | "patterns">,
  answer: Answer = YES,
): string {
  if (field === "sandboxed") {
    const isSandboxed = patterns.includes("true") === (answer === YES);
    return `it is ${isSandboxed ? "" : "not "}in the sandbox`;
  }
  const subject = field === "agent_kind" ? "the kind of agent" : `the ${field}`;
  const list = oneOf(shortList(patterns));
  if (answer === YES) return `${subject} is ${list}`;
  if (answer === NO) return `${subject} is not ${list}`;
  return `the call does not show its ${field}, which could be ${list}`;
}
