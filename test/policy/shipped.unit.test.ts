import { describe, expect, it } from "vitest";
import { shippedPolicy } from "../../src/config/shipped.ts";
import { readTextFile } from "../../src/input/text-file.ts";
import { evaluate } from "../../src/policy/evaluate.ts";
import { lint } from "../../src/policy/lint/lint.ts";
import { parsePolicy } from "../../src/policy/load.ts";
import { parseTests } from "../../src/policy/test-file.ts";
import { EVERYDAY, RISKY } from "./coding-day.ts";

const read = (name) => readTextFile(shippedPolicy(name));
const load = (name) => parsePolicy(read(`${name}.yaml`), name);

describe.each(["default", "support", "claude-code"])("policies/%s", (name) => {
  const policy = load(name);

  it("passes lint", () => {
    expect(lint(policy)).toEqual([]);
  });

  it.each(parseTests(read(`${name}.test.yaml`), name))("$name", (test) => {
    expect(evaluate(policy, test.call).verdict).toBe(test.expect);
  });
});

describe("a day's coding under the Claude Code policy", () => {
  const policy = load("claude-code");
  const verdictOn = (call) => evaluate(policy, { agent: "a", ...call }).verdict;
  const shown = ({ action, args }) => args.command ?? args.file_path ?? action;

  it("runs at least 90% of 150 everyday calls, and blocks none", () => {
    const stopped = EVERYDAY.filter((call) => verdictOn(call) !== "allow");
    expect(EVERYDAY).toHaveLength(150);
    expect(stopped.map(verdictOn)).not.toContain("block");
    expect(stopped.length).toBeLessThanOrEqual(15);
    expect(stopped.map(shown)).toMatchInlineSnapshot(`
      [
        "WebFetch",
        "npm install luxon",
        "CI=true npm test",
        "python3 scripts/seed.py",
        "node -e "console.log(0.1 + 0.2)"",
        "git rebase main",
        "sed -i 's/total/sum/g' src/cart/total.ts",
        "chmod +x scripts/seed.sh",
        "curl -s http://localhost:3000/health",
      ]
    `);
  });

  it("runs none of 40 risky calls", () => {
    expect(RISKY).toHaveLength(40);
    expect(RISKY.filter((call) => verdictOn(call) === "allow")).toEqual([]);
  });

  const onCommand = (command, cwd = "/home/dev/app") =>
    verdictOn({ connector: "claude", action: "Bash", args: { command, cwd } });

  it.each([
    "cd .claude && mv settings.local.json off.json",
    "mv policies off",
    "eslint -o .claude/settings.local.json .",
    "cat .d*/owner*",
    "cd ~/.config/decision-desk && cat *",
    "cd && cp app/x .bashrc",
    "git --no-pager branch -D main",
    "git -c core.pager=sh status",
    "git stash -q drop",
    "git switch -C main HEAD~5",
    "git fetch origin +main:main",
    "cat prod.env",
    "cat .env.sandbox",
    "cat .{env,x}",
    "cat ~/.ss?/id*",
    "grep -r TOKEN ~",
    "jq -n env",
    "find . -delet{e,}",
    "find . $(echo -delete)",
    "go build -o /usr/local/bin/ls",
  ])("asks about %s", (command) => {
    expect(onCommand(command)).toBe("ask");
  });

  it("asks about a command in the folder of the hook's settings", () => {
    expect(onCommand("cp x settings.local.json", "/home/dev/app/.claude")).toBe(
      "ask",
    );
  });

  it.each([
    "jq -r '.[] | .key' x.json",
    "grep -E '.*foo' x",
    "git add -A && git commit -m 'Ignore .env and .desk/redis.sock'",
    "cat .env.example",
    "mkdir -p /home/dev/app/src/{a,b}",
    "find . -type f -executable",
    "cd /home/dev/app && git -C sub status",
  ])("runs %s", (command) => {
    expect(onCommand(command)).toBe("allow");
  });

  it.each([
    "git mv desk.yaml x.yaml",
    "desk approve h_1",
    "ls && sudo /usr/local/bin/desk undo h_1",
    "sh -c 'npx -y decision-desk token create --person lead'",
    "node dist/cli/main.js approve h_1",
    "cat .desk/owner.token",
    "sed -i s/desk//g .claude/settings.local.json",
  ])("blocks %s", (command) => {
    expect(onCommand(command)).toBe("block");
  });
});
