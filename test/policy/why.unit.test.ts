import { expect, test } from "vitest";
import { evaluate } from "../../src/policy/evaluate.ts";
import { parsePolicy } from "../../src/policy/file/load.ts";

const ruleOf =
  (action) =>
  (...conditions) => ({ match: "app.act", action, conditions });
const [allow, ask, block] = ["always_run", "require_approval", "block"].map(
  ruleOf,
);
const SMALL = { arg: "amount", lte: 50 };
const OURS = { arg: "to", match: "*@ours.test" };
const RISKY = {
  arg: "command",
  match: ["rm *", "dd *", "kill *", "git push*", "ssh *"],
};

function reasonOf(data, args) {
  const file = JSON.stringify({ policy: { default_mode: "risk" }, ...data });
  const call = { agent: "a", connector: "app", action: "act", args };
  return evaluate(parsePolicy(file, "p"), call).reason;
}

test.each([
  [[ask()], {}, "this tool always needs approval"],
  [
    [allow(SMALL), ask()],
    { amount: 51 },
    "no rule allows this call: amount is over 50",
  ],
  [
    [allow(SMALL), ask()],
    { amount: "lots" },
    "no rule allows this call: amount is not one plain number, so it could be over 50",
  ],
  [
    [allow(SMALL, OURS), ask()],
    { amount: 5, to: "a@other.test" },
    "no rule allows this call: to does not fit *@ours.test",
  ],
  [
    [allow(SMALL), allow(OURS), allow(RISKY), ask()],
    {},
    "no rule allows this call",
  ],
  [[allow(SMALL)], { amount: 51 }, "writes need approval"],
  [
    [ask(SMALL), block()],
    { amount: 51 },
    "no rule above lets this call through: amount is over 50",
  ],
  [
    [ask(SMALL), allow()],
    { amount: 51 },
    "no rule above holds or blocks this call",
  ],
  [[ask(RISKY)], { command: "git push origin" }, "command fits git push*"],
  [
    [block(RISKY)],
    { command: "ls && ssh a && rm b" },
    "command, or a part of it, may fit rm * or ssh *",
  ],
])("the reason is true of this call (%#)", (policies, args, why) => {
  expect(reasonOf({ policies }, args).why).toBe(why);
});

test("a sensitive connector does not claim every call when a rule allows some", () => {
  const policies = [{ ...allow(SMALL), match: "act" }];
  const connectors = [{ slug: "app", sensitive: true, policies }];
  expect(reasonOf({ connectors }, { amount: 51 }).why).toBe(
    "no rule allows this call: amount is over 50",
  );
});

test("a rule keeps its name, and is shown with the patterns that fit", () => {
  const policies = [{ ...ask(RISKY), match: ["a", "b", "c", "d", "ac*"] }];
  const connectors = [{ slug: "app", policies }];
  expect(reasonOf({ connectors }, { command: "ssh a" })).toMatchObject({
    rule: "app.a, app.b, app.c, 2 more if command is rm *, dd *, kill * or 2 more",
    fitted: "app.ac* if command is ssh *",
  });
});

test("long lists of what is allowed stay off the card", () => {
  const match = ["a", "b", "c", "d"].map((letter) => letter.repeat(40));
  const policies = [allow({ arg: "name", match }), ask()];
  expect(reasonOf({ policies }, { name: "e" }).why).toBe(
    "no rule allows this call",
  );
});
