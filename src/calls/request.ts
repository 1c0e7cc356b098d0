import { z } from "zod";
import { isoTime, optional, spelledName, word } from "../input/fields.ts";
import { isObject, type Json } from "../input/json.ts";
import { oneTypoFrom } from "../input/spelling.ts";
import { type Args, RISKS } from "./call.ts";

const label = z.string().max(500);
const prose = z.string().max(20_000);
const name = label
  .min(1)
  .refine((text) => text === text.trim(), "must not begin or end with a space");

// A record schema would copy the object, and drop a key named __proto__ from the scope.
const args = z
  .custom<Args>(isObject, "must be an object")
  .meta({ type: "object", additionalProperties: true });

/** An unknown field is refused: with `arguments` for `args`, a person would approve an empty call. */
export const callRequest = z.strictObject({
  connector: name.describe("The system that the tool belongs to."),
  action: name.describe("The tool."),
  args: args.nullish().transform((given): Args => given ?? {}),
  account: optional(label).describe("The account that it would act as."),
  risk: optional(word(RISKS)),
  session: optional(label).describe("A label, shown as unverified."),
  approval_context: optional(prose).describe(
    "The agent's own explanation, shown as unverified.",
  ),
  requester: optional(label).describe(
    "Who started the work. Counts only from a relay token or the queue.",
  ),
  expires_at: optional(isoTime).describe("May shorten the hold."),
  execution_id: optional(name).describe(
    "Ask about this hold only, and never open another.",
  ),
  again: optional(z.boolean()).describe(
    "A deliberate new call, although the same one just ran.",
  ),
});
export type CallRequest = z.output<typeof callRequest>;

/** The data of a `pending_approval` job. */
export const callJob = callRequest.extend({
  agent: spelledName,
  execution_id: name,
  approval_summary: optional(prose),
  approval_url: optional(z.string().max(2000)),
  status: optional(z.literal("pending_approval")),
});

/**
 * A runtime's own fields, such as `ok`, are passed over. One that could be ours misspelt is left
 * in, and so is any when there are no `args`, for the schema to refuse.
 */
export function withoutRuntimeFields(data: Json): Json {
  if (!isObject(data) || !isObject(data.args)) return data;
  const ours = Object.keys(callJob.shape);
  return Object.fromEntries(
    Object.entries(data).filter(([key]) =>
      oneTypoFrom(key.slice(0, 100), ours),
    ),
  );
}
export type CallJob = z.output<typeof callJob>;

export const outcomeReport = z.strictObject({
  ok: z.boolean(),
  detail: optional(prose),
});
export type OutcomeReport = z.output<typeof outcomeReport>;
