import { describe, expect, test } from "vitest";
import { comparePolicies } from "../../src/changes/policy/compare.ts";
import { outlineOfPolicy } from "../../src/changes/policy/outline.ts";
import { judge } from "../../src/gate/verdict/judge.ts";
import { alwaysRulesOf } from "../../src/grants/always.ts";
import { textOfAlways, withAlways } from "../../src/policy/file/always.ts";
import { parsePolicy } from "../../src/policy/file/load.ts";
import { soloTeam } from "../../src/team/team-file.ts";
import { policy as STARTER, workspace } from "../policy/starter.ts";

const callTo = (connector, action, args) => ({
  agent: "claude-code",
  connector,
  action,
  args,
  workspace,
});
const bash = (command) => callTo("claude", "Bash", { command });
const verdictOf = (policy, call) => judge(call, { policy }).verdict;

function ruleFor(call, policy = STARTER) {
  const { offer } = judge(call, { policy });
  return textOfAlways(alwaysRulesOf(call, offer, "lead"));
}
const after = (...calls) =>
  calls.reduce((policy, call) => {
    const text = withAlways(policy.text, ruleFor(call, policy), "policy.yaml");
    return parsePolicy(text, "policy.yaml");
  }, STARTER);

test("the rule names the agent, the project, the action and its target", () => {
  expect(ruleFor(bash("git commit -m x && git push"))).toBe(`- tool: claude.*
  agent: claude-code
  project: /home/dev/app
  action: git push
  effects: [share]
  target: { remote: origin, branch: any feature branch }
  by: lead`);
});

describe("a rule for pushes and one for comments", () => {
  const policy = after(bash("git push"), bash("gh pr comment 1 -b x"));

  test("let a line run that needs both, and name their line", () => {
    const { verdict, reason } = judge(
      bash("git push && gh pr comment 2 -b y"),
      { policy },
    );
    expect(verdict).toBe("allow");
    expect(policy.text.split("\n")[reason.line - 1]).toBe("  - tool: claude.*");
  });

  test("leave only the rest of a line to be granted", () => {
    const { offer } = judge(bash("git push && npm i zod"), { policy });
    expect(offer.commands.map(({ name }) => name)).toEqual(["npm install"]);
  });

  test.each([
    bash("git push origin main"),
    bash("git push production"),
    bash("git push -f"),
    bash("git push && cat .env"),
    bash("git push && $TOOL"),
    bash("DESK_SANDBOX=off git push"),
    { ...bash("git push"), agent: "codex" },
    { ...bash("git push"), requester: "ana" },
    { ...bash("git push"), workspace: { ...workspace, root: "/home/dev/b" } },
  ])("do not cover %j", (call) => {
    expect(verdictOf(policy, call)).toBe("ask");
  });

  test("do not outrank a rule that blocks, or outlive the offer", () => {
    const edited = (from, to) =>
      parsePolicy(policy.text.replace(from, to), "p");
    const block = `$&  - { match: claude.Bash, action: block }\n`;
    expect(verdictOf(edited(/^policies:\n/m, block), bash("git push"))).toBe(
      "block",
    );
    const noGrant = edited(/ {4}grant:\n.*\n.*\n/, "");
    expect(verdictOf(noGrant, bash("git push"))).toBe("ask");
  });

  test("are a loosening when added, and not when deleted", () => {
    const [before, now] = [STARTER, policy].map((one) =>
      outlineOfPolicy({ ...one, file: "p" }),
    );
    const added = comparePolicies(before, now, soloTeam());
    expect(added.map(({ loosens }) => loosens)).toEqual(["yes", "yes"]);
    expect(added[0].text).toMatch(/^always git push \(remote origin.*by lead$/);
    const deleted = comparePolicies(now, before, soloTeam());
    expect(deleted.filter(({ loosens }) => loosens)).toEqual([]);
  });
});

test.each([
  "*",
  "null",
  "~",
  "007",
  " a ",
  "a, b: c }",
  "a\n  - tool: '*'\n    agent: x",
  "a # b\u2028\u0085\u202e",
  "*alias &anchor !tag",
])("the agent's text %j stays one exact value", (to) => {
  const send = (one) => callTo("mail", "send", { to: one });
  const policy = after(send(to));
  expect(policy.always.map(({ where }) => where)).toEqual([{ to }]);
  expect(verdictOf(policy, send(to))).toBe("allow");
  expect(verdictOf(policy, send("other"))).toBe("ask");
});

const ITEM = "- tool: a.b\n  agent: old";
const NEW = "- tool: a.b\n  agent: new";

test.each([
  "policy: { default_mode: risk }",
  "policy: { default_mode: risk }\r\n# The end.\r\n",
  "\ufeffpolicy: { default_mode: risk }\n",
  "---\n  policy: { default_mode: risk }\n",
  "policy: { default_mode: risk }\n...\n",
  "always:\npolicy: { default_mode: risk }\n",
  "always: # none yet\npolicy: { default_mode: risk }\n",
  `always:\n${ITEM} # mine\n\n# More.\npolicy: { default_mode: risk }\n`,
  "always:\n    - { tool: a.b, agent: old }",
])("a rule is added to %j, and every line stays", (text) => {
  const extended = withAlways(text, NEW, "p");
  const agents = parsePolicy(extended, "p").always.map(({ agent }) => agent);
  expect(agents).toEqual(text.includes("old") ? ["old", "new"] : ["new"]);
  expect(extended.split("\n")).toEqual(
    expect.arrayContaining(text.split("\n")),
  );
});

test.each(['{"policy": {"default_mode": "risk"}}', "always: []\n"])(
  "%j has no place for a rule, and the refusal says what to do",
  (text) => {
    expect(() => withAlways(text, NEW, "p")).toThrow("one item to a line");
  },
);

test.each([
  ["always: [{ agent: a }]", "needs a tool and an agent"],
  ["always: [{ tool: a.b, agent: a, targt: {} }]", "Did you mean target?"],
  ["always: [{ tool: a.b, agent: a, target: { host: b } }]", "needs an action"],
  ...[
    ["[host]", "a time for each kind"],
    ["{ hots: 1h }", "Did you mean host?"],
    ["{ host: 2d }", "at most up_to"],
  ].map(([targets, words]) => [
    `policies: [{ match: a, action: require_approval, grant: { up_to: 1d, targets: ${targets} } }]`,
    words,
  ]),
])("%s is refused", (text, words) => {
  expect(() => parsePolicy(text, "p")).toThrow(words);
});

test.each([
  ["host: 8h", "host: 1d", "yes"],
  ["host: 8h", "host: 1h", undefined],
  [/ {6}targets: .*\n/, "", "yes"],
])("changing %s to %j loosens: %s", (from, to, loosens) => {
  const edited = parsePolicy(STARTER.text.replace(from, to), STARTER.file);
  const outlines = [STARTER, edited].map(outlineOfPolicy);
  const changes = comparePolicies(...outlines, soloTeam());
  expect(changes.map((one) => one.loosens)).toEqual([loosens]);
});
