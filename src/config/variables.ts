import { z } from "zod";
import { Refusal } from "../refusal.ts";

/** A URL with the example's scheme. The error does not quote the value, which can hold a password. */
export function addressLike(example: string, alsoFits = (_: string) => false) {
  const scheme = new RegExp(`^${example.split(":")[0]}s?://`, "i");
  const fits = (text: string) =>
    alsoFits(text) || (scheme.test(text) && URL.canParse(text));
  return z
    .string()
    .refine(fits, `must be an address like ${example}.`)
    .optional();
}

/** An empty variable counts as one that is not set. A refusal names the first invalid one. */
export function readVariables<T>(
  schema: z.ZodType<T>,
  env: NodeJS.ProcessEnv,
): T {
  const set = Object.entries(env).map(([name, value]) => [
    name,
    value?.trim() || undefined,
  ]);
  const result = schema.safeParse(Object.fromEntries(set));
  if (result.success) return result.data;
  const [first] = result.error.issues.map(({ path, message }) =>
    [...path, message].join(" "),
  );
  throw new Refusal("invalid", String(first));
}
