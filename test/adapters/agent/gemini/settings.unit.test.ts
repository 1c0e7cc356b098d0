import { parse } from "jsonc-parser";
import { expect, test } from "vitest";
import { installer } from "../../../../adapters/agent/hooks/gemini/settings.ts";

const { handlersIn, withHook, withoutHook } = installer;
const add = (text, waitMs) => withHook("f", text, "desk hook gemini", waitMs);
const LINT = '{ "hooks": [{ "command": "lint" /* 1 */ }] }';
const OURS = '{ "command": /* 2 */ "desk hook gemini" }';

test.each([
  `// 3\n${LINT} // 4\n`,
  `// 3\n`,
  `/* 3 */ { "hooks": [${OURS}] }, // 4\n ${LINT}`,
  `${LINT}, // 3\n { // 4\n "hooks": [${OURS}] }`,
  `{ "hooks": [{ "command": "lint" } // 3\n, ${OURS}] }`,
])("every comment of the list %j outlasts the hook", (list) => {
  const original = `{ // 5\n"hooks": { "BeforeTool": [${list}] } }`;
  const installed = add(add(original, 1000), 2000);
  const removed = withoutHook("f", installed);
  const comments = (text) => text.match(/\/[/*] \d/g).sort();
  expect([handlersIn(installed).length, handlersIn(removed).length]).toEqual([
    1, 0,
  ]);
  expect(comments(installed)).toEqual(comments(original));
  expect(comments(removed)).toEqual(comments(original));
  expect(JSON.stringify(parse(removed)).includes("lint")).toBe(
    list.includes("lint"),
  );
});
