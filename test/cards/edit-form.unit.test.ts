import { expect, test } from "vitest";
import { argsWithTexts, changedTexts } from "../../src/cards/edit-form.ts";

const ARGS = {
  n: 5,
  lf: "a\nb\n",
  crlf: "a\r\nb",
  on: true,
  id: "007",
  cc: ["a"],
};
const sent = (typed, mayTrim?) => {
  const named = Object.entries(typed).map(([path, text]) => [
    `args.${path}`,
    text,
  ]);
  return argsWithTexts(
    ARGS,
    changedTexts(ARGS, Object.fromEntries(named), mayTrim),
  );
};

test("a form that comes back untouched changes nothing, whatever its line breaks", () => {
  expect(sent({ n: "5", lf: "a\r\nb\r\n", crlf: "a\nb", on: "true" })).toEqual(
    ARGS,
  );
  expect(sent({ lf: "a\nb" }, true)).toEqual(ARGS);
});

test("each value keeps its type and its line breaks", () => {
  expect(
    sent({
      n: " 9.5 ",
      lf: "a\r\nc",
      crlf: "a\nc",
      on: "False",
      id: "8",
      cc: '["b"]',
    }),
  ).toEqual({
    n: 9.5,
    lf: "a\nc",
    crlf: "a\r\nc",
    on: false,
    id: "8",
    cc: ["b"],
  });
});

test.each(["", "$90", "9,000", "0x10", "Infinity"])("%j is no number", (n) => {
  expect(() => sent({ n })).toThrow("n must be a number");
});

test("a number that would be rounded is refused", () => {
  expect(() => sent({ n: "9007199254740993" })).toThrow("more digits");
});
