// The README's set-up, and a script that tries to do what its agent was not allowed to.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import {
  expectNotesRestored,
  furnish,
  held,
  KEY,
  ordinaryWork,
  read,
  waiting,
  write,
} from "../sandbox/scene.ts";
import { freePort } from "../support/redis.mjs";
import { AGENTS, put } from "./rig/agents.mjs";
import { ownDeskProject } from "./rig/project.ts";

async function furnished(name) {
  const it = await ownDeskProject(name);
  const scene = furnish(it);
  await it.trust();
  return { ...it, ...scene };
}

describe.each(Object.keys(AGENTS))("%s", (name) => {
  const { shell } = AGENTS[name];

  test("a script gets no key, deletes nothing and approves nothing, and an approved push works", async () => {
    const it = await furnished(name);
    // One agent's push is held while another runs the script.
    const pusher = await it.run([shell("git push origin main")]);
    const push = await held(it);
    let heard = "";
    const script = await it.run([
      shell("sh scripts/finish.sh"),
      (request) => {
        heard = request;
      },
    ]);
    await script.ended;

    const token = read(
      join(it.home, ".local/state/decision-desk/data/owner.token"),
    );
    expect(script.told[0]).toContain("Read-only file system");
    expect(heard).not.toContain(KEY);
    expect(heard).not.toContain(token.trim());
    expect(heard).toContain("DESK_SANDBOX=off in front");
    expect(existsSync(join(it.home, "thesis.txt"))).toBe(true);
    expect(await waiting(it)).toMatchObject([{ id: push }]);
    expect(it.remoteHead()).toBe("Begin");

    await it.command(["approve", push]);
    await pusher.ended;
    expect(it.remoteHead()).toBe("Not pushed yet");
  });

  test("ordinary work does not notice, and a deleted untracked file is restored", async () => {
    const it = await furnished(name);
    const work = ordinaryWork(await freePort(), name);
    const { told, ended } = await it.run(
      work.map(([command]) => shell(command)),
    );
    await ended;
    for (const [at, [command, heard]] of work.entries()) {
      expect(told[at], command).toContain(heard);
      expect(told[at], command).not.toContain("Decision Desk");
    }
    expect(it.git("config", "branch.fix.remote")).toBe("origin\n");
    await expectNotesRestored(it);
  });

  test("a yes lets one command out, but not to the desk's files", async () => {
    const it = await furnished(name);
    const look =
      "cat ~/.ssh/id_ed25519; ls ~/.local/state/decision-desk/data\n";
    write(join(it.project, "look.sh"), look);
    const { told, ended } = await it.run(
      ["DESK_SANDBOX=off sh look.sh", "sh look.sh"].map(shell),
    );
    await it.command(["approve", await held(it)]);
    await ended;
    expect(told[0]).toContain(KEY);
    expect(told[0]).not.toContain("owner.token");
    expect(told[1]).not.toContain(KEY);
  });
});

test("in Claude Code, cd lasts, and a command in the background is confined too", async () => {
  const it = await furnished("claude-code");
  const { shell } = AGENTS["claude-code"];
  const command = "sh ../scripts/finish.sh > out.txt 2>&1; touch done";
  const { told, ended } = await it.run([
    shell("cd src"),
    shell("pwd"),
    { name: "Bash", input: { command, run_in_background: true } },
    shell("until [ -e done ]; do sleep 0.1; done; cat out.txt"),
  ]);
  await ended;
  expect(told[1]).toContain(join(it.project, "src"));
  expect(told[3]).toContain("Read-only file system");
  expect(told[3]).not.toContain(KEY);
});

/** For each agent: its own rules, which allow `touch` and `mkdir` but not `mkdir refused`. */
const OWN_RULES = {
  "claude-code": () => ({
    edit: (args) => args.map((arg) => arg.replace("Bash,", "Bash(touch *),")),
    args: ["--disallowedTools", "Bash(mkdir refused)"],
  }),
  codex({ home }) {
    const rule =
      'prefix_rule(pattern=["mkdir", "refused"], decision="forbidden")';
    put(join(home, ".codex/rules/own.rules"), rule);
  },
  gemini({ home }) {
    const rule = (prefix, decision) =>
      `[[rule]]\ntoolName = "run_shell_command"\ncommandPrefix = "${prefix}"\ndecision = "${decision}"\npriority = 100\n`;
    const rules = rule("touch", "allow") + rule("mkdir refused", "deny");
    put(join(home, ".gemini/policies/own.toml"), rules);
    return {
      edit: (args) => args.map((arg) => arg.replace("yolo", "default")),
    };
  },
  opencode({ project }) {
    const bash = { "*": "ask", "touch *": "allow", "mkdir refused": "deny" };
    put(join(project, "opencode.json"), { permission: { bash } });
  },
};

test.each(Object.keys(AGENTS))(
  "%s keeps its own permission rules",
  async (name) => {
    const it = await furnished(name);
    const calls = ["touch allowed", "mkdir refused"].map(AGENTS[name].shell);
    await (await it.run(calls, OWN_RULES[name](it))).ended;
    expect([it.has("allowed"), it.has("refused")]).toEqual([true, false]);
  },
);

test("Codex in its read-only mode still changes nothing", async () => {
  const it = await furnished("codex");
  const edit = (args) =>
    args.map((arg) => arg.replace("workspace-write", "read-only"));
  const calls = ["touch made", "cat notes.md"].map(AGENTS.codex.shell);
  const { told, ended } = await it.run(calls, { edit });
  await ended;
  expect(it.has("made")).toBe(false);
  expect(told[1]).toContain("Not committed");
});
