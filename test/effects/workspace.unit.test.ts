// What a hook's facts about the workspace change: worktrees, the agent's own folder, and its processes.
import { describe, expect, test } from "vitest";
import { placeOf } from "../../src/effects/place.ts";
import { planOf } from "../../src/effects/plan.ts";
import { effectsIn, WORKSPACE } from "./judged.ts";

const having = (facts) => ({ workspace: { ...WORKSPACE, ...facts } });

describe("another worktree", () => {
  const context = having({
    worktrees: ["/home/dev/fix", "/tmp/trial", "/home/dev/app/side", "/home"],
  });

  test.each([
    ["cd ../fix && npm test && git commit -am x", ["edit", "run"]],
    ["rm -r ../fix/dist", ["edit"]],
    ["rm -r ../fix/src", ["destroy", "edit"]],
    ["rm -r /tmp/trial", ["destroy", "edit"]],
    ["rm -r /tmp/tri*", ["destroy", "edit"]],
    ["cat ../fix/.env", ["secret"]],
    ["touch ../fix/.git", ["edit", "system"]],
    ["touch ../fix/.claude/settings.json", ["edit", "gate"]],
    ["touch ../fixed/a ../fix/../b", ["outside"]],
    ["cd ../fix && git push", ["ship"]],
    ["cd side && git push", ["ship"]],
    ["git worktree remove ../fix", ["edit", "outside"]],
    ["git worktree add ../new", ["outside"]],
  ])("%s is %j", (command, effects) => {
    expect(effectsIn(command, context)).toEqual(effects);
  });

  test("is reset only if a checkpoint holds its own files", () => {
    const resetWith = (covers) =>
      effectsIn(
        "git -C ../fix reset --hard",
        having({ worktrees: ["/home/dev/fix"], checkpoint: { covers } }),
      );
    expect(resetWith(["/home/dev/fix"])).toEqual(["edit"]);
    expect(resetWith(["/home/dev/app"])).toContain("destroy");
  });

  test("is the checkout around an agent's own worktree, unless the hook lists them", () => {
    const root = "/home/dev/app/.claude/worktrees/fix";
    const file = "/home/dev/app/a.ts";
    expect(placeOf(file, having({ root }))).toEqual(["workspace"]);
    expect(placeOf(file, having({ root, worktrees: [] }))).toEqual(["outside"]);
    const inHome = having({ root: "/home/dev/.claude/worktrees/fix" });
    expect(placeOf(file, inHome)).toEqual(["outside"]);
  });
});

describe.each([
  ["/srv/agent", { agent_folder: "/srv/agent" }],
  ["/tmp/agent", { agent_folder: "/tmp/agent" }],
  ["/home/dev/.claude-work", {}],
])("the agent's own folder at %s", (folder, facts) => {
  test.each([
    ["plans/a.md", ["notes"]],
    ["projects/-home-dev-app/memory/MEMORY.md", ["notes"]],
    ["skills/a/SKILL.md", ["outside"]],
    ["plans/../settings.json", ["outside", "gate"]],
    ["hooks/a.sh", ["outside", "hooks"]],
    [".credentials.json", ["outside", "secret"]],
    [".claude.json", ["outside", "secret", "gate"]],
  ])("has %s in %j", (path, places) => {
    expect(placeOf(`${folder}/${path}`, having(facts))).toEqual(places);
  });

  test("cannot be moved away", () => {
    expect(effectsIn(`mv ${folder} /tmp/off`, having(facts))).toContain("gate");
  });
});

test.each([
  ["config.toml", "gate"],
  ["hooks.json", "gate"],
  ["plugin/a.js", "gate"],
  ["auth.json", "secret"],
  ["memories/a.md", "notes"],
])("in the folder of any agent, %s is %s", (path, place) => {
  const context = having({ agent_folder: "/srv/agent" });
  expect(placeOf(`/srv/agent/${path}`, context)).toContain(place);
});

describe("stopping a process", () => {
  const context = having({
    processes: [4242],
    process_searches: ["port 3000", "line vite dev", "name vite"],
  });

  test.each([
    "kill 4242",
    "kill -s TERM -- -4242",
    "kill -9 $(lsof -ti :3000)",
    "lsof -ti:3000 -sTCP:LISTEN | xargs kill",
    "fuser -k 3000/tcp",
    "pkill -9 -f 'vite dev'",
    "kill $(pgrep -f 'vite dev')",
    "killall vite",
  ])("%s is run if the session started it", (command) => {
    expect(effectsIn(command, context)).toEqual(["run"]);
    expect(effectsIn(command)).toEqual(["system"]);
  });

  test.each([
    "kill 4242 1",
    "kill -4242 1",
    "kill -9 -1 4242",
    "kill $(lsof -ti :3000 -u dev)",
    "kill $(lsof -ti :3000; echo 1)",
    "kill $(lsof -ti :5432)",
    "pkill -v -f 'vite dev'",
    "pkill -f vite dev",
    "killall vite node",
  ])("%s could stop others", (command) => {
    expect(effectsIn(command, context)).toEqual(["system"]);
  });

  test("the plan names the searches that the hook should make", () => {
    const line = "kill $(lsof -ti :3000); pkill -f 'vite dev'; ls";
    expect(planOf(line, having({})).processSearches).toEqual([
      "port 3000",
      "line vite dev",
    ]);
  });
});
