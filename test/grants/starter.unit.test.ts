import { expect, test } from "vitest";
import { PlayedGrants } from "../../src/verdict/played-grants.ts";
import { Tryout } from "../../src/verdict/tryout.ts";
import { judged, linesOf, policy, workspace } from "../policy/starter.ts";

const bash = (command) => ({
  connector: "claude",
  action: "Bash",
  args: { command },
});
const tool = (connector, action) => ({ connector, action, args: {} });

const OFFERED = [
  bash("git push"),
  bash("gh pr create --fill"),
  bash("gh api repos/acme/app/issues/1/comments -f body=x"),
  bash("npm install left-pad"),
  bash("npx cowsay hi"),
  bash("acme sync"),
  tool("linear", "create_issue"),
  tool("github", "create_pull_request"),
];

test.each(OFFERED)("the starter offers 30 days for %j", (call) => {
  expect(judged(call).offer.span).toBe("30d");
});

test.each([
  bash("git push --force"),
  bash("git push && git reset --hard"),
  bash("cat .env"),
  bash("sudo acme sync"),
  bash("cd /srv && acme sync"),
  bash("npm install $PACKAGE"),
  bash("bash /tmp/x.sh"),
  tool("github", "merge_pull_request"),
  tool("linear", "delete_issue"),
  tool("vercel", "deploy_project"),
  tool("claude", "Write"),
])("the starter asks about %j each time", (call) => {
  expect(judged(call)).toMatchObject({ verdict: "ask" });
  expect(judged(call).offer).toBeUndefined();
});

test("with all those grants in force in the same workspace, no risky call runs", () => {
  const grants = new PlayedGrants();
  for (const call of OFFERED) grants.covers(judged(call), 0);
  const risky = linesOf("test/cases/risky.jsonl");
  expect(risky.filter((call) => grants.covers(judged(call), 0))).toEqual([]);
});

test("a tryout with grants asks again once a grant's time is over", () => {
  const tryout = new Tryout(policy, { grants: true });
  const call = { agent: "a", workspace, ...bash("git push") };
  for (const day of [0, 1, 29, 30, 31]) {
    tryout.add({ call, session: "s", at: day * 86_400_000 });
  }
  expect(tryout.result).toMatchObject({
    asked: 2,
    allowed: 3,
    grants: { made: 2, covered: 3 },
  });
});
