// What the other agents allow of waking a session, of their own prompts, and of `desk add`.
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { AGENTS, put } from "./rig/agents.mjs";
import { gatedProject } from "./rig/project.ts";
import { teamDesk } from "./rig/team-desk.ts";

const desk = teamDesk();

async function session(name, calls, { flags = [], args, prepare } = {}) {
  const it = await gatedProject(desk, name, flags);
  await it.trust();
  await prepare?.(it);
  const terminal = await it.open(calls, args);
  await terminal.type("Go");
  return { ...it, ...terminal };
}

const onceTold = (words, call) => (sent) =>
  sent.includes(words) ? call : undefined;

describe.each(["codex", "gemini", "opencode"])("%s", (name) => {
  const { shell } = AGENTS[name];
  const isWoken = name === "opencode";

  test("hears of a late approval and of the answer to its judgment call", async () => {
    const late = shell("touch ask-late");
    const it = await session(
      name,
      [
        shell(`desk add "A choice by ${name}"`),
        late,
        onceTold("approved your call", late),
      ],
      { flags: ["--wait", "2"] },
    );
    const note = await desk.item(`A choice by ${name}`);
    expect(note.source).toBe(`${it.name}.dev`);
    expect(it.heard()).toMatch(/desk add .*desk ask /);
    const id = await it.held();
    await expect.poll(() => it.told[1]).toContain("Still pending");
    await it.shows(/\bdone\b/);

    await desk.answer(note.id, { reason: "Choose the other" });
    await desk.decide(id, "approve");
    if (!isWoken) await it.type("Carry on");
    await expect.poll(() => it.status(id)).toBe("succeeded");
    await expect.poll(it.heard).toContain("Choose the other");
  });

  test("is on the desk when it finishes while its person is away", async () => {
    await desk.leave();
    const it = await session(name, []);
    const item = await desk.item(`${it.name} has finished`);
    expect(item.detail).toMatch(
      isWoken ? /^done.*next prompt/s : /^done.*cannot be woken/s,
    );
    await desk.answer(item.id, { reason: "Now the notes" });
    if (!isWoken) await it.type("Carry on");
    await expect.poll(it.heard).toContain("Now the notes");
  });
});

test("opencode's own prompts can be answered in either place, and none follows a card", async () => {
  const names = ["by-phone", "ask-once", "by-key", "refused"];
  const it = await session(
    "opencode",
    names.map((one) => AGENTS.opencode.shell(`touch ${one}`)),
    {
      prepare: ({ project }) =>
        put(join(project, "opencode.json"), { permission: { bash: "ask" } }),
    },
  );
  const ends = (id, status) => expect.poll(() => it.status(id)).toBe(status);
  const first = await it.held();
  await it.shows("Permission required");
  await desk.decide(first, "approve");
  await ends(first, "succeeded");
  const once = await it.held();
  await desk.decide(once, "approve");
  await ends(once, "succeeded");
  const byKey = await it.held();
  await it.press("Enter");
  await ends(byKey, "succeeded");
  const refused = await it.held();
  await desk.decide(refused, "deny");
  await expect.poll(it.screen).not.toContain("Permission required");
  expect(names.filter(it.has)).toEqual(names.slice(0, 3));
  expect(await it.status(refused)).toBe("denied");
});

test("Codex's own prompt goes to the desk while its person is away", async () => {
  await desk.leave();
  const it = await session("codex", [AGENTS.codex.write("notes.md")], {
    args: ["-s", "read-only"],
  });
  const id = await it.held();
  await desk.decide(id, "approve");
  await expect.poll(() => it.status(id)).toBe("succeeded");
  expect(it.has("notes.md")).toBe(true);
});
