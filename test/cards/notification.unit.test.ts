import { expect, test } from "vitest";
import { safeWords } from "../../src/cards/message/notification.ts";

test.each([
  "Refund $450.00 to cus_1 (order #1042)?",
  "command: git push --force ./shop",
  "Für ana@shop.test: 退款",
])("%j is kept as it is", (text) => {
  expect(safeWords(text)).toBe(text);
});

test.each([
  "<!channel> <@U0LEAD> @here a@everyone",
  "https://x.test x.test/pay www.x.test [a](b)",
  "*bold* _it_ `code` ~no~ :smile: #general &lt;",
  "a\u202Eb a\u3164",
])("%j is left out", (text) => {
  expect(safeWords(`Say ${text} now`)).toBe("Say … now");
});
