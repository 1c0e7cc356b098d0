import { messageOf } from "../refusal.ts";

/** One line of `desk doctor`. */
export interface Check {
  name: string;
  result: "ok" | "warning" | "failed";
  found: string;
  fix?: string;
}

export function passed(name: string, found: string): Check {
  return { name, result: "ok", found };
}

export function warned(name: string, found: string, fix: string): Check {
  return { name, result: "warning", found, fix };
}

export function failed(name: string, found: string, fix: string): Check {
  return { name, result: "failed", found, fix };
}

export function hasFailure(checks: Check[]): boolean {
  return checks.some(({ result }) => result === "failed");
}

/** A refusal's message already names the fix. */
export function refused(name: string, error: unknown): Check {
  return { name, result: "failed", found: messageOf(error) };
}
