import { Refusal } from "../../../../src/refusal.ts";

const VARIABLE = /\$\{(\w+)\}|\$([A-Za-z_]\w*)/g;

function variable(name: string): string {
  const value = process.env[name]?.trim();
  if (value) return value;
  throw new Refusal("invalid", `--header names ${name}, which is not set.`);
}

/** Parses the `--header` flags. No error quotes a value, since it may be a secret. */
export function readHeaders(given: string[]): Record<string, string> {
  const entries = given.map((text) => {
    const [, name, value] = /^\s*([\w-]+)\s*:(.*)$/s.exec(text) ?? [];
    if (!name || !value?.trim()) {
      throw new Refusal(
        "invalid",
        "--header takes a name and a value, as in 'Authorization: Bearer $API_TOKEN'.",
      );
    }
    const filled = value.replace(VARIABLE, (_all, braced, bare) =>
      variable(braced ?? bare),
    );
    if (/[^\t -~]/.test(filled.trim())) {
      throw new Refusal(
        "invalid",
        `The value of the header ${name} has a line break or another character that a header cannot contain.`,
      );
    }
    return [name.toLowerCase(), filled.trim()];
  });
  return Object.fromEntries(entries);
}
