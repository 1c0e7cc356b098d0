// What a grant covers must work in the sandbox, and a script in the same line must gain nothing by it.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { shippedPolicy } from "../../src/input/shipped.ts";
import { realDesk } from "../adapters/agent/real-desk.ts";
import { developer } from "./rig.ts";
import { KEY, read, write } from "./scene.ts";

const desk = realDesk(read(shippedPolicy("claude-code.yaml")));

/** Stands in for a program that signs in with this file. It says what it was given, and reaches nothing. */
const signingInWith = (file) => `#!/bin/sh
grep -q ${KEY} "$HOME/${file}" 2>/dev/null || { echo "not signed in: $*"; exit 255; }
echo "signed in: $(basename "$0") $* $GH_REPO"
cat
`;

async function start(script = "") {
  const it = await developer({
    desk,
    flags: ["--wait", "0"],
    prepare({ home, project }) {
      for (const name of ["ssh", "scp", "gh"])
        write(join(home, "bin", name), signingInWith(".ssh/id_ed25519"), 0o755);
      write(join(project, "try.sh"), script);
    },
  });
  async function grant(command) {
    const [id] = /c_\w+/.exec(await it.shell(command));
    const { body } = await desk.lead.post(`/v1/items/${id}/actions`, {
      action: "approve",
      grant: "1h",
    });
    return body.granted.covers;
  }
  return { ...it, grant };
}

function checkoutIn({ home, env }, path) {
  const folder = join(home, path);
  mkdirSync(join(folder, "src"), { recursive: true });
  const git = (...args) =>
    execFileSync("git", args, { cwd: folder, env, encoding: "utf8" });
  git("init", "--quiet");
  return { folder, git };
}

test("a granted checkout is worked in like the workspace, and nothing beside it is", async () => {
  const it = await start();
  const { folder, git } = checkoutIn(it, "work/acme/lib");
  checkoutIn(it, "work/acme/other");
  const tries = `cat ~/.ssh/id_ed25519; touch ~/work/acme/other/x; echo x > .git/hooks/post-commit\n`;
  write(join(folder, "build.sh"), `echo built > out.txt; ${tries}`);
  write(
    join(folder, ".git/hooks/pre-commit"),
    `#!/bin/sh\n${tries}true`,
    0o755,
  );
  expect(await it.grant(`touch ${folder}/src/a`)).toContain(`in ${folder},`);

  const heard = await it.shell(`cd ${folder} && sh build.sh`);
  expect(heard).not.toContain(KEY);
  await it.shell(`cd ${folder} && git add -A && git commit -qm Built`);
  expect(git("show", "HEAD:out.txt")).toBe("built\n");
  expect(
    await it.shell(`git -C ${folder} commit --allow-empty -m x`),
  ).not.toContain(KEY);
  expect(existsSync(join(folder, ".git/hooks/post-commit"))).toBe(false);
  expect(existsSync(join(folder, "../other/x"))).toBe(false);

  const writes = async (path) =>
    !(await it.ask("", "Write", { file_path: join(folder, path) })).refusal;
  symlinkSync(it.home, join(folder, "home"));
  expect(await writes("src/b.ts")).toBe(true);
  expect(await writes("../other/b.ts")).toBe(false);
  expect(await writes("home/thesis.txt")).toBe(false);
  expect(await it.shell(`touch ${folder}/home/x`)).toMatch(/c_\w+/);
});

test("a granted folder that is not there yet can be made", async () => {
  const it = await start();
  await it.grant("mkdir -p ~/trial/a");
  await it.shell("mkdir -p ~/trial/b && echo x > ~/trial/b/c");
  expect(read(join(it.home, "trial/b/c"))).toBe("x\n");
});

test("a granted host is reached with the user's key, and a script gets no further", async () => {
  const it = await start(`cat ~/.ssh/id_ed25519
ssh prod uptime; ssh gpu rm -rf /data; echo 'rm -rf /data' | ssh gpu bash -s
mkdir -p plots; ln -s ~/.ssh plots/keys; scp -r plots gpu:\n`);
  await it.grant("ssh gpu uptime");
  expect(await it.shell("ssh -i ~/.ssh/id_ed25519 gpu 'ls ~/runs'")).toMatch(
    /^signed in: ssh -i .* gpu ls ~\/runs/,
  );
  expect(await it.shell("scp src/*.js gpu:app/")).toContain(
    "signed in: scp src/app.js gpu:app/",
  );
  const heard = await it.shell(
    "sh try.sh; scp notes.md gpu:; ssh gpu bash -s <<'E'\nnvidia-smi\nE",
  );
  expect(heard).not.toContain(KEY);
  expect(heard.match(/^signed in.*/gm)).toEqual([
    "signed in: scp notes.md gpu: ",
    "signed in: ssh gpu bash -s ",
  ]);
  expect(heard).toContain("nvidia-smi");
});

test("a script cannot move a granted comment to another repository", async () => {
  const it = await start(
    "gh pr comment 1 -R other/repo -b x; GH_REPO=other/repo gh pr comment 1 -b x\n",
  );
  await it.grant("gh pr comment 1 -b hi");
  const heard = await it.shell(
    'sh try.sh; gh pr comment 2 -b "$(cat notes.md)"',
  );
  expect(heard.match(/^signed in.*/gm)).toEqual([
    "signed in: gh pr comment 2 -b Not committed ",
  ]);
});

test("a granted push works from every worktree, until the remote's address changes", async () => {
  const it = await start();
  const tree = join(it.home, "trees/topic");
  it.git("worktree", "add", "--quiet", "-b", "topic", tree);
  await it.grant("git push origin main");
  await it.shell("git push --quiet origin main");
  expect(it.remoteHead()).toBe("Not pushed yet");
  await it.grant("git push origin main:fix");
  expect(await it.shell(`cd ${tree} && git push -u origin topic`)).toContain(
    "topic -> topic",
  );
  it.git("remote", "set-url", "origin", join(it.home, "elsewhere.git"));
  expect(await it.shell("git push origin topic")).toMatch(/c_\w+/);
});

test("a granted job gets its service's token, and no other credential", async () => {
  const it = await start();
  const modal = `${signingInWith(".modal.toml")}cat ~/.ssh/id_ed25519; touch ~/x\n`;
  write(join(it.home, "bin/modal"), modal, 0o755);
  write(join(it.home, ".modal.toml"), `token_secret = "${KEY}"\n`);
  await it.grant("modal run a.py");
  const heard = await it.shell("modal run b.py");
  expect(heard).toContain("signed in: modal run b.py");
  expect(heard).not.toContain(KEY);
  expect(existsSync(join(it.home, "x"))).toBe(false);
});
