// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are shell commands
import { describe, expect, it } from "vitest";
import { allowIf, blockIf } from "./rules.ts";

const command = (match, more) => ({ arg: "command", match, ...more });

describe("a list of allowed commands", () => {
  const allow = allowIf(command(["git *", "ls*", "cat*", "wc *"]));

  it.each([
    "git status && ls src 2>/dev/null",
    "git log | wc -l; ls &",
    "git status\nls # and rm -rf .",
    "(git diff || ls) >/dev/null 2>&1",
    'ls "$HOME" $(git rev-parse HEAD) *.ts $((1 + 2))',
    "git commit -m \"$(cat <<'EOF'\nDrop `rm`\n\n$(rm x)\nEOF\n)\"",
    "for f in *.ts; do wc -l $f; done",
    "if [[ -f a ]]; then cat a; fi",
    "git log main..topic",
    "ls src/*.{ts,js} part{1..3}",
  ])("runs %j", (text) => {
    expect(allow({ command: text })).toBe("allow");
  });

  it.each([
    "",
    "ls & rm x",
    "ls `rm x`",
    'ls "$(rm x)"',
    "ls <(rm x)",
    "ls ${a:-$(rm x)}",
    "cat <<EOF\n$(rm x)\nEOF",
    "cat <<< $(rm x)",
    "ls > x",
    "ls >& x",
    "{ ls; } >> x",
    "cat < /dev/tcp/other.test/80",
    "> x",
    "PATH=/tmp; ls",
    "ls ${PATH:=/tmp}",
    "for PATH in /tmp; do ls; done",
    "ls() { ls | ls & }; ls",
    "for x in 'a[$(rm x)]'; do ls $((x)); done",
    "for x in '$(rm x)'; do ls ${x@P}; done",
    "[[ 'a[$(rm x)]' -eq 0 ]] && ls",
    "ls$X",
    "ls -{R..R}",
    "ls*",
    '"git x/y"',
    "ls/../../bin/rm x",
    "sudo ls",
    "/tmp/ls",
    "ls )",
    "ls $(ls &&)",
    `ls ${"a".repeat(65_536)}`,
  ])("asks about case %#", (text) => {
    expect(allow({ command: text })).toBe("ask");
  });

  it("follows .. in a word", () => {
    const inSource = allowIf(command("cat src/*"));
    expect(inSource({ command: "cat src/../../etc/passwd" })).toBe("ask");
    expect(inSource({ command: "cat src/{..,a}/.env" })).toBe("ask");
  });

  it("holds as well when written as a negated block", () => {
    const block = blockIf(command("git *", { negate: true }));
    expect(block({ command: "git status" })).toBe("allow");
    expect(block({ command: "git status; rm x" })).toBe("block");
    expect(block({ command: "git log > x" })).toBe("block");
  });
});

describe("a blocked command", () => {
  const patterns = ["rm *", "git push*"];
  const block = blockIf(command(patterns));
  const allowOthers = allowIf(command(patterns, { negate: true }));

  it.each([
    "ls; \\r'm' x",
    "$'\\x72m' x",
    "A=1 ./rm x",
    "sudo -u root -- rm x",
    "sudo -E env -i A=1 nice -n 5 /bin/rm x",
    "env -S 'rm x'",
    "env -S'rm x'",
    "su --command='rm x'",
    "bash -c -o pipefail 'rm x'",
    "git pu{sh,}",
    "timeout 5 rm x",
    "timeout -s KILL 5 rm x",
    "time command rm x",
    "ls | xargs -0 rm",
    "find . -name '*.log' -exec rm {} +",
    'bash -lc "cd a && rm x"',
    "/bin/sh -e -c 'sh -c \"rm x\"'",
    "su root -c 'rm x'",
    "eval 'ls;' rm x",
    "watch -n 1 'ls; rm x'",
    "trap 'rm x' EXIT",
    "bash <<EOF\nrm x\nEOF",
    "f() { rm x; }",
    "git  'push' origin",
    "rm x; $TOOL",
    "$(echo rm) x",
    "{rm,x}",
    [["rm", "-rf", "x"]],
    [["bash", "-lc", "ls; rm x"]],
  ])("is found in %j", (text) => {
    expect(block({ command: text })).toBe("block");
    expect(allowOthers({ command: text })).toBe("ask");
  });

  it.each([
    "$(cat name) x",
    "/bin/r? x",
    "sudo $TOOL x",
    'sh -c "$SCRIPT"',
    'eval "$SCRIPT"',
    "cat script | sh",
    "cat script | sudo bash -s -- a",
    "bash <(cat script)",
    "git $VERB origin",
    "cat script | bash -euo pipefail",
    "cat script | bash --norc",
    ". <(cat script)",
    'echo "unclosed',
    `${"sudo ".repeat(10_000)}ls`,
  ])("is asked about when it could be hidden: %#", (text) => {
    expect(block({ command: text })).toBe("ask");
    expect(allowOthers({ command: text })).toBe("ask");
  });

  it.each(["sh", "env"])("is found after a very long option of %s", (name) => {
    const text = `${name} -${"c".repeat(60_000)}! sh -c 'rm x'`;
    expect(block({ command: text })).toBe("block");
  });

  it.each([
    "grep -r 'rm -rf' .",
    "git rm x",
    "sudo git rm x",
    "timeout 5 grep rm x",
    "command -v rm",
    "git log $BRANCH > x",
    "bash build.sh",
    "bash --version",
    "cat <<'EOF'\nrm x\nEOF",
  ])("is not seen in %j", (text) => {
    expect(block({ command: text })).toBe("allow");
  });
});
