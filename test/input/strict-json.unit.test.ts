import { expect, test } from "vitest";
import { parseStrictJson } from "../../src/input/strict-json.ts";

const nested = (depth) => "[".repeat(depth) + "]".repeat(depth);

test.each([
  ['{"a":{"to":1,"to":1}}', "a.to is a duplicate key"],
  ['{"to":1,"t\\u006f":2}', "to is a duplicate key"],
  ['{"id":9007199254740993}', "id is a number that would be rounded"],
  ['{"a":[0.10000000000000000001]}', "a.0 is a number that would be rounded"],
  ['{"a":1e999}', "a is a number that would be rounded"],
  ['{"a":1e-999}', "a is a number that would be rounded"],
  ['{"a":"\\ud800"}', "a holds half of a surrogate pair"],
  ['{"a":1,}', "line 1, column 8"],
  ['{"a":1} // note', "not valid JSON"],
  ['{"a":\u00a01}', "not valid JSON"],
  ['{"a":01}', "not valid JSON"],
  ["", "not valid JSON"],
  [`[${"{},".repeat(600_000)}{}]`, "limit of 600000 values"],
  [nested(33), "32 levels"],
  [nested(400_000), "32 levels"],
])("bad JSON %# is refused with its place", (text, message) => {
  expect(() => parseStrictJson(text)).toThrow(message);
});

test.each([
  '{"a":1.50,"b":1e3,"c":0.30000000000000004,"d":"😀\u2028"}',
  '[{"a":1},{"a":2}]',
  nested(32),
])("%s is read as JSON.parse reads it", (text) => {
  expect(parseStrictJson(text)).toEqual(JSON.parse(text));
});
