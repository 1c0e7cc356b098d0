import { setTimeout as sleep } from "node:timers/promises";

/** Resolves with the first truthy value of `look`. The limit only catches a hang. */
export async function until(look, what = "a condition", limitMs = 30_000) {
  const deadline = Date.now() + limitMs;
  for (;;) {
    const found = await look();
    if (found) return found;
    if (Date.now() > deadline) {
      const name = typeof what === "function" ? what() : what;
      throw new Error(`Gave up waiting for ${name}.`);
    }
    await sleep(15);
  }
}

export function fits(text, pattern = "") {
  return pattern instanceof RegExp
    ? pattern.test(text)
    : text.includes(pattern);
}
