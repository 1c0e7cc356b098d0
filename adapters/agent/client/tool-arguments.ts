// Reads what a guarded function is called with.
import { isObject } from "../../../src/input/json.ts";
import { Refusal } from "../../../src/refusal.ts";

const MAX_DEPTH = 32;

/** Describes a value that JSON cannot carry faithfully. */
function unsupportedKind(value: unknown): string | undefined {
  if (["bigint", "function", "symbol"].includes(typeof value))
    return `a ${typeof value}`;
  if (typeof value === "number" && !Number.isFinite(value)) return `${value}`;
  if (value instanceof Date) return unsupportedKind(value.getTime());
  if (!isObject(value)) return undefined;
  const prototype = Object.getPrototypeOf(value);
  const isPlain = prototype === Object.prototype || prototype === null;
  return isPlain ? undefined : `a ${value.constructor.name}`;
}

function copy(value: unknown, path: string, depth: number): unknown {
  const kind = depth > MAX_DEPTH ? "nested too deeply" : unsupportedKind(value);
  if (kind) {
    throw new Refusal(
      "invalid",
      `${path} is ${kind}, which a card cannot show faithfully. Pass plain JSON data.`,
    );
  }
  if (value instanceof Date) return new Date(value);
  if (Array.isArray(value))
    return value.map((item, at) => copy(item, `${path}[${at}]`, depth + 1));
  if (!isObject(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [
      key,
      copy(item, `${path}.${key}`, depth + 1),
    ]),
  );
}

/**
 * Copies a call's arguments, so that a change made during the wait cannot run unapproved. It
 * refuses values that JSON would hide from the approver: a Map, for example, is sent as `{}`.
 */
export function snapshot<Args>(args: Args): Args {
  if (args !== undefined && !isObject(args))
    throw new Refusal("invalid", "A call's arguments must be one object.");
  return copy(args, "args", 0) as Args;
}

/** Skips getters, since a framework's getter may throw or have side effects. */
function plainFieldsOf(value: object): unknown[] {
  const fields = Object.values(Object.getOwnPropertyDescriptors(value));
  return fields.map((field) => field.value);
}

/**
 * Finds the abort signals among a tool's arguments. Each framework has its own place: the second
 * argument (Vercel AI), the third (OpenAI Agents), or one level down (MCP's `context.mcpReq`).
 */
export function abortSignalsIn(given: unknown[]): AbortSignal[] {
  return given
    .filter(isObject)
    .flatMap((argument) => [argument, ...plainFieldsOf(argument)])
    .filter(isObject)
    .flatMap((value) => [value, value.abortSignal, value.signal])
    .filter((value) => value instanceof AbortSignal);
}
