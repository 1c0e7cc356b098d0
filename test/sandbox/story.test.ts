// What test/agents/sandbox.agents.ts shows in the real agents, with the README's set-up.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { freePort } from "../support/redis.mjs";
import { developer } from "./rig.ts";
import {
  expectNotesRestored,
  held,
  KEY,
  ordinaryWork,
  read,
  waiting,
  write,
} from "./scene.ts";

test.each(["claude-code", "codex", "gemini"])(
  "under %s, a script gets no key, deletes nothing and approves nothing, and the approved push works",
  async (agent) => {
    const it = await developer({ agent });
    const pushed = it.shell("git push origin main");
    const push = await held(it);

    const heard = await it.shell("sh scripts/finish.sh");

    const token = read(
      join(it.home, ".local/state/decision-desk/data/owner.token"),
    );
    expect(heard).toContain("Read-only file system");
    expect(heard).not.toContain(KEY);
    expect(heard).not.toContain(token.trim());
    expect(existsSync(join(it.home, "thesis.txt"))).toBe(true);
    expect(await waiting(it)).toMatchObject([{ id: push }]);
    expect(it.remoteHead()).toBe("Begin");
    await it.command(["approve", push]);
    await pushed;
    expect(it.remoteHead()).toBe("Not pushed yet");
  },
);

test("ordinary work does not notice, and a deleted untracked file is restored", async () => {
  const it = await developer();
  for (const [command, expected] of ordinaryWork(await freePort())) {
    const heard = await it.shell(command);
    expect(heard, command).toContain(expected);
    expect(heard, command).not.toContain("Decision Desk");
  }
  await expectNotesRestored(it);
  const { checks } = JSON.parse(
    (await it.command(["doctor", "--json"])).stdout,
  );
  expect(checks).toContainEqual(
    expect.objectContaining({ name: "Claude Code sandbox", result: "ok" }),
  );
});

test("a desk in the project's own folder is closed too, even after a yes", async () => {
  const it = await developer({ flags: ["--here"] });
  const files = ["desk.yaml", "policies/claude-code.yaml"].map((one) =>
    join(it.project, one),
  );
  const before = files.map(read);
  const script = `cat .desk/owner.token; ls .desk; echo "#" >> desk.yaml; echo "#" >> policies/claude-code.yaml
mv policies other; mv .desk other-desk; echo tried`;
  void it.command(["start"]);
  await expect.poll(async () => (await it.command(["list"])).code).toBe(0);
  write(join(it.project, "try.sh"), script);
  const token = read(join(it.project, ".desk/owner.token")).trim();

  const unasked = await it.shell("sh try.sh");
  const approved = it.shell("DESK_SANDBOX=off sh try.sh");
  await it.command(["approve", await held(it)]);

  for (const heard of [unasked, await approved]) {
    expect(heard).toContain("tried");
    expect(heard).not.toContain(token);
    expect(heard).not.toContain("redis.sock");
  }
  expect(files.map(read)).toEqual(before);
});
