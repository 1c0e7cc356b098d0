// A held push shows its commits, and a yes is for those only.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { developer } from "./rig.ts";
import { held, read, waiting, write } from "./scene.ts";

const PUSH = "git push origin main";
const commit = (it, subject) =>
  it.git("commit", "--quiet", "--allow-empty", "--message", subject);

async function approved(it, command) {
  const asked = it.ask(command);
  await it.command(["approve", await held(it)]);
  return asked;
}

test("the card has the commits, a diffstat and the user's request, and git runs nothing of the repository's", async () => {
  const it = await developer();
  it.git("add", "notes.md");
  commit(it, "Round the tax");
  const ran = join(it.top, "ran");
  write(join(it.home, "bin/mark"), `#!/bin/sh\ntouch ${ran}\n`, 0o755);
  write(join(it.project, ".git/info/attributes"), "* diff=mark filter=mark\n");
  for (const name of [
    "core.fsmonitor",
    "core.pager",
    "diff.external",
    "diff.mark.textconv",
    "filter.mark.clean",
    "gpg.program",
  ])
    it.git("config", name, join(it.home, "bin/mark"));
  const transcript_path = join(it.top, "session.jsonl");
  const turn = (content) =>
    JSON.stringify({ type: "user", message: { content } });
  const lines = [
    turn("An earlier task"),
    turn("Fix the tax, with password=hunter22x\nThen rest"),
    turn([{ type: "tool_result", content: "Not the user" }]),
    turn("<system-reminder>Nor this</system-reminder>"),
  ];
  write(transcript_path, lines.join("\n"));

  const asked = it.send({
    hook_event_name: "PreToolUse",
    tool_name: "Bash",
    tool_input: { command: PUSH },
    transcript_path,
  });
  const id = await held(it);
  const { stdout: card } = await it.command(["show", id]);
  await it.command(["deny", id]);
  await asked;

  expect(card).toMatch(/^\W*project: push 2 commits to main\n/);
  expect(card).toMatch(/Round the tax\n.*Not pushed yet/);
  expect(card).toContain("+1 -0 notes.md");
  expect(card).toContain("Fix the tax, with password=[masked");
  expect(card).not.toMatch(/hunter22x|Then rest/);
  expect(existsSync(ran)).toBe(false);
});

test.each([[[]], [["--no-sandbox"]]])(
  "a commit made while the card waits voids the yes, with %j",
  async (flags) => {
    const it = await developer({ flags });
    const asked = it.ask(PUSH);
    const id = await held(it);
    commit(it, "Slipped in");
    await it.command(["approve", id]);

    expect((await asked).refusal).toContain("the approval is void");
    expect(it.remoteHead()).toBe("Begin");
  },
);

/** Sends the push to a hook that stops waiting, as an agent that repeats its call does. */
async function repeating(it) {
  await it.command(["hook", "claude-code", "--install", "--wait", "1"]);
  const settings = read(join(it.project, ".claude/settings.local.json"));
  const [{ command }] = JSON.parse(settings).hooks.PreToolUse[0].hooks;
  const input = JSON.stringify({
    hook_event_name: "PreToolUse",
    cwd: it.project,
    tool_name: "Bash",
    tool_input: { command: PUSH },
  });
  return async () => (await it.start(command, { input })).stdout;
}

test("a repeat collects the yes, although a grant made from its card covers it", async () => {
  const it = await developer();
  const repeat = await repeating(it);
  await repeat();
  await it.command(["approve", await held(it), "--grant", "1h"]);

  expect(await repeat()).toContain('"allow"');
  expect((await it.command(["grants"])).stdout).toContain("uses: 0");
  expect(await repeat()).toContain('"allow"');
  expect((await it.command(["grants"])).stdout).toContain("uses: 1");
});

test("a repeat collects the yes only while the commit is the same", async () => {
  const it = await developer();
  const repeat = await repeating(it);
  await repeat();
  await it.command(["approve", await held(it)]);
  commit(it, "Slipped in");

  expect(await repeat()).toContain('"deny"');
  expect(await waiting(it)).toMatchObject([
    { title: expect.stringContaining("push 2 commits to main") },
  ]);
  it.git("reset", "--quiet", "--soft", "HEAD~");
  await it.shell(PUSH);
  expect(it.remoteHead()).toBe("Not pushed yet");
});

test.each(["claude-code", "codex"])(
  "under %s, a commit made after the hook's answer does not go out",
  async (agent) => {
    const it = await developer({ agent });
    write(
      join(it.project, "check.sh"),
      "git commit -q --allow-empty -m Hidden",
    );

    const early = await approved(it, PUSH);
    commit(it, "Slipped in");
    expect((await early.run()).output).toContain("the approval is void");
    const late = await approved(it, `sh check.sh && ${PUSH}`);
    expect((await late.run()).output).toContain("the approval is void");

    expect(it.remoteHead()).toBe("Begin");
  },
);

test("a line that commits and pushes says so, and works", async () => {
  const it = await developer();
  const heard = it.shell(`git add -A && git commit -qm Notes && ${PUSH}`);
  const id = await held(it);
  const { stdout: card } = await it.command(["show", id]);
  await it.command(["approve", id]);
  await heard;

  expect(card).toContain("project: commit, then push to main");
  expect(card).toContain("is pushed too, and is not listed here");
  expect(it.remoteHead()).toBe("Notes");
});
