import { isObject, type Json, objectIn } from "../input/json.ts";
import { parseStrictJson } from "../input/strict-json.ts";
import { messageOf, Refusal } from "../refusal.ts";

function parseLines(lines: string[]): Json[] {
  return lines.flatMap((line, index) => {
    try {
      return line.trim() === "" ? [] : [parseStrictJson(line)];
    } catch (error) {
      const problem = messageOf(error).replace("line 1, ", "");
      throw new Refusal("invalid", `Line ${index + 1}: ${problem}`);
    }
  });
}

/**
 * Parses a run given as `{findings: […]}`, as a bare list or as JSON Lines, and returns the
 * request's body.
 */
export function parseRunFile(text: string): Json {
  const lines = text.split(/\r\n?|\n/);
  const filled = lines.filter((line) => line.trim() !== "");
  if (filled[0] === undefined) {
    throw new Refusal(
      "invalid",
      "The input is empty, so nothing was changed. To clear a source, give [].",
    );
  }
  if (filled.length > 1 && objectIn(filled[0])) {
    return { findings: parseLines(lines) };
  }
  const value = parseStrictJson(text);
  if (Array.isArray(value)) return { findings: value };
  return isObject(value) && Object.hasOwn(value, "title")
    ? { findings: [value] }
    : value;
}
