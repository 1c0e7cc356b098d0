import { isObject } from "../../../src/input/json.ts";

function signalsOf(value: unknown): AbortSignal[] {
  const candidates = isObject(value)
    ? [value, value.abortSignal, value.signal]
    : [];
  return candidates.filter((one) => one instanceof AbortSignal);
}

/** Getters are left alone: a framework's may throw, or do work. */
function fieldsOf(value: unknown): unknown[] {
  if (!isObject(value)) return [];
  const fields = Object.values(Object.getOwnPropertyDescriptors(value));
  return fields.map((field) => field.value);
}

/**
 * The abort signals among a tool's arguments. Each framework has its own place: the second
 * argument (Vercel AI), the third (OpenAI Agents), or one level down (MCP's `context.mcpReq`).
 */
export function signalsIn(given: unknown[]): AbortSignal[] {
  return given.flatMap((one) => [one, ...fieldsOf(one)]).flatMap(signalsOf);
}
