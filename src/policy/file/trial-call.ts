import type { Call } from "../../calls/call.ts";
import { callRequest, isFromHook } from "../../calls/request.ts";
import { optional, readFields, spelledName } from "../../input/fields.ts";

const trialCall = callRequest.extend({ agent: optional(spelledName) });

/** A call to try on a policy: a request's fields, and perhaps the agent that makes it. */
export function readTrialCall(data: unknown): Call {
  const { agent = "", ...call } = readFields(trialCall, data, "The call");
  return { agent, ...call, hook: isFromHook(call) };
}
