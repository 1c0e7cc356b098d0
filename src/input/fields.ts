import { z } from "zod";
import { Refusal } from "../refusal.ts";

/** Many languages write an absent field as null. */
export function optional<T extends z.ZodType>(schema: T) {
  return schema.nullish().transform((value) => value ?? undefined);
}

/** One of a few words, in any case. */
export function word<const T extends readonly [string, ...string[]]>(words: T) {
  return z.preprocess(
    (value) => (typeof value === "string" ? value.trim().toLowerCase() : value),
    z.enum(words),
  );
}

/** Python and SQL put a space before the time, and `date +%z` no colon in the offset. */
function inStrictForm(value: unknown) {
  if (typeof value !== "string" || value.length > 40) return value;
  return value
    .toUpperCase()
    .replace(/(?<=^[\d-]{10}) /, "T")
    .replace(
      /(?<=T.*) ?([+-]\d\d):?(\d\d)?$/,
      (_all, hours, minutes = "00") => `${hours}:${minutes}`,
    );
}

export const isoTime = z
  .preprocess(
    inStrictForm,
    z.iso.datetime({
      offset: true,
      error: "must be an ISO time with its zone, like 2027-01-15T09:00:00Z",
    }),
  )
  .transform(Date.parse);

/** The name of an agent or a source. It becomes part of queue names and addresses. */
export const spelledName = z
  .string()
  .regex(
    /^[A-Za-z0-9][\w.-]{0,99}$/,
    "must be up to 100 letters, digits, dots, dashes or underscores",
  );

/** Names ignore case. */
export const plainName = spelledName.toLowerCase();

const KINDS: Record<string, string> = {
  string: "text",
  boolean: "true or false",
  object: "an object",
  array: "a list",
  number: "a number",
  int: "a whole number",
};

function wording(issue: z.core.$ZodRawIssue): string | undefined {
  switch (issue.code) {
    case "invalid_type":
      return issue.input === undefined
        ? "is required"
        : `must be ${KINDS[issue.expected] ?? issue.expected}`;
    case "invalid_value":
      return `must be one of ${issue.values.join(", ")}`;
    case "too_small":
      return issue.origin === "number"
        ? `must be at least ${issue.minimum}`
        : "must not be empty";
    case "too_big":
      return issue.origin === "string"
        ? `is too long: the limit is ${issue.maximum} characters`
        : `is over the limit of ${issue.maximum}`;
    case "unrecognized_keys": {
      const known = issue.inst instanceof z.ZodObject ? issue.inst.shape : {};
      const unknown = JSON.stringify(issue.keys[0]?.slice(0, 100));
      return `has the unknown field ${unknown}. The fields are ${Object.keys(known).join(", ")}`;
    }
    default:
      return undefined;
  }
}

/** Checks outside data. A refusal names the first fields at fault; `topName` names the top level. */
export function readFields<T extends z.ZodType>(
  schema: T,
  data: unknown,
  topName: string,
): z.output<T> {
  const result = schema.safeParse(data, { error: wording });
  if (result.success) return result.data;
  const problems = result.error.issues
    .slice(0, 3)
    .map(
      ({ path, message }) => `${z.core.toDotPath(path) || topName} ${message}.`,
    );
  throw new Refusal("invalid", problems.join(" "));
}
