import type { Json } from "../input/json.ts";
import { holdsMask } from "../secrets/mask.ts";
import { RECIPIENT_KEY } from "./arguments-at.ts";

/** Replaces the end of a long text in the call log. */
export const CUT = "[cut]";

/** Whether the value at this dot path was masked or cut when the call was stored. */
export function isRedacted(value: Json | undefined, path: string[]): boolean {
  if (typeof value === "string") return holdsMask(value) || value.endsWith(CUT);
  if (typeof value !== "object" || value === null) return false;
  const [key, ...rest] = path;
  if (Array.isArray(value)) {
    if (key !== undefined && /^\d+$/.test(key))
      return isRedacted(value[Number(key)], rest);
    return key !== "length" && value.some((one) => isRedacted(one, path));
  }
  // A condition on `to` reads `cc` and `bcc` too.
  const keys =
    key === "to"
      ? Object.keys(value).filter((one) => RECIPIENT_KEY.test(one))
      : [key];
  return keys.some(
    (one) => one && Object.hasOwn(value, one) && isRedacted(value[one], rest),
  );
}
