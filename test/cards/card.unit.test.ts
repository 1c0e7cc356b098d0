import fc from "fast-check";
import { expect, test } from "vitest";
import { cardOf, messageOfCard } from "../../src/cards/hold/card.ts";
import { decodeButton, encodeButton } from "../../src/cards/message/button.ts";
import { plainText } from "../../src/cards/message/plain-text.ts";
import { DAY } from "../../src/time/duration.ts";
import { NOW, statesWith, viewOf, vote } from "./views.ts";

const read = (view, now = NOW) =>
  plainText(messageOfCard(cardOf(view, now)).blocks, now);
const readArgs = (args) => plainText(cardOf(viewOf(args), NOW).args, NOW);
const actions = (view, now = NOW) =>
  cardOf(view, now).buttons.map((one) => one.action);

test("a pending card says what will happen, to whom, why it was held and who decides", () => {
  const args = {
    body: "Hello,\n\nThe refund is on its way.\n",
    to: ["a@x.test", "b@x.test"],
  };
  const view = viewOf(
    args,
    { requester: "cfo", context: "Ticket 12", votes: [vote] },
    { quorum: 2 },
  );
  expect(read(view).split("\n")).toEqual([
    "Approval needed: gmail.send_email",
    "Agent support · for cfo · risk: write",
    "Held because: Mail to outsiders needs a person (to is not at example.com)",
    "  to (list of 2): `a@x.test`, `b@x.test`",
    "  body (3 lines, ends with a line break):",
    "  │ Hello,",
    "  │ ",
    "  │ The refund is on its way.",
    "  Agent's explanation (unverified): `Ticket 12`",
    "Can decide: lead · 1 of 2 approvals (lead) · Expires in 4h",
    "Rule gmail.send_email in policy.yaml:12 · http://127.0.0.1:7420/calls/c1",
  ]);
  expect(actions(view)).toEqual(["approve", "details", "deny", "undo"]);
});

test("a command keeps its quotes and backslashes as typed", () => {
  const command = String.raw`grep -rE "\d+\n" 'C:\users\me' | xargs -I{} echo "found {}"`;
  expect(readArgs({ command })).toBe(`  command:\n  │ ${command}`);
});

test("every ended card keeps the arguments, loses Approve and Deny, and has its own headline", () => {
  const ended = statesWith("too much")
    .slice(1)
    .map((state) => viewOf({ to: "a@x.test" }, { state, votes: [vote] }));
  for (const view of ended) {
    expect(read(view)).toContain("a@x.test");
    expect(actions(view)).toEqual(["details"]);
  }
  expect(new Set(ended.map((view) => read(view).split("\n")[0])).size).toBe(
    ended.length,
  );
  expect(read(ended[5])).toContain(
    "Denied by lead, 2027-01-15 10:00 UTC: too much",
  );
});

test("a card past its deadline is expired before any job has said so", () => {
  expect(read(viewOf({}), NOW + DAY)).toMatch(/^Expired/);
  expect(actions(viewOf({}), NOW + DAY)).toEqual(["details"]);
});

test("calls that are easily confused read differently", () => {
  const values = [
    1,
    "1",
    true,
    "true",
    null,
    "null",
    "",
    " ",
    "\n",
    "\n\n",
    [],
    {},
    "[]",
    "(empty list)",
    "(empty text)",
    [""],
    [[]],
    ["a"],
    "a",
    "a ",
    "a\n",
    "a\r\n",
    "a\\n",
    ["a", "b"],
    ["a, b"],
    "a`, `b",
    { 0: "a" },
    { b: 1 },
    "\u202e",
    "\\u{202E}",
    "\\u202E",
    "x\nb: 1",
  ];
  const calls = [
    ...values.map((a) => ({ a })),
    { "a.b": 1 },
    { "a[0]": "a" },
    { a: "x", b: 1 },
    { "": 1 },
    {},
  ];
  expect(new Set(calls.map(readArgs)).size).toBe(calls.length);
});

test("no two different sets of arguments read alike", () => {
  const unit = fc.constantFrom(
    "a",
    "1",
    " ",
    "\n",
    "\t",
    "\\",
    "`",
    ".",
    '"',
    "\u200b",
    "\\u200B",
    "\\u000A",
    "\\u0020",
    "\\u005C",
    "u0020",
  );
  const text = fc.string({ unit, maxLength: 3 });
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 2 },
      text,
      fc.constantFrom(1, null, true),
      fc.array(tie("value"), { maxLength: 2 }),
      fc.dictionary(text, tie("value"), { maxKeys: 2, noNullPrototype: true }),
    ),
  }));
  const seen = new Map();
  for (const a of fc.sample(value, { seed: 4, numRuns: 8000 })) {
    const shown = readArgs({ a });
    if (seen.has(shown)) expect(a).toEqual(seen.get(shown));
    seen.set(shown, a);
  }
  expect(seen.size).toBeGreaterThan(2000);
});

test("invisible characters are escapes in a value, a key, the tool's name and a reason", () => {
  const hidden = "a\u202eb\u200bc\u{e0100}";
  const state = { status: "denied", denial: { ...vote, reason: hidden } };
  const view = viewOf({ [hidden]: hidden }, { action: hidden, state });
  expect(JSON.stringify(cardOf(view, NOW))).not.toMatch(
    /\u202e|\u200b|\u{e0100}/u,
  );
  expect(read(view).match(/202E/gi)).toHaveLength(4);
});

test("a button carries its item and round through a press", () => {
  const button = {
    action: "approve",
    item: "c:1",
    round: 2,
    view: { name: "details", page: 0 },
  };
  expect(decodeButton(encodeButton(button))).toEqual(button);
  expect(decodeButton("constructor::::c1")).toBeUndefined();
});
