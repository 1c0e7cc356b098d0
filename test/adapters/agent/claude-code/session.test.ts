import { expect, test } from "vitest";
import { launchDesk, scratch } from "../bin.ts";
import { realDesk } from "../real-desk.ts";
import { bash, hook, toolEvent } from "./events.ts";

const desk = realDesk(`
policy: { default_mode: risk }
policies: [{ match: [claude.Read, claude.AskUserQuestion, claude.ExitPlanMode], action: always_run }]
`);
const STOP = { hook_event_name: "Stop", session_id: "session-1" };

async function choose(title, choice) {
  const id = await desk.item(title);
  await desk.lead.post(`/v1/items/${id}/actions`, {
    action: "resolve",
    choice,
  });
}

test.each([
  ["a signal", (child) => child.kill("SIGTERM")],
  ["the agent's going", (child) => child.stdout.destroy()],
])("%s withdraws the hold", async (_, interrupt) => {
  const agent = await desk.agent();
  const input = JSON.stringify(bash("git push"));
  const run = launchDesk(["hook", "claude-code"], { env: agent.env, input });
  const id = await agent.held();
  interrupt(run.child);
  expect((await run.ended).code).toBe(2);
  expect(await agent.status(id)).toBe("cancelled");
});

test("a turn that ends with no word of an approved call leaves its result unknown", async () => {
  const agent = await desk.agent();
  const home = scratch();
  const asked = hook(bash("git push"), agent.env, [], home);
  const id = await agent.held();
  await desk.decide(id, "approve");
  await asked;
  await hook(STOP, agent.env, [], home);
  expect(await agent.status(id)).toBe("used");
});

test("unattended, a question is answered from the desk; else it is left to the terminal", async () => {
  const { env } = await desk.agent();
  const questions = [
    {
      question: "Which colour?",
      options: [{ label: "Red" }, { label: "Blue" }],
    },
  ];
  const event = toolEvent("AskUserQuestion", { questions });
  expect((await hook(event, env)).stdout).toBe("");
  const unanswered = await hook(event, env, ["--unattended", "--wait", "0"]);
  expect(unanswered.decision).toBe("deny");
  await choose("Which colour?", "Blue");
  const { output } = await hook(event, env, ["--unattended"]);
  expect(output.updatedInput).toEqual({
    questions,
    answers: { "Which colour?": "Blue" },
  });
});

const NO_WAIT = ["--unattended", "--wait", "0"];
const asking = (...texts) =>
  toolEvent("AskUserQuestion", {
    questions: texts.map((question) => ({
      question,
      options: [{ label: "Yes" }],
    })),
  });

test.each([
  ["Delete the next one?", "Yes", asking("Delete the next one?")],
  ["this plan", "Approve the plan", toolEvent("ExitPlanMode", { plan: "Go" })],
])(
  "an answer to %s serves once, and a repeat waits for a person",
  async (title, choice, event) => {
    const { env } = await desk.agent();
    for (let time = 0; time < 2; time++) {
      expect((await hook(event, env, NO_WAIT)).decision).toBe("deny");
      await choose(title, choice);
      expect((await hook(event, env, NO_WAIT)).decision).toBe("allow");
    }
  },
);

test("an answer is kept for the repeat while another question of its dialog waits", async () => {
  const { env } = await desk.agent();
  const ask = () => hook(asking("Keep logs?", "Keep backups?"), env, NO_WAIT);
  await ask();
  await choose("Keep logs?", "Yes");
  const { reason } = await ask();
  expect(reason).toContain("Timed out");
  expect(reason).not.toContain("Yes");
  await choose("Keep backups?", "Yes");
  expect((await ask()).output.updatedInput.answers).toEqual({
    "Keep logs?": "Yes",
    "Keep backups?": "Yes",
  });
});

test.each([
  ["Approve the plan", "allow"],
  ["Keep planning", "deny"],
])(
  "a plan that the policy lets pass still needs a person: %s",
  async (choice, decision) => {
    const { env } = await desk.agent();
    const asked = hook(toolEvent("ExitPlanMode", { plan: "Paint it." }), env, [
      "--unattended",
    ]);
    await choose("this plan", choice);
    expect((await asked).decision).toBe(decision);
  },
);

test("over HTTP a call is allowed, held and reported, and hanging up withdraws it", async () => {
  const agent = await desk.agent();
  const post = (event, signal?) =>
    fetch(`${agent.url}/v1/hooks/claude-code?root=/home/dev/shop`, {
      method: "POST",
      headers: { authorization: `Bearer ${agent.token}` },
      body: JSON.stringify(event),
      signal,
    }).then((response) => response.json());
  expect(await post(toolEvent("Read", { file_path: "a" }))).toEqual({});

  const push = bash("git push");
  const asked = post(push);
  const id = await agent.held();
  await desk.decide(id, "approve");
  expect((await asked).hookSpecificOutput.permissionDecision).toBe("allow");
  await post({ ...push, hook_event_name: "PostToolUse" });
  expect(await agent.status(id)).toBe("succeeded");

  const stop = new AbortController();
  post(bash("git push"), stop.signal).catch(() => {});
  const second = await agent.held();
  stop.abort();
  await expect.poll(() => agent.status(second)).toBe("cancelled");
});
