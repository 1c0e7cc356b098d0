import { expect, test } from "vitest";
import { withValue } from "../../../cli/commands/init/yaml-edit.ts";

const path = ["people", "lead", "slack"];

test.each([
  [
    "a flow map with a comment",
    "people:\n  lead:   { discord: 1400000000000000001 }   # me\n",
    "people:\n  lead:   { discord: 1400000000000000001, slack: U1 }   # me\n",
  ],
  [
    "a flow map with a trailing comma",
    "people: {lead: {digest: off,},}",
    "people: {lead: {digest: off, slack: U1,},}",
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
    "no such section, and no last line break",
    "managers:\n  - lead",
    "managers:\n  - lead\npeople: { lead: { slack: U1 } }",
  ],
])("setting a value in %s changes nothing else", (_, before, after) => {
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
