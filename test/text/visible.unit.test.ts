import { expect, test } from "vitest";
import { visible, visibleLine } from "../../src/text/visible.ts";

test.each([
  ["a\u202Eb", "a\\u202Eb"],
  ["a\u200Bb", "a\\u200Bb"],
  ["a\u{E0100}b", "a\\u{E0100}b"],
  ["a\u200Db", "a\\u200Db"],
  ["\u001b[2Jx\r", "\\u001B[2Jx\\u000D"],
  ["rm\u00A0x", "rm\\u00A0x"],
  ["😀\u{E0041}\u{E007F}", "😀\\u{E0041}\\u{E007F}"],
])("%j is shown with escapes", (text, shown) => {
  expect(visible(text)).toBe(shown);
});

test("ordinary accents, scripts and emoji are left alone", () => {
  const text = "Zoë ação 日本語\u3000עברית می\u200Cخواهم 👩‍👩‍👧 ❤️ 1️⃣\n\t\\u00E9";
  expect(visible(text)).toBe(text);
});

test("a typed escape does not look like the character it names", () => {
  expect(visible("\\u202E")).toBe("\\u005Cu202E");
  expect(visible("\\u005Cu202E")).toBe("\\u005Cu005Cu202E");
});

test("a line has no line break", () => {
  expect(visibleLine("a\nb")).toBe("a\\nb");
});
