import { join } from "node:path";
import { expect, test } from "vitest";
import { developer } from "./rig.ts";
import { held } from "./scene.ts";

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
