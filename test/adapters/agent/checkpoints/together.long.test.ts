import { spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout } from "node:timers/promises";
import { expect, test } from "vitest";
import { checkpointsIn } from "../../../../adapters/agent/checkpoints/store.ts";
import { BUILT, picture, project } from "./project.ts";

/** Rewrites a file of its own before each checkpoint, and makes and deletes another. */
const HOOK = `
const [built, name, rounds] = process.argv.slice(1);
const { saveWorkspace, recordCheckpoint } = await import(built);
const fs = await import("node:fs");
for (let round = 0; round < rounds; round++) {
  fs.writeFileSync(name, String(round % 10));
  if (round % 2) fs.rmSync(name + ".tmp");
  else fs.writeFileSync(name + ".tmp", "");
  await recordCheckpoint((await saveWorkspace(process.cwd())), name + " " + (round % 10));
}`;

function startHook(root, name, rounds) {
  const args = ["--input-type=module", "-e", HOOK, BUILT, name, rounds];
  return spawn(process.execPath, args, {
    cwd: root,
    detached: true,
    stdio: "inherit",
  });
}

test("hooks that run together, among others that are killed, each save what they saw", async () => {
  const p = project();
  const exits = ["a", "b", "c"].map((name) =>
    once(startHook(p.root, name, "20"), "exit"),
  );
  for (let n = 0; n < 8; n++) {
    const hook = startHook(p.root, `killed${n}`, "1000");
    await setTimeout(150 + 37 * n);
    process.kill(-hook.pid, "SIGKILL");
  }
  expect((await Promise.all(exits)).map(([code]) => code)).toEqual([0, 0, 0]);

  const checkpoints = checkpointsIn(p.store);
  expect(checkpoints.length).toBeGreaterThanOrEqual(60);
  for (const { id, command } of checkpoints) {
    const [name, text] = command.split(" ");
    p.restore(id, [name]);
    expect(p.read(name)).toBe(text);
  }
  expect((await p.saved()).sort()).toEqual(Object.keys(picture(p.root)).sort());
});
