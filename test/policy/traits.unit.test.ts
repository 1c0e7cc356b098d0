import { describe, expect, it } from "vitest";
import { maskArgs } from "../../src/calls/masking.ts";
import { scopeOf } from "../../src/calls/scope.ts";
import { hashOfRoute, judge } from "../../src/gate/verdict/judge.ts";
import { Simulation } from "../../src/gate/verdict/simulation.ts";
import { parsePolicy } from "../../src/policy/file/load.ts";
import { lint } from "../../src/policy/lint/lint.ts";
import { replay } from "../../src/reports/replay.ts";
import { workspace } from "./starter.ts";

const callWith = (args) => ({
  agent: "a",
  connector: "app",
  action: "act",
  args,
  workspace,
});

function policyOf(action, condition, top = {}) {
  const default_mode = action === "always_run" ? "risk" : "allow_all";
  const policies = [{ match: "app.act", action, conditions: [condition] }];
  const data = { policy: { default_mode }, policies, ...top };
  return parsePolicy(JSON.stringify(data), "policy.yaml");
}
const judged = (policy, args) => judge(callWith(args), { policy });
const allowing = (condition, top) => policyOf("always_run", condition, top);
const asking = (condition, top) => policyOf("require_approval", condition, top);
const verdicts = (policy, arg, values) =>
  values.map((value) => judged(policy, { [arg]: value }).verdict).join(" ");

describe("effect", () => {
  it("allows only if every effect is listed", () => {
    const policy = allowing({ arg: "command", effect: ["read", "Edit"] });
    const commands = ["ls && touch a", "ls && git push", "$X", undefined, {}];
    expect(verdicts(policy, "command", commands)).toBe("allow ask ask ask ask");
  });

  it("blocks if any is", () => {
    const policy = policyOf("block", { arg: "command", effect: "destroy" });
    const commands = ["ls", "ls; rm -r src", ["git", "reset", "--hard"]];
    expect(verdicts(policy, "command", commands)).toBe("allow block block");
  });

  it("does not take what is unknown for the absence of an effect", () => {
    const policy = allowing({ arg: "command", effect: "ship", negate: true });
    const commands = ["ls", "npm publish", "$TOOL x"];
    expect(verdicts(policy, "command", commands)).toBe("allow ask ask");
  });

  it("asks about whatever is off a negated list", () => {
    const policy = asking({ arg: "command", effect: "read", negate: true });
    expect(verdicts(policy, "command", ["ls", "ls; touch a"])).toBe(
      "allow ask",
    );
  });

  it("reads SQL", () => {
    const policy = allowing({ arg: "query", as: "sql", effect: ["read"] });
    const queries = [
      "select *\nfrom a",
      "select 1; DELETE FROM users",
      "selec",
    ];
    expect(verdicts(policy, "query", queries)).toBe("allow ask ask");
  });

  it("says what the call does, with what the rule did not list after it", () => {
    const policy = asking({ arg: "command", effect: ["ship", "secret"] });
    const command = "git reset --hard && ls && git push -f origin main";
    const { why, fitted } = judged(policy, { command }).reason;
    expect(why).toMatch(/^Force-pushes to main; [^;]+$/);
    expect(fitted).toBe("app.act if the effect of command is ship");
  });

  it("takes a policy's own programs, wrappers and branches", () => {
    const policy = allowing(
      { arg: "command", effect: ["read", "run", "share"] },
      {
        programs: { acme: { effect: "run", commands: { rollout: "ship" } } },
        wrappers: ["with-env", "keys exec --"],
        protected_branches: ["qa/*"],
      },
    );
    const allowed = [
      "acme x",
      "with-env ls",
      "keys exec -- acme x",
      "git push",
    ];
    const asked = [
      "acme rollout",
      "with-env acme rollout",
      "keys show",
      "git push origin qa/1",
      "git push origin main",
    ];
    expect(verdicts(policy, "command", allowed)).not.toContain("ask");
    expect(verdicts(policy, "command", asked)).not.toContain("allow");
  });
});

describe("place", () => {
  const paths = ["src/a.ts", "/tmp/a", "../b/a.ts", ".env", ".git/config"];

  it("allows only if every place of the path is listed", () => {
    const policy = allowing({ arg: "path", place: ["workspace", "temp"] });
    expect(verdicts(policy, "path", paths)).toBe("allow allow ask ask ask");
  });

  it("asks if any is, and says which", () => {
    const policy = asking({ arg: "path", place: ["outside", "secret"] });
    expect(verdicts(policy, "path", paths)).toBe("allow allow ask ask allow");
    const { why } = judged(policy, { path: "/etc/hosts" }).reason;
    expect(why).toBe("path is outside the project");
  });
});

it.each([
  [{ arg: "command", effect: "reed" }, /"reed".*Use read, edit/],
  [{ arg: "command", effect: "read, edit" }, /in brackets/],
  [{ arg: "command", effect: [] }, /empty/],
  [{ arg: "command", effect: null }, /empty/],
  [{ arg: "command", effect: "read", match: "x" }, /both match and effect/],
  [{ arg: "query", effect: "read" }, /as: sql/],
  [{ arg: "query", as: "sql", match: "select*" }, /effect: \[read\]/],
  [{ arg: "file_path", effect: "edit" }, /place: \[workspace/],
  [{ arg: "command", place: "workspace" }, /Use effect/],
  [{ arg: "path", place: "project" }, /Use workspace, temp/],
  [{ place: "workspace" }, /no arg/],
  [{ effect: "read", as: "sql" }, /needs an arg/],
])("refuses %j", (condition, message) => {
  expect(() => allowing(condition)).toThrow(message);
});

it.each([
  [{ protected_branches: "qa, uat" }, /one branch for each/],
  [{ wrappers: ["run --env x"] }, /under programs/],
  [{ protected_branch: ["qa"] }, /Did you mean protected_branches/],
])("refuses the key %j", (top, message) => {
  expect(() => allowing({ effect: "read" }, top)).toThrow(message);
});

it.each([
  [
    allowing({ arg: "command", effect: ["read", "unknown"] }),
    ["allows-unknown"],
  ],
  [allowing({ arg: "path", place: "secret" }), ["never-fits"]],
  [asking({ arg: "command", effect: "ship" }), ["unknown-runs"]],
  [asking({ arg: "command", effect: ["ship", "unknown"] }), []],
  [
    allowing(
      { effect: "read" },
      { programs: { acme: { effect: "run", examples: { "acme x": "ship" } } } },
    ),
    ["wrong-example"],
  ],
])("lints case %#", (policy, codes) => {
  expect(lint(policy).map(({ code }) => code)).toEqual(codes);
});

describe("a stored call", () => {
  const args = { command: "deploy --password=hunter22x" };

  it("has another route hash for each list of effects and each catalogue", () => {
    const hashOf = (effect, top) =>
      hashOfRoute(asking({ arg: "command", effect }, top), callWith(args));
    const hashes = [
      hashOf("ship"),
      hashOf("share"),
      hashOf("ship", { programs: { deploy: "ship" } }),
    ];
    expect(new Set(hashes).size).toBe(3);
  });

  it("is replayed in its workspace, unless a mask hides what it does", () => {
    const policy = allowing({ arg: "command", effect: "share" });
    const changeOf = (given) =>
      replay(new Simulation(policy), {
        ...callWith(maskArgs(given)),
        verdict: "ask",
        at: "2027-01-04",
      }).change;
    expect(changeOf({ command: "git push" })).toBe("loosened");
    expect(changeOf(args)).toBe("cannot tell");
  });

  it("has another scope on another branch", () => {
    const call = callWith({ command: "git push" });
    const onMain = { ...call, workspace: { ...workspace, branch: "main" } };
    expect(scopeOf(onMain)).not.toBe(scopeOf(call));
  });
});
