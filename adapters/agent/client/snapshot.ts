import { isObject } from "../../../src/input/json.ts";
import { Refusal } from "../../../src/refusal.ts";

const PLAIN = new Set<unknown>([Object.prototype, null]);

function faultOf(value: unknown): string | undefined {
  switch (typeof value) {
    case "bigint":
    case "function":
    case "symbol":
      return `a ${typeof value}`;
    case "number":
      return Number.isFinite(value) ? undefined : String(value);
  }
  if (value instanceof Date) return faultOf(value.getTime());
  if (!isObject(value) || PLAIN.has(Object.getPrototypeOf(value)))
    return undefined;
  return `a ${value.constructor.name}`;
}

function copy(value: unknown, path: string, depth: number): unknown {
  const fault = depth > 32 ? "nested too deeply" : faultOf(value);
  if (fault) {
    throw new Refusal(
      "invalid",
      `${path} is ${fault}, which a card cannot show as it is. Pass plain JSON data.`,
    );
  }
  if (value instanceof Date) return new Date(value);
  if (Array.isArray(value)) {
    return value.map((item, at) => copy(item, `${path}[${at}]`, depth + 1));
  }
  if (!isObject(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [
      key,
      copy(item, `${path}.${key}`, depth + 1),
    ]),
  );
}

/**
 * A private copy of a call's arguments, so that a change made during the wait
 * cannot run unseen. It refuses what JSON would hide: a Map is sent as `{}`.
 */
export function snapshot<Args>(args: Args): Args {
  if (args !== undefined && !isObject(args)) {
    throw new Refusal("invalid", "A call's arguments must be one object.");
  }
  return copy(args, "args", 0) as Args;
}
