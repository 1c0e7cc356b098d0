import { expect, it } from "vitest";
import { plainOf } from "../../adapters/discord/components.ts";
import { bodyOf } from "../../adapters/telegram/body.ts";
import { maskNames } from "../../src/calls/masking.ts";
import { scopeOf } from "../../src/calls/scope.ts";
import { cardOf, messageOfCard } from "../../src/cards/hold/card.ts";
import { planOf } from "../../src/effects/plan.ts";
import { gistOf } from "../../src/gate/gist.ts";
import { evaluate } from "../../src/policy/evaluate.ts";
import { policy } from "../policy/starter.ts";
import { NOW, viewOf } from "./views.ts";

const push = {
  pin: "one",
  branch: "fix/tax",
  commit: "866a610c".repeat(5),
  count: 3,
  subjects: ["Round the tax", "Test it <!channel>", "Add *rates*"],
  stat: {
    files: 9,
    added: 40,
    removed: 2,
    largest: [{ path: "src/tax.ts", added: 30, removed: 2 }],
  },
};
const workspace = {
  root: "/home/dev/worktrees/1",
  repository: "/home/dev/shop",
  home: "/home/dev",
  branch: "fix/tax",
  pushes: [push],
};
const callOf = (tool, args) => {
  const [connector, action] = tool.split(".");
  return { agent: "claude-code", connector, action, args, workspace };
};
const shell = (command) => callOf("claude.Bash", { command });

function messageOf({ args, ...names }, more = {}) {
  const gist = gistOf(policy, { ...names, args });
  return messageOfCard(cardOf(viewOf(args, { ...names, gist, ...more }), NOW));
}

it.each([
  [shell("git push"), "shop: push 3 commits to fix/tax"],
  [shell("git push -f"), "shop: force-push 3 commits to fix/tax"],
  [
    shell("npm i left-pad && npm publish"),
    "shop: publish a package, and 1 more",
  ],
  [
    shell("git push --force-with-lease"),
    "shop: force-push 3 commits to fix/tax, with a lease",
  ],
  [shell("ssh gpu uptime"), "shop: run a command on gpu"],
  [shell("ssh gpu 'cat .env; rm weights'"), "shop: on gpu, delete weights"],
  [shell("frobnicate --all"), "shop: run frobnicate --all"],
  [shell("DESK_SANDBOX=off make"), "shop: run DESK_SANDBOX=off make"],
  [
    callOf("claude.Read", { file_path: "/home/dev/.ssh/id_rsa" }),
    "shop: read id_rsa",
  ],
  [
    callOf("linear.create_issue", { title: "Tax <!here>" }),
    "shop: create issue in linear: Tax …",
  ],
])("notification %# says what the call does", (call, notification) => {
  expect(messageOf(call).notification).toBe(notification);
});

it("begins the message with it where a platform notifies with the first words", () => {
  const message = messageOf(shell("git push"));
  const start = /^\W*shop: push 3 commits to `?fix\/tax/;
  expect(plainOf(message).content).toMatch(start);
  expect(bodyOf(message).text.text).toMatch(start);
  expect(bodyOf(message).text.text).toContain("… and 8 more");
});

it.each([
  "rm -r ~/a; rm -r ~/b; rm -r ~/c; cat ~/.netrc; git push origin main; npm publish; git push -f origin dev",
  "git push origin main +dev",
])("the reason for %s begins with the force-push", (command) => {
  const { why } = evaluate(policy, shell(command)).reason;
  expect(why).toMatch(/^Force-pushes to dev/);
});

it("a reason leaves out no kind of effect", () => {
  const command = "rm -r ~/a; rm -r ~/b; rm -r ~/c; rm -r ~/d; cat ~/.netrc";
  expect(evaluate(policy, shell(command)).reason.why).toContain(".netrc");
});

it.each([
  ["git push", [{ source: "HEAD", branch: "fix/tax", isDefault: true }]],
  [
    "git push -o ci.skip fork +a:refs/heads/b",
    [{ remote: "fork", source: "a", branch: "b" }],
  ],
  [
    "git -C ../lib push origin x",
    [{ cwd: "/home/dev/worktrees/lib", source: "x" }],
  ],
  [
    "git commit -m push && git push origin x",
    [{ source: "x", after: "git commit" }],
  ],
  ["git fetch && npm test && git push origin x", [{ after: undefined }]],
  ["git --git-dir ../lib/.git push origin x", [{ cwd: undefined }]],
  ["git push --tags", [expect.not.objectContaining({ source: "HEAD" })]],
  [
    "git push origin :x; git push -d origin y; git push --dry-run; git stash push",
    [],
  ],
])("the plan of %s says what it would send", (command, pushes) => {
  expect(planOf(command, { workspace }).pushes).toMatchObject(pushes);
});

it("an approval covers the commit, however it is described", () => {
  const scopeWith = (change) =>
    scopeOf({
      ...shell("git push"),
      workspace: { ...workspace, pushes: [{ ...push, ...change }] },
    });
  expect(scopeWith({ count: 2 })).toBe(scopeWith({}));
  expect(scopeWith({ pin: "two" })).not.toBe(scopeWith({}));
});

it("masks a secret in a commit's subject", () => {
  const pushes = [{ ...push, subjects: ["Set password=hunter22x"] }];
  const names = maskNames({
    ...shell("git push"),
    workspace: { ...workspace, pushes },
  });
  expect(JSON.stringify(names)).not.toContain("hunter22x");
});
