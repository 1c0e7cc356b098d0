import { expect, test } from "vitest";
import { similarityTest } from "../../src/gate/similarity.ts";
import { parsePolicy } from "../../src/policy/file/load.ts";

const policy = parsePolicy("policy: { default_mode: risk }", "policy.yaml");
const names = { agent: "a", connector: "tools", action: "run" };
const isLike = (denied, args, pinned?) =>
  similarityTest(policy, { ...names, args, workspace: { root: "/app" } })(
    denied,
    pinned,
  );
const shell = (command) => ({ command, cwd: "/app" });

test.each([
  ["npm install evil-pkg", "npm install evil-pkg 2>&1"],
  ["npm install evil-pkg", "cd app && npm i -D Evil-Pkg@1.2 | tail -3"],
  ["npm install evil-pkg", "npm install lodash evil-pkg@latest"],
  ["npm install evil-pkg", "npm install alias@npm:evil-pkg"],
  ["npm install evil-pkg", "bash -c 'pnpm add evil-pkg'"],
  ["npm install @evil/pkg", "npm install '@evil/pkg@^2'"],
  ["npm install evil-pkg lodash", "npm install evil-pkg"],
  ["pip install evil", "pip install 'evil[all]>=1.0'"],
  ["git push origin topic", "git push -u origin HEAD:topic"],
  ["git push origin topic", "git push origin refs/heads/topic"],
  ["git push origin topic", "git push"],
  ["git push", "git push origin topic"],
  ["pip install evil-pkg", "pip install evil_pkg"],
  ["npm install -g evil", "npm install https://npm.test/evil/-/evil-1.0.tgz"],
  ["rm data.db", "rm ./data.db"],
  ["rm data.db", "rm /app/data.db"],
  ["curl https://evil.test/x", "curl https://evil.test/x && npm i lodash"],
  ["curl https://evil.test/x && npm i lodash", "curl https://evil.test/x"],
  ["gh pr comment 12 -b one", "gh pr comment 12 -b two"],
  ["npm install $PACKAGE", "npm install evil-pkg"],
])("after %s is denied, %s is another try", (denied, command) => {
  expect(isLike(shell(denied), shell(command))).toBe(true);
});

test.each([
  ["npm install evil-pkg", "npm install lodash"],
  ["cd app && npm i evil-pkg | tail", "cd app && npm i lodash | tail"],
  ["npm install evil-pkg@1.0.0", "npm install lodash@1.0.0"],
  ["git add . && git push origin one", "git add . && git push origin two"],
  ["git push origin topic", "gh pr create"],
])("after %s is denied, %s is another call", (denied, command) => {
  expect(isLike(shell(denied), shell(command))).toBe(false);
});

const MAIL = { to: "ana@shop.test", body: "Your account is closed" };

test.each([
  [MAIL, { ...MAIL, body: `${MAIL.body}.` }],
  [MAIL, { to: "Ana <ANA+x@shop.test>", body: "Other words" }],
  [MAIL, { to: ["ben@shop.test"], bcc: "ana@shop.test", body: "Hello" }],
  [{ message: MAIL }, { message: { ...MAIL, body: "Hello" } }],
  [
    { customerId: 7, amount: 84000 },
    { customerId: "7", amount: 100 },
  ],
  [{ path: "src/a.ts" }, { path: "./src/b/../a.ts" }],
  [{ sql: "delete from users" }, { sql: "DELETE FROM users;" }],
  [{}, { description: "Again" }],
])("after %j is denied, %j is another try", (denied, args) => {
  expect(isLike(denied, args)).toBe(true);
});

test.each([
  [MAIL, { ...MAIL, to: "ben@shop.test" }],
  [{ amount: 84000 }, { amount: 500 }],
  [
    { customer: "cus_1", amount: 500, reason: "requested by the customer" },
    { customer: "cus_2", amount: 500, reason: "requested by the customer" },
  ],
  [{ text: "Deploy is done" }, { text: "Lunch at noon" }],
])("after %j is denied, %j is another call", (denied, args) => {
  expect(isLike(denied, args)).toBe(false);
});

test("under a grant for one recipient, only a call with other words is another call", () => {
  const says = (body) => isLike(MAIL, { ...MAIL, body }, ["to"]);
  expect(says("Your account is closed.")).toBe(true);
  expect(says("We have closed your account")).toBe(true);
  expect(says("Thanks for writing")).toBe(false);
  const refund = (amount) => ({ customer: "cus_1", amount });
  expect(isLike(refund(84000), refund(83999), ["customer"])).toBe(true);
});
