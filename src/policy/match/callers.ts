import type { Call } from "../../calls/call.ts";
import { isRedacted } from "../../calls/redacted.ts";
import { isFromCodingAgent } from "../coding-agents.ts";
import { type Answer, NO, UNREADABLE, YES } from "./answer.ts";
import type { Words } from "./condition.ts";
import type { Patterns } from "./patterns/pattern.ts";

/** A rule's `agents`, `accounts` or `agent_kinds`: like a condition, but on who calls and not on the arguments. */
export interface Callers extends Words {
  field: "agent" | "account" | "agent_kind";
  patterns: string[];
  names: Patterns;
  /** The sentence for a call by another. */
  opposite: string;
}

function nameIn(call: Call, field: Callers["field"]): string | undefined {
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

export function sayCallers(callers: Callers, call: Call): string {
  const answer = testCallers(callers, call);
  if (answer === YES) return callers.sentence;
  return answer === NO ? callers.opposite : callers.doubt;
}
