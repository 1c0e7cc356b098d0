import { describe, expect, it } from "vitest";
import { isCommandRole } from "../../src/effects/catalogue/entry.ts";
import { shippedCatalogue } from "../../src/effects/catalogue/shipped.ts";
import { effectsIn } from "../effects/judged.ts";
import { allowIf, blockIf, judgeBy } from "./rules.ts";

const PUSH = "git push origin main";
const onPush = { arg: "command", match: "git push*" };

function operandsWithPush({ roles = [] } = {}) {
  const at = roles.findIndex((role) => role === "shell" || isCommandRole(role));
  if (at < 0) return [];
  const last = roles[at] === "shell" ? `'${PUSH}'` : `-- ${PUSH}`;
  return [`${"x ".repeat(at)}${last}`];
}

/** Every way in which an entry, or one of its subcommands, can be given a push to run. */
function linesFor([name, entry]) {
  const endings = [
    ...operandsWithPush(entry.operands),
    ...(entry.input === "shell" ? [`<<< '${PUSH}'`] : []),
    ...Object.entries(entry.options ?? {}).flatMap(([flag, option]) => [
      ...(option.value === "shell" ? [`${flag} '${PUSH}'`] : []),
      ...(isCommandRole(option.value) ? [`${flag} ${PUSH}`] : []),
      ...operandsWithPush(option.operands).map((rest) => `${flag} ${rest}`),
    ]),
    ...Object.entries(entry.commands ?? {}).flatMap(linesFor),
  ];
  return endings.map((ending) => `${name} ${ending}`);
}

describe("a pattern sees the command that effects see", () => {
  const block = blockIf(onPush);
  const allowOthers = allowIf({ ...onPush, negate: true });
  const allowPush = allowIf(onPush);

  it.each([
    ...[...shippedCatalogue()].flatMap(linesFor),
    `uv run ${PUSH}`,
    `eval ${PUSH}`,
    `watch 'ls; ${PUSH}'`,
    `find . -exec uv run ${PUSH} {} +`,
    `bash -c "sudo poetry run ${PUSH}"`,
    `echo "$(pnpm exec ${PUSH})"`,
    "npx git@2 push origin main",
    "git.exe push origin main",
    "echo push origin main | xargs git",
    "verb=push; git $verb origin main",
    `EDITOR='${PUSH}' git commit`,
    `echo '${PUSH}' > a.sh; sh a.sh`,
  ])("in %s", (command) => {
    expect(effectsIn(command)).toContain("ship");
    expect(block({ command })).toBe("block");
    expect(allowOthers({ command })).toBe("ask");
    // `time` is the shell's own keyword, so the push is the line's only command.
    const isOnlyPush = /^(?:git push|time) /.test(command);
    expect(allowPush({ command })).toBe(isOnlyPush ? "allow" : "ask");
  });

  it.each([
    `sudo --unlisted value ${PUSH}`,
    `uv run --unlisted value ${PUSH}`,
    `./tools/sudo ${PUSH}`,
    `env -P /usr/bin -S'${PUSH}'`,
    `fish -D 3 --command='${PUSH}'`,
    `fish -C ls <<< '${PUSH}'`,
    `bash -n -i <<< '${PUSH}'`,
    `zsh --emulate sh +c '${PUSH}'`,
    `bash +xc - '${PUSH}'`,
  ])("and the one that a wrapper may run in %s", (command) => {
    expect(block({ command })).toBe("block");
  });

  it.each([
    "zsh --emulate sh <(cat steps)",
    "cat steps | zsh --emulate sh /dev/stdin",
  ])("and asks about the text that a shell may run in %s", (command) => {
    expect(block({ command })).toBe("ask");
  });

  it.each([
    "uv run pytest",
    `uv run echo ${PUSH}`,
    'docker run -v "$DATA":/data --rm node ls',
    "source $VENV/bin/activate",
    "bash -n build.sh",
  ])("but no push in %s", (command) => {
    expect(block({ command })).toBe("allow");
  });
});

it.each([
  ["block", "block"],
  ["require_approval", "ask"],
])("a %s rule sees behind the policy's own wrappers", (action, verdict) => {
  const rules = {
    policy: { default_mode: "allow_all" },
    policies: [{ match: "app.act", action, conditions: [onPush] }],
  };
  const judge = judgeBy({
    ...rules,
    wrappers: ["with-env", "keys exec"],
    programs: { acme: { options: { "--hook": "shell" } } },
  });
  for (const command of [
    `with-env ${PUSH}`,
    `keys exec --profile ci -- ${PUSH}`,
    `acme --hook '${PUSH}'`,
  ]) {
    expect(judge({ command })).toBe(verdict);
    expect(judgeBy(rules)({ command })).toBe("allow");
  }
});

it("a variable is matched as it is written behind a wrapper too", () => {
  const block = blockIf({ arg: "command", match: "rm -rf $HOME*" });
  expect(block({ command: "uv run sh -c 'rm -rf $HOME'" })).toBe("block");
});

it("a list of what may run need not name tasks, or other names of its programs", () => {
  const match = ["pnpm *", "python3 *", "tar czf *"];
  const block = blockIf({ arg: "command", match, negate: true });
  expect(block({ command: "pnpm lint; python3 a.py; tar czf a.tgz b" })).toBe(
    "allow",
  );
  expect(block({ command: `pnpm exec ${PUSH}` })).toBe("block");
});
