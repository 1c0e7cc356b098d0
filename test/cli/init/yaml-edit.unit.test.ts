import { expect, test } from "vitest";
import { withItem, withValue } from "../../../cli/commands/init/yaml-edit.ts";

const path = ["people", "lead", "slack"];

test.each([
  [
    "a flow map with a comment",
    "people:\n  lead:   { discord: 1400000000000000001 }   # me\n",
    "people:\n  lead: { discord: 1400000000000000001, slack: U1 } # me\n",
  ],
  [
    "a flow map with a trailing comma",
    "people: {lead: {digest: off,},}",
    "people: { lead: { digest: off, slack: U1 } }\n",
  ],
  ["an empty map", "people:\n  lead: {}\n", "people:\n  lead: { slack: U1 }\n"],
  [
    "a person with nothing yet",
    "people:\n  lead: # me\n  cfo:\n",
    "people:\n  lead: { slack: U1 } # me\n  cfo:\n",
  ],
  [
    "a block with CRLF, a BOM and other letter case",
    "\uFEFFpeople:\r\n    Lead:\r\n        digest: off # hush\r\n\r\n    # next\r\n    cfo: {}\r\n",
    "\uFEFFpeople:\r\n    Lead:\r\n        digest: off # hush\r\n        slack: U1\r\n\r\n    # next\r\n    cfo: {}\r\n",
  ],
  [
    "an older id",
    'people:\n  lead:\n    slack: "U0" # old\n',
    "people:\n  lead:\n    slack: U1 # old\n",
  ],
  [
    "a file with comments, quoted ids and leading zeros",
    "# us\npeople:\n  007: { discord: '1400000000000000001' }\n  # me\n  lead:\n    discord: \"0140\"\n\n# end\n",
    "# us\npeople:\n  007: { discord: '1400000000000000001' }\n  # me\n  lead:\n    discord: \"0140\"\n    slack: U1\n\n# end\n",
  ],
  [
    "a file that has it",
    "people:  {lead: {slack: U1}}",
    "people:  {lead: {slack: U1}}",
  ],
  ["a file of comments", "# us\n", "# us\n\npeople: { lead: { slack: U1 } }\n"],
  [
    "no such section, and no last line break",
    "managers:\n  - lead",
    "managers:\n  - lead\npeople: { lead: { slack: U1 } }\n",
  ],
])("setting a value in %s keeps all that the file said", (_, before, after) => {
  expect(withValue(before, path, "U1")).toBe(after);
});

test("a Discord id is quoted, so that no reader rounds it", () => {
  expect(withValue("a: 1\n", ["b"], "1400000000000000001")).toBe(
    'a: 1\nb: "1400000000000000001"\n',
  );
});

test("a value that others share through an alias is not changed", () => {
  const text = "people:\n  cfo: &same { digest: off }\n  lead: *same\n";
  expect(() => withValue(text, path, "U1")).toThrow("cannot be edited");
});

test.each(["a: &same [x]\nb: *same\n", "b: &same [x]\na: *same\n"])(
  "no item is added to a list that %j shares",
  (text) => {
    expect(() => withItem(text, ["a"], "y")).toThrow("cannot be edited safely");
  },
);
