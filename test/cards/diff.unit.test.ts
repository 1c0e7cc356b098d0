import fc from "fast-check";
import { expect, test } from "vitest";
import { containerOf } from "../../adapters/discord/components.ts";
import { blocksOf, fullness } from "../../adapters/slack/blocks.ts";
import { codeBlockHtml } from "../../adapters/web/pages/spans.ts";
import { previewOf } from "../../src/calls/preview.ts";
import { editField } from "../../src/cards/diff/fields.ts";
import { cardOf, messageOfCard } from "../../src/cards/hold/card.ts";
import { fitCard } from "../../src/cards/hold/fit.ts";
import { plainText } from "../../src/cards/message/plain-text.ts";
import { boxText } from "../../src/cards/message/wrapping.ts";
import { NOW, viewOf } from "./views.ts";

const card = (args) => cardOf(viewOf(args), NOW);
const edit = (old, next) => editField("edit", old, next);
const PATCH = "--- a/x\n+++ b/x\n@@ -7,2 +7,2 @@\n keep\n--- note\n+done\n";

test.each([
  ["old_string", "new_string"],
  ["oldString", "newString"],
  ["oldText", "newText"],
  ["old_str", "new_str"],
  ["search", "replace"],
])("%s and %s are one diff, and the other arguments stay", (old, next) => {
  const { args } = card({ [next]: "a\nc", [old]: "a\nb", replace_all: true });
  expect(args).toMatchObject([
    { label: `${old} → ${next}`, box: " a\n-b\n+c" },
    { label: "replace_all" },
  ]);
});

test("a list shows the first lines of an edit that differ", () => {
  const args = { path: "a.ts", new_string: "a\nc", old_string: "a\nb" };
  expect(previewOf(args, [])).toBe("path: a.ts, edit: b → c …");
});

test("each edit of a list is a diff", () => {
  const edits = Array.from({ length: 30 }, (_, n) => ({
    oldText: `${n}`,
    newText: "x",
  }));
  expect(card({ edits }).args.map(({ box }) => box)).toEqual(
    edits.map(({ oldText }) => `-${oldText}\n+x`),
  );
});

test("a patch is drawn as a diff, and a script with a patch in it is not", () => {
  const begin =
    "*** Begin Patch\n*** Update File: x\n@@\n-a\n+b\n*** End Patch";
  const applied = viewOf({ command: begin }, { action: "apply_patch" });
  expect(cardOf(applied, NOW).args[0].diff).toBeDefined();
  expect(card({ patch: PATCH }).args[0].note).toContain(
    "1 line removed, 1 line added",
  );
  expect(card({ command: `rm -rf .\n${PATCH}` }).args[0].diff).toBeUndefined();
});

test.each(["command", "sql", "content"])(
  "a %s in the shape of a patch stays text, since its lines are live",
  (key) => {
    const text = "@@ -1 +1 @@\n-x; rm -rf ~\n+echo hello";
    const [field] = card({ [key]: text }).args;
    expect([field.box, field.diff]).toEqual([text, undefined]);
  },
);

test.each([
  ["a\r\nb\r\n", "a\r\nc\r\n", " a\n-b\n+c", "CRLF line endings"],
  ["a\r\nb\r\n", "a\nc\n", " a\n-b\n+c", "change from CRLF to LF"],
  ["a\n", "a\r\n", "-a\n+a␍", "change from LF to CRLF"],
  ["\tgo", "  go", "-⇥go\n+␣␣go", "⇥ is a tab"],
  ["go", "go ", "-go\n+go␣", "␣ is a space"],
  ["go\n", "go", " go\n-", "the last line break is removed"],
])("the change from %j to %j can be seen", (old, next, box, note) => {
  expect(edit(old, next)).toMatchObject({
    box,
    note: expect.stringContaining(note),
  });
});

test("a CRLF file says so once", () => {
  const [{ box, note }] = card({ content: "a\r\nb\r\n" }).args;
  expect([box, note]).toEqual(["a\nb", expect.stringContaining("CRLF")]);
});

test("no two edits read alike", () => {
  const unit = fc.constantFrom(
    "a",
    " ",
    "\t",
    "\n",
    "\r",
    "\r\n",
    "␣",
    "␍",
    "-",
    "\\u000D",
  );
  const text = fc.string({ unit, maxLength: 3 });
  const seen = new Map();
  const property = fc.property(text, text, (old, next) => {
    fc.pre(old + next !== "");
    const { box, note } = edit(old, next);
    const shown = `${note}\n${box}`;
    expect(seen.get(shown) ?? [old, next]).toEqual([old, next]);
    seen.set(shown, [old, next]);
  });
  fc.assert(property, { seed: 1, numRuns: 10_000 });
});

test("an edit too large to compare still shows every line", () => {
  const file = (word) =>
    Array.from({ length: 20_000 }, (_, n) => `${word}${n}`).join("\n");
  expect(edit(file("a"), file("b")).box.split("\n")).toHaveLength(40_000);
});

test("each surface marks what it can", () => {
  const shown = card({ old_string: "tries = 3", new_string: "tries = 50" });
  const message = messageOfCard(shown);
  expect(JSON.stringify(blocksOf(message))).toContain(
    '"text":"50","style":{"bold":true}',
  );
  expect(JSON.stringify(containerOf(message))).toContain(
    "```diff\\n-tries = 3",
  );
  expect(codeBlockHtml(shown.args[0]).markup).toContain("<mark>50</mark>");
  expect(plainText(message.blocks, NOW)).toContain("│ +tries = 50");
});

test("a card that is cut keeps the change in view, and has no Approve", () => {
  const around = "an unchanged line\n".repeat(200);
  const whole = card({
    old: `${around}safe\n${around}`,
    new: `${around}risky\n${around}`,
  });
  const { blocks } = fitCard(whole, fullness);
  expect(plainText(blocks, NOW)).toMatch(
    /198 unchanged lines not shown.*\+risky.*Not shown/s,
  );
  expect(blocks.at(-1).buttons.map(({ action }) => action)).not.toContain(
    "approve",
  );
});

test("in chat, each true line of a box that may wrap starts with a bar", () => {
  const comment = "# to clean up, and only by hand, run";
  const [field] = card({ command: `${comment}\nrm -rf /` }).args;
  expect(boxText(field)).toBe(`│ ${comment}\n│ rm -rf /`);
});
