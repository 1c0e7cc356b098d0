import type { Json } from "../input/json.ts";
import { holdsMask } from "../secrets/mask.ts";

/** Stands for the end of a long text, which the log of calls does not keep. */
export const CUT = "[cut]";

/** Whether a stored call lacks some of what stood at this dot path. */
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
      ? Object.keys(value).filter((one) => /^(to|b?cc)$/i.test(one))
      : [key];
  return keys.some(
    (one) => one && Object.hasOwn(value, one) && isRedacted(value[one], rest),
  );
}
