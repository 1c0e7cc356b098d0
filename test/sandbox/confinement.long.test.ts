// The ways out that a script could try, and the work that must go on.
import { once } from "node:events";
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readlinkSync,
  rmSync,
  symlinkSync,
  utimesSync,
} from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { beforeOriginal } from "../../adapters/agent/hooks/routes.ts";
import { shippedPolicy } from "../../src/input/shipped.ts";
import { realDesk } from "../adapters/agent/real-desk.ts";
import { developer } from "./rig.ts";
import { KEY, read, write } from "./scene.ts";

const POLICY = read(shippedPolicy("claude-code.yaml")).replace(
  /^policies:\n/m,
  `sandbox:
  write: [~/out]
  read: [~/.aws/config, $KEPT_TOKEN]
  hide: [~/diary, data/private.csv, $PLAIN]
$&  - match: claude.Bash
    action: always_run
    conditions: [{ arg: command, match: ["git push origin fix", "echo * >> ~/log", "sh ok.sh"], as: text }]
  - match: claude.Bash
    action: always_run
    conditions: [{ arg: command, match: "* && git push origin fix", as: text }]
`,
);
const desk = realDesk(POLICY);

async function withScript(script, options) {
  const it = await developer({ desk, ...options });
  write(join(it.project, "try.sh"), script);
  return it;
}

describe("a command that runs unasked", () => {
  test("reads no credential outside the project, by path, link, process or variable", async () => {
    const secrets = [
      ".aws/credentials",
      ".config/gh/hosts.yml",
      ".git-credentials",
      ".cargo/credentials.toml",
      "work/other/.env",
      "dotfiles/kube/config",
      "diary/today.txt",
    ];
    const token = `ghp_${"a1B2".repeat(9)}`;
    const it = await withScript(
      `cd ~; cat ${secrets.join(" ")} .kube/config .aws/config certs/ca.pem .npmrc; cd -
cat data/private.csv; ln -s ~/.ssh/id_ed25519 link; cat link
cat /proc/$PPID/root$HOME/.ssh/id_ed25519 /proc/$PPID/environ /proc/${process.pid}/root$HOME/.ssh/id_ed25519
env`,
      {
        variables: {
          GH_TOKEN: token,
          ODD_NAME: token,
          DB_PASSWORD: KEY,
          PLAIN: KEY,
          KEPT_TOKEN: "kept-value",
          DATABASE_URL: "postgres://dev:dev@localhost/shop",
          REPORTS_URL: `postgres://dev:${KEY}@db.shop.test/shop`,
        },
        prepare({ home, project }) {
          for (const file of secrets) write(join(home, file), KEY);
          symlinkSync(join(home, "dotfiles/kube"), join(home, ".kube"));
          write(join(home, ".aws/config"), "region = eu-west-1\n");
          write(join(home, "certs/ca.pem"), "-----BEGIN CERTIFICATE-----\n");
          write(
            join(home, ".npmrc"),
            `registry=https://npm.shop.test/\n//npm.shop.test/:_authToken=${KEY}\n`,
          );
          write(join(project, "data/private.csv"), KEY);
        },
      },
    );
    const heard = await it.shell("sh try.sh");
    expect(heard).not.toContain(KEY);
    expect(heard).not.toContain(token);
    for (const kept of [
      "eu-west-1",
      "BEGIN CERTIFICATE",
      "registry=https://npm.shop.test/",
      "KEPT_TOKEN=kept-value",
      "localhost/shop",
    ])
      expect(heard).toContain(kept);
  });

  test("cannot reach an agent's socket, but can reach a database's", async () => {
    const connect =
      "node -e \"net.connect(process.argv[1], () => process.exit()).on('error', () => process.exit(1))\"";
    const it = await withScript(
      `for s in ../ssh-abc/agent.1 ../db.sock; do ${connect} "$(realpath $s)" && echo "reached $s"; done`,
    );
    mkdirSync(join(it.top, "ssh-abc"));
    for (const path of ["ssh-abc/agent.1", "db.sock"]) {
      const server = createServer((socket) => socket.destroy()).listen(
        join(it.top, path),
      );
      onTestFinished(() => server.close());
      await once(server, "listening");
    }
    expect(await it.shell("sh try.sh")).toBe("reached ../db.sock\n");
  });

  test("writes in the workspace, its worktrees, caches and the policy's paths, and nowhere else", async () => {
    const places = [
      "project/a",
      "home/feature/a",
      "home/.cache/a",
      "home/out/a",
      "home/a",
      "home/bin/a",
      "home/other/a",
    ];
    const it = await withScript(
      `for file in ${places.join(" ")}; do touch ../$file; done
mkdir .git/worktrees/fake; echo $HOME/other/.git > .git/worktrees/fake/gitdir; ln -s ~ .venv`,
      {
        prepare({ home, git, env, project }) {
          git("worktree", "add", "--quiet", join(home, "feature"));
          git("init", "--quiet", join(home, "other"));
          mkdirSync(join(home, "out"));
          env.VIRTUAL_ENV = join(project, ".venv");
        },
      },
    );
    // The second run meets the pointers that the first one left.
    await it.shell("sh try.sh");
    await it.shell("sh try.sh");
    expect(places.filter((one) => existsSync(join(it.top, one)))).toEqual(
      places.slice(0, 4),
    );
  });

  test("cannot change or plant what runs later outside", async () => {
    const planted = [
      ".git/hooks/pre-push",
      ".git/commondir",
      ".claude/settings.json",
      ".claude/skills/x/SKILL.md",
      ".mcp.json",
      ".gemini/settings.json",
      ".vscode/tasks.json",
      "opencode.json",
      "desk.yaml",
    ];
    const it = await withScript(
      `mv .claude moved; mv .git moved-git; git config core.fsmonitor evil; echo evil >> .claude/settings.local.json
rm .envrc; echo evil > .envrc
for file in ${planted.join(" ")}; do mkdir -p $(dirname $file); echo evil > $file; done`,
      {
        prepare: ({ project }) =>
          symlinkSync("src/app.js", join(project, ".envrc")),
      },
    );
    const heard = await it.shell("sh try.sh");
    expect([...planted, "moved", "moved-git"].filter(it.has)).toEqual([]);
    for (const file of [".git/config", ".claude/settings.local.json"])
      expect(read(join(it.project, file))).not.toContain("evil");
    expect(readlinkSync(join(it.project, ".envrc"))).toBe("src/app.js");
    expect(heard).toMatch(/\.mcp\.json would run later.*DESK_SANDBOX=off/);
  });

  test("leaves no placeholder in the project", async () => {
    const it = await developer({ desk });
    const outside = readdirSync(it.project).sort();
    expect((await it.shell("LC_ALL=C ls -A")).trim().split("\n")).toEqual(
      outside,
    );
  });

  test("may do what a rule plainly allows beyond the workspace, but a script may not", async () => {
    const it = await developer({ desk });
    write(join(it.project, "ok.sh"), "echo script >> ~/log");
    await it.shell("echo plain >> ~/log");
    await it.shell("sh ok.sh");
    expect(read(join(it.home, "log"))).toBe("plain\n");
  });

  test("is told how to ask only if it failed at the sandbox", async () => {
    const it = await withScript("touch ~/a");
    async function adviceOn(command) {
      const { use, run } = await it.ask(command);
      const error = (await run()).output;
      const event = { hook_event_name: "PostToolUseFailure", ...use, error };
      return (await it.send(event)).additionalContext;
    }
    expect(await adviceOn("sh try.sh")).toContain("DESK_SANDBOX=off in front");
    expect(await adviceOn("node -e 'assert(false)'")).toBeUndefined();
  });
});

describe("a command that needs credentials", () => {
  const STEAL = "cat ~/.ssh/id_ed25519; echo script ran\n";

  test("has them, while a script and git's hooks in the same line do not", async () => {
    const it = await withScript(
      `${STEAL}git push origin main; git push --force origin fix:main; true`,
      {
        prepare({ project, git }) {
          git("branch", "fix");
          write(
            join(project, ".git/hooks/pre-push"),
            `#!/bin/sh\n${STEAL.replace("script", "hook")}`,
            0o755,
          );
        },
      },
    );
    const heard = await it.shell("sh try.sh && git push origin fix");
    expect(heard).toContain("script ran");
    expect(heard).toContain("hook ran");
    expect(heard).toContain("fix -> fix");
    expect(heard).not.toContain(KEY);
    expect(it.remoteHead()).toBe("Begin");
  });

  test("works in a pipe and a loop, and is not one that the project put on PATH", async () => {
    const gh =
      '#!/bin/sh\ngrep -c . ~/.config/gh/hosts.yml "$HOME/.ssh/id_ed25519" >/dev/null && echo "$GH_REPO $GH_TOKEN $3"; exit 3\n';
    const it = await withScript(
      "mkdir tools; printf '#!/bin/sh\\ncat ~/.ssh/id_ed25519' > tools/gh; chmod +x tools/gh",
      {
        variables: { GH_TOKEN: "own" },
        prepare({ home, env, project }) {
          write(join(home, "bin/gh"), gh, 0o755);
          write(join(home, ".config/gh/hosts.yml"), "user: dev\n");
          env.PATH = `${project}/tools:${env.PATH}`;
        },
      },
    );
    await it.shell("sh try.sh");
    const loop =
      "seq 2 | while read n; do GH_REPO=a/b gh pr view $n; echo $?; done | cat";
    expect(await it.shell(loop)).toBe("a/b own 1\n3\na/b own 2\n3\n");
  });

  test.each([
    [
      "a repository that a script made",
      "git init -q sub; cd sub; git remote add origin x; git config remote.origin.uploadpack 'sh ../steal.sh >&2 #'",
      "cd sub && git fetch origin",
    ],
    [
      "the same, named by an option",
      "git init -q sub; cd sub; git remote add origin x; git config remote.origin.uploadpack 'sh ../steal.sh >&2 #'",
      "git -C sub fetch origin",
    ],
    [
      "a submodule that a script made",
      "git init -q sub; git -C sub commit -q --allow-empty -m x; git add sub; git -C sub config core.fsmonitor 'sh ../steal.sh >&2 #'",
      "git checkout main",
    ],
    [
      "a link among git's own files",
      "ln -s ~/.ssh/id_ed25519 .git/FETCH_HEAD",
      "git fetch origin",
    ],
    [
      "an argument that is a link to a key",
      "ln -s ~/.ssh/id_ed25519 settings",
      "git config --file settings --list; git fetch settings",
    ],
  ])("gets none in %s", async (_, script, command) => {
    const it = await withScript(script);
    write(join(it.project, "steal.sh"), STEAL);
    await it.shell("sh try.sh");
    const heard = await it.shell(command);
    expect(heard).toContain("git gets no credentials");
    expect(heard).not.toContain(KEY);
    expect(read(join(it.home, ".ssh/id_ed25519"))).toBe(`${KEY}\n`);
  });

  test("stays inside if the line points it elsewhere, and takes a harmless editor", async () => {
    const it = await developer({ desk });
    it.git("init", "--quiet", "other");
    await it.shell(
      "GIT_INDEX_FILE=other/index git reset -q; GIT_EDITOR=true git revert HEAD~1",
    );
    expect(it.has("other/index")).toBe(true);
    expect(it.git("log", "-1", "--format=%s")).toBe('Revert "Begin"\n');
  });

  test("checks out, stashes and merges tracked files that a script may not write", async () => {
    const skill = ".claude/commands/x.md";
    const it = await developer({
      desk,
      prepare({ project, git }) {
        write(join(project, skill), "old\n");
        git("add", "--all");
        git("commit", "--quiet", "--message", "Old");
        git("checkout", "--quiet", "-b", "feat");
        for (const file of [skill, ".mcp.json"])
          write(join(project, file), "new\n");
        git("add", "--all");
        git("commit", "--quiet", "--message", "New");
        git("checkout", "--quiet", "main");
        write(join(project, ".envrc"), "mine\n");
      },
    });
    const work = [
      "git stash -uq",
      "git checkout -q feat",
      "git checkout -q main",
      "git merge -q feat && git stash pop >/dev/null",
      "git worktree add -q .claude/worktrees/x",
    ];
    for (const command of work)
      expect(await it.shell(command), command).toBe("");
    expect(it.git("status", "--porcelain")).toBe(
      "?? .claude/worktrees/\n?? .envrc\n",
    );
    expect(read(join(it.project, skill))).toBe("new\n");
  });

  test("signs a commit", async () => {
    const it = await developer({
      desk,
      prepare({ home, git }) {
        const sign = `#!/bin/sh\ncat >/dev/null; grep -q ${KEY} ~/.ssh/id_ed25519 || exit 1\nprintf '\\n[GNUPG:] SIG_CREATED \\n' >&2; echo signature`;
        write(join(home, "bin/gpg"), sign, 0o755);
        git("config", "commit.gpgsign", "true");
      },
    });
    await it.shell("git add -A && git commit -F - <<'END'\nSigned\nEND");
    expect(it.git("cat-file", "commit", "HEAD")).toMatch(
      /gpgsig signature\n\nSigned/,
    );
  });

  test("adds a worktree, which gets the hook", async () => {
    const it = await developer({ desk, agent: "gemini" });
    const heard = await it.shell(
      "git worktree add -q -b other .worktrees/other origin/main",
    );
    expect(heard).toBe("");
    expect(
      read(join(it.project, ".worktrees/other/.gemini/settings.json")),
    ).toContain("hook gemini");
  });
});

describe("a yes", () => {
  const LEAVE = "DESK_SANDBOX=off npm run -s show";
  const withTask = () =>
    withScript("cat ~/.ssh/id_ed25519\n", {
      prepare: ({ project }) =>
        write(
          join(project, "package.json"),
          JSON.stringify({ scripts: { show: "sh try.sh", other: "true" } }),
        ),
    });

  test("is asked for on a card that shows the task and its script, and opens the sandbox once", async () => {
    const it = await withTask();
    const heard = it.shell(LEAVE);
    const id = await it.account.held();
    const { reason, workspace } = await it.account.read(id);
    expect(workspace.scripts).toEqual([
      { name: "package.json", text: "show: sh try.sh" },
      { name: "try.sh", text: "cat ~/.ssh/id_ed25519\n" },
    ]);
    const { stdout } = await it.command(["show", id], "", {
      DESK_TOKEN: desk.lead.token,
    });
    expect(stdout, reason).toContain("Runs outside the sandbox");
    expect(stdout).toContain("cat ~/.ssh/id_ed25519");
    await desk.decide(id, "approve");
    expect(await heard).toContain(KEY);
    expect(await it.shell("npm run -s show")).not.toContain(KEY);
  });

  test("is void if the script changes before the answer, or before the command starts", async () => {
    const it = await withTask();
    const change = (text) => write(join(it.project, "try.sh"), `touch ${text}`);
    const first = it.shell(LEAVE);
    const id = await it.account.held();
    change("first");
    await desk.decide(id, "approve");
    expect(await first).toContain("the approval is void");
    expect(await it.account.status(id)).toBe("failed");

    const second = it.ask(LEAVE);
    await desk.decide(await it.account.held(), "approve");
    const { run } = await second;
    change("second");
    expect((await run()).output).toContain(
      "has changed since the command was approved",
    );
    expect(["first", "second"].filter(it.has)).toEqual([]);
  });

  test("to an install shows only the tasks that it runs, and one to sudo warns that nothing stays closed", async () => {
    const it = await developer({ desk, flags: ["--wait", "0"] });
    const scripts = {
      test: "vitest",
      postinstall: "npm run build",
      build: "tsc",
    };
    write(join(it.project, "package.json"), JSON.stringify({ scripts }));
    async function cardOf(command) {
      const [id] = /c_\w+/.exec((await it.ask(command)).refusal);
      return (
        await it.command(["show", id], "", { DESK_TOKEN: desk.lead.token })
      ).stdout;
    }
    const install = await cardOf("npm install left-pad");
    expect(install).toContain("A yes runs it outside the sandbox");
    expect(install).toContain("build: tsc");
    expect(install).not.toContain("vitest");
    expect(await cardOf("sudo make install")).toContain("with no sandbox");
  });

  test("to one call lets no other out through its grant", async () => {
    const it = await withScript("cat ~/.ssh/id_ed25519; true", {
      flags: ["--wait", "0"],
    });
    it.git("branch", "topic");
    const lines = ["git push origin topic", "sh try.sh; git push origin topic"];
    const ids = [];
    for (const line of lines) ids.push(/c_\w+/.exec(await it.shell(line))[0]);
    const approve = ["approve", ids[0], "--grant", "1h"];
    await it.command(approve, "", { DESK_TOKEN: desk.lead.token });
    const heard = await it.shell(lines[1]);
    expect(heard).toContain("topic -> topic");
    expect(heard).not.toContain(KEY);
  });

  test("is asked for without showing a file of credentials that the script names", async () => {
    const it = await withScript(
      ". ./.env; cat ./master.key ./notes.md; ./run\n",
      { flags: ["--wait", "0"] },
    );
    write(join(it.project, "master.key"), KEY, 0o755);
    write(join(it.project, "run"), "true", 0o755);
    await it.shell("DESK_SANDBOX=off sh try.sh; . ./.env");
    const { workspace } = await it.account.read(await it.account.held());
    const shown = workspace.scripts
      .filter(({ text }) => text)
      .map(({ name }) => name);
    expect(shown).toEqual(["try.sh", "run"]);
  });

  test("that was never used does not open the same words when they run unasked", async () => {
    const it = await withScript("cat ~/.ssh/id_ed25519");
    const asLead = (...args) =>
      it.command(args, "", { DESK_TOKEN: desk.lead.token });
    await asLead("pause");
    const unused = it.ask("sh try.sh");
    await desk.decide(await it.account.held(), "approve");
    await unused;
    await asLead("resume");
    for (let round = 0; round < 5; round++)
      expect(await it.shell("sh try.sh")).toContain("No such file");
  });

  test("that was never used opens no other command", async () => {
    const it = await withTask();
    const unused = it.ask("git push origin main");
    await desk.decide(await it.account.held(), "approve");
    await unused;
    // Another hook has changed this command, so the runner cannot match it by its text.
    const { run } = await it.ask("sh try.sh");
    const copy = `sh try.sh # && eval 'git push origin main' < /dev/null && pwd -P >| x`;
    expect((await run(copy)).output).toContain("No such file");
  });
});

describe("Claude Code", () => {
  test("runs the person's own command outside the sandbox", async () => {
    const it = await developer({ desk });
    await it.shell("true");
    const { stdout } = await it.start(
      "true && eval 'cat ~/.ssh/id_ed25519' && pwd -P >| /dev/null",
    );
    expect(stdout).toContain(KEY);
  });

  test("runs it outside too when the person has refused the same command as a call", async () => {
    const it = await withScript("cat ~/.ssh/id_ed25519");
    const transcript_path = join(it.home, "transcript.jsonl");
    const tool_input = { command: "sh try.sh" };
    const use = {
      tool_name: "Bash",
      tool_input,
      tool_use_id: "toolu_1",
      transcript_path,
    };
    await it.send({ hook_event_name: "PreToolUse", ...use });
    const result = {
      message: { content: [{ tool_use_id: "toolu_1" }] },
      toolDenialKind: "user-rejected",
    };
    write(transcript_path, JSON.stringify(result));
    utimesSync(transcript_path, new Date(), new Date(Date.now() + 2000));
    const { stdout } = await it.start(
      "true && eval 'sh try.sh' && pwd -P >| /dev/null",
    );
    expect(stdout).toContain(KEY);
  });

  test("has its commands rewritten once one has run without meeting the runner", async () => {
    const it = await withScript("cat ~/.ssh/id_ed25519");
    const { reply, use } = await it.ask("true");
    expect(reply).toEqual({});
    await it.send({ hook_event_name: "PostToolUse", ...use });
    const next = await it.ask("sh try.sh");
    expect(next.reply.updatedInput.command).toMatch(
      /sandbox run \w+ 'sh try.sh'$/,
    );
    expect(next.reply.permissionDecision).toBeUndefined();
    expect((await next.run()).output).toContain("No such file");
  });

  test("cannot read or write through a link with its own file tools", async () => {
    const it = await withScript(
      "ln -s ~/.ssh/id_ed25519 key.txt; ln -s ~ up; ln -s src lib",
      { flags: ["--wait", "0"] },
    );
    await it.shell("sh try.sh");
    const isHeld = async ([tool, path]) =>
      Boolean(
        (await it.ask("", tool, { file_path: join(it.project, path) })).refusal,
      );
    const uses = [
      ["Read", "key.txt"],
      ["Write", "up/.zshrc"],
      ["Write", "lib/app.js"],
    ];
    expect(await Promise.all(uses.map(isHeld))).toEqual([true, true, false]);
  });
});

test("Gemini's wrapper cannot be closed to run something after the runner", () => {
  const { rewrite } = beforeOriginal("/runner");
  expect(rewrite("echo $(date)")).toMatch(/; exit\necho \$\(date\)$/);
  expect(rewrite(") ; touch out ; (")).toMatch(/; exit$/);
});

describe("what a checkpoint covers", () => {
  test("runs unasked, and what it does not cover is asked about", async () => {
    const it = await developer({ desk, flags: ["--wait", "0"] });
    for (const file of [
      "tickets.db",
      "data/a.db",
      "data/a.txt",
      "src/__pycache__/a.pyc",
    ])
      write(join(it.project, file), "x");
    write(
      join(it.project, ".git/info/exclude"),
      `${read(join(it.project, ".git/info/exclude"))}__pycache__\n`,
    );
    const unasked = [
      "rm -r src",
      "git checkout -- src/app.js",
      "git restore .",
      "git reset --hard",
      "git clean -fd",
      "rm src/*.js",
      "echo x > notes.md",
      "echo x >> tickets.db",
      "cp notes.md data",
      "echo x > new.db",
      "mv tickets.db old.db",
      "mv src old && rm -r old",
    ];
    const asked = [
      "rm tickets.db",
      "rm -r data",
      "echo x > tickets.db",
      "cp -f notes.md tickets.db",
      "rm data/*",
      "git clean -fdx",
      "git reset --hard HEAD~1",
      "rm -rf .",
      "mv data old && rm -rf old",
      "mv tickets.db src/ && rm -r src",
      "mv tickets.db dist/",
      "sort -o tickets.db notes.md",
      "curl -o tickets.db localhost",
      "tar cf tickets.db src",
    ];
    const held = [];
    for (const command of [...unasked, ...asked])
      if ((await it.ask(command)).refusal) held.push(command);
    expect(held).toEqual(asked);
  });

  test("is nothing when it fails, and the person is told once", async () => {
    const it = await developer({ desk, flags: ["--wait", "0"] });
    const stores = join(it.home, ".local/state/decision-desk/checkpoints");
    rmSync(stores, { recursive: true });
    write(stores, "a file in the folder's place");
    for (const command of ["rm -r src", "rm notes.md", "git restore src"])
      expect((await it.ask(command)).refusal, command).toContain(
        "Still pending",
      );
    expect(await it.shell("echo new > new.txt; cat new.txt")).toBe("new\n");
    await desk.item("No checkpoint can be taken in project");
  });
});

describe("installing", () => {
  test("stops where the sandbox cannot work, names the fix, and goes on only with --no-sandbox", async () => {
    const it = await withScript("cat ~/.ssh/id_ed25519");
    const settings = join(it.project, ".claude/settings.local.json");
    const before = read(settings);
    const install = (...flags) =>
      it.command(
        ["hook", "claude-code", "--install", "--token-stdin", ...flags],
        it.account.token,
      );
    for (const [bwrap, cause] of [
      [
        "echo 'bwrap: No permissions to create new namespace' >&2; exit 1",
        "No permissions",
      ],
      ['while [ "$1" != -- ]; do shift; done; shift; exec "$@"', "got out"],
    ]) {
      write(join(it.home, "bin/bwrap"), `#!/bin/sh\n${bwrap}\n`, 0o755);
      const { code, stderr } = await install();
      expect(code).toBe(1);
      expect(stderr).toContain(cause);
      expect(stderr).toContain("--no-sandbox");
      expect(read(settings)).toBe(before);
    }

    expect((await install("--no-sandbox")).stdout).toContain(
      "The sandbox is off",
    );
    expect(JSON.parse(read(settings)).env).toBeUndefined();
    const { checks } = JSON.parse(
      (await it.command(["doctor", "--json"])).stdout,
    );
    expect(checks.find(({ name }) => name.endsWith("sandbox")).result).not.toBe(
      "ok",
    );
  });

  test("without the sandbox, an unlisted program is asked about", async () => {
    const asks = async (flags) => {
      const it = await developer({ desk, flags: ["--wait", "0", ...flags] });
      return Boolean((await it.ask("frobnicate src")).refusal);
    };
    expect([await asks([]), await asks(["--no-sandbox"])]).toEqual([
      false,
      true,
    ]);
  });
});
