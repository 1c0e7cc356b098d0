// The schemas of what an agent sends: a call over HTTP, a job on the queue, and an outcome.

import { z } from "zod";
import { isoTime, optional, spelledName, word } from "../input/fields.ts";
import { isObject, type Json } from "../input/json.ts";
import { oneTypoFrom } from "../input/spelling.ts";
import { type Args, RISKS } from "./call.ts";
import { readSeverity, SEVERITIES } from "./severity.ts";
import { workspace } from "./workspace.ts";

const label = z.string().max(500);
const prose = z.string().max(20_000);
const name = label
  .min(1)
  .refine((text) => text === text.trim(), "must not begin or end with a space");

// `z.record` would copy the object and drop a key named __proto__, which the scope must cover.
export const argsObject = z
  .custom<Args>(isObject, "must be an object")
  .meta({ type: "object", additionalProperties: true });

const severity = z.preprocess(
  (given) => readSeverity(given) ?? given,
  z.enum(SEVERITIES),
);

/** Unknown fields are refused. If `args` were misspelt as `arguments`, a person would approve an empty call. */
export const callRequest = z.strictObject({
  connector: name.describe("The system that the tool belongs to."),
  action: name.describe("The tool."),
  args: argsObject.nullish().transform((given): Args => given ?? {}),
  account: optional(label).describe("The account that it would act as."),
  risk: optional(word(RISKS)),
  workspace: optional(workspace).describe(
    "Where the agent works. Take it from the process, never from the model.",
  ),
  session: optional(label).describe("A label, shown as unverified."),
  approval_context: optional(prose).describe(
    "The agent's own explanation, shown as unverified.",
  ),
  user_request: optional(prose).describe(
    "What the user asked the agent for. The card shows its first line, as unverified.",
  ),
  requester: optional(
    label.refine(
      (text) => text.trim() !== "",
      "is blank. Name the person who started the work, or leave it out",
    ),
  ).describe(
    "Who started the work. Only a relay token or the queue may choose one.",
  ),
  severity: optional(severity).describe(
    "Raises the call above its rule's severity. Only a relay token or the queue may give one.",
  ),
  expires_at: optional(isoTime).describe("May shorten the hold."),
  execution_id: optional(name).describe(
    "Ask about this hold only, and never open another.",
  ),
  again: optional(z.boolean()).describe(
    "A deliberate new call, although the same one just ran.",
  ),
  accepts_edits: optional(z.boolean()).describe(
    "The caller runs the args in the 200, not its own, so an approver may edit them.",
  ),
  hands_over: optional(z.boolean()).describe(
    "From a hook: a proxy behind it may take this call's yes over, once.",
  ),
  takes_over: optional(z.boolean()).describe(
    "From a proxy, with an Idempotency-Key: take over the yes that this agent's hook has just had for the same call.",
  ),
  unless_held: optional(z.boolean()).describe(
    "Answer 409 instead of opening a hold, so that what only a card needs is gathered only then.",
  ),
  at_terminal: optional(z.boolean()).describe(
    "From a hook: a person is at the session, so a card waits 30 seconds before it goes to chat.",
  ),
  prompted: optional(z.boolean()).describe(
    "From a hook: the agent's own rules ask about the call, so it is held even if the policy allows it.",
  ),
});
export type CallRequest = z.output<typeof callRequest>;

/** A hook's request is recognised by its form: it hands its yes over to a proxy, and does not know the tool's risk. */
export function isFromHook({
  hands_over,
  risk,
}: CallRequest): true | undefined {
  return (hands_over && risk === undefined) || undefined;
}

/** The data of a `pending_approval` job. */
export const callJob = callRequest
  .omit({
    hands_over: true,
    takes_over: true,
    unless_held: true,
    at_terminal: true,
    prompted: true,
  })
  .extend({
    agent: spelledName,
    execution_id: name,
    // A runtime may have a scale of its own. Refusing its job would leave the call with no decision.
    severity: optional(severity.catch("P1")),
    accepts_allow: optional(z.boolean()),
    approval_summary: optional(prose),
    approval_url: optional(z.string().max(2000)),
    status: optional(z.literal("pending_approval")),
  });

/**
 * Drops a runtime's own fields, such as `ok`, from a job. A field that may be one of ours misspelt
 * stays, so that the schema refuses it. So does every field of a job that has no `args`.
 */
export function withoutRuntimeFields(data: Json): Json {
  if (!isObject(data) || !isObject(data.args)) return data;
  const ours = Object.keys(callJob.shape).filter((key) => key !== "workspace");
  // A runtime may have a `workspace` of its own, such as a tenant's name.
  const isOurs = ([key, value]: [string, Json]) =>
    key === "workspace"
      ? isObject(value) && "root" in value
      : oneTypoFrom(key.slice(0, 100), ours);
  return Object.fromEntries(Object.entries(data).filter(isOurs));
}
export type CallJob = z.output<typeof callJob>;

export const outcomeReport = z.strictObject({
  ok: z.boolean(),
  detail: optional(prose),
});
export type OutcomeReport = z.output<typeof outcomeReport>;

/** The data of an `outcome` job. */
export const outcomeJob = outcomeReport.extend({
  agent: spelledName,
  execution_id: name,
});
export type OutcomeJob = z.output<typeof outcomeJob>;
