/** `[masked:3f9a1c]`, or plain `[masked]` as ledger format 1 has it. */
const MASK = /\[masked(?::[0-9a-z]{1,16})?\]/;

/** Whether a secret was taken out of this value, at any depth and in a key too. */
export function holdsMask(value: unknown): boolean {
  if (typeof value === "string") return MASK.test(value);
  if (typeof value !== "object" || value === null) return false;
  return Object.entries(value).some(
    ([key, inner]) => MASK.test(key) || holdsMask(inner),
  );
}

export function masksIn(text: string): Set<string> {
  return new Set(text.match(new RegExp(MASK, "g")));
}
