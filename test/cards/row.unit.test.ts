import { expect, test } from "vitest";
import { deskMessage } from "../../src/cards/desk/list.ts";
import { rowOf, whyOf } from "../../src/cards/desk/row.ts";
import { offerSentence } from "../../src/cards/grants.ts";
import { plainText } from "../../src/cards/message/plain-text.ts";
import { itemOfFinding, itemOfHold } from "../../src/desk/ranking.ts";
import { NOW, viewOf, vote } from "./views.ts";

const ROOMY = { maxLength: 200 };

function finding(report = {}, rest = {}) {
  const stored = {
    id: "f_1",
    source: "audit",
    key: "key",
    firstSeen: NOW,
    present: true,
    report: { title: "Title", severity: "P2", for: ["lead"], ...report },
    ...rest,
  };
  return itemOfFinding(stored, NOW);
}

const actionsOf = (row) => row.actions.map(({ action }) => action);

test("a call's row only opens the call, and keeps its deadline apart from its text", () => {
  const item = itemOfHold(viewOf({}).hold, NOW);
  const row = rowOf(item, ROOMY);
  expect(actionsOf(row)).toEqual(["open"]);
  const view = { name: "desk", page: 0 };
  const listing = { title: "Your desk", items: [item], total: 1, view };
  const { blocks } = deskMessage(listing, () => 0);
  expect(plainText(blocks, NOW)).toContain("expires in 4h");
  expect(JSON.stringify(row.facts)).not.toContain("expires");
  expect(whyOf(item)).toBe("P2 · new · write · expires in 4h");
});

test("a question has a button for each option until it is answered", () => {
  const report = { options: ["round", "square"] };
  const open = rowOf(finding(report), ROOMY);
  expect(open.options.map(({ label }) => label)).toEqual(report.options);
  expect(actionsOf(open)).toContain("answer");

  const answer = { action: "resolve", by: vote, choice: "round" };
  const answered = rowOf(finding(report, { answer }), ROOMY);
  expect(answered.options).toEqual([]);
  expect(actionsOf(answered)).toContain("reopen");
  expect(answered.status).toMatchObject(["Resolved", " by ", { text: "lead" }]);
});

test("only a manager is offered Resume", () => {
  const item = finding({ pause: 3 }, { source: "desk" });
  const actionsFor = (isManager) =>
    actionsOf(rowOf(item, { ...ROOMY, isManager }));
  expect(actionsFor(true)).toEqual(["resume", "ack"]);
  expect(actionsFor(false)).toEqual(["ack"]);
});

test("a grant's sentence says in words which effects it is limited to", () => {
  const commands = [{ key: "k", name: "git push", effects: ["share"] }];
  const offer = { span: "8h", same: [], commands };
  const sentence = offerSentence({
    agent: "coder",
    connector: "shell",
    action: "run",
    offer,
  });
  expect(sentence).toMatch(/git push \(as long as it only .*others/);
});
