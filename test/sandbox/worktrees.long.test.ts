// The verdict, the sandbox and the checkpoints must agree on what belongs to the session.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { BIN } from "../adapters/agent/bin.ts";
import { developer } from "./rig.ts";
import { held, read, write } from "./scene.ts";

test("another worktree can be changed and restored, and its guarded files cannot be changed", async () => {
  const it = await developer();
  const other = join(it.home, "shop-fix");
  it.git("worktree", "add", "--quiet", "-b", "fix", other);
  write(join(other, "draft.md"), "Not committed\n");
  write(join(other, ".envrc"), "# mine\n");
  write(join(it.project, "try.sh"), `echo more >> ${other}/.envrc`);

  expect(await it.shell(`rm ${other}/draft.md`)).toBe("");
  expect(await it.shell("sh try.sh")).toContain("Read-only file system");

  expect(existsSync(join(other, "draft.md"))).toBe(false);
  const desk = `cd ${other} && ${process.execPath} ${BIN}`;
  const { stdout } = await it.start(`${desk} checkpoints`);
  const row = stdout.split("\n").find((one) => one.includes("draft.md"));
  await it.start(`${desk} restore ${row.trim().split(/\s+/)[0]} draft.md`);
  expect(read(join(other, "draft.md"))).toBe("Not committed\n");
});

test("the hook names the processes that the session started, and no others", async () => {
  const it = await developer();
  const start = "sleep 20 >/dev/null 2>&1 & echo $!";
  const own = Number(await it.shell(start));
  const persons = Number((await it.start(start)).stdout);

  const asked = it.ask(`kill ${own} ${persons} ${process.pid}`);
  const id = await held(it);
  const { stdout } = await it.command(["show", id, "--json"]);
  await it.command(["deny", id]);
  await asked;
  for (const pid of [own, persons]) process.kill(pid);

  expect(JSON.parse(stdout).workspace).toMatchObject({
    processes: [own],
    repository: it.project,
    agent_folder: join(it.home, ".claude"),
  });
});
