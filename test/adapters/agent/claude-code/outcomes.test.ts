import { expect, test } from "vitest";
import { servedDesk } from "../served-desk.ts";
import { bash } from "./events.ts";

const desk = servedDesk("policy: { default_mode: risk }");
const MIB = 1024 * 1024;

/** `raw` stands in the JSON for the value "RAW". */
function post(agent, event, raw = "") {
  return fetch(`${agent.url}/v1/hooks/claude-code?root=/home/dev/shop`, {
    method: "POST",
    headers: { authorization: `Bearer ${agent.token}` },
    body: JSON.stringify(event).replace('"RAW"', () => raw),
  });
}

/** Has a call approved, and gives a function that sends an event about it and reads the hold. */
async function approved() {
  const agent = await desk.agent();
  const push = bash("git push");
  const asked = post(agent, push);
  const id = await agent.held();
  await desk.decide(id, "approve");
  await asked;
  return async (hook_event_name, fields = {}, raw = "") => {
    const event = { ...fields, ...push, hook_event_name };
    expect((await post(agent, event, raw)).status).toBe(200);
    return agent.read(id);
  };
}

const AWKWARD = [
  ["over 1 MiB", JSON.stringify('"}\\\n'.repeat(MIB)), 413],
  ["half an emoji", '"\\ud83d"', 400],
  ["a 19-digit number", "1234567890123456789", 400],
  ["a duplicate key", '{"a":1,"a":2}', 400],
  ["deep nesting", "[".repeat(100_000) + "]".repeat(100_000), 400],
];

test.each(AWKWARD)(
  "an outcome is recorded whatever the output: %s",
  async (_, raw) => {
    const tell = await approved();
    const fields = { tool_response: { stdout: "RAW" } };
    expect((await tell("PostToolUse", fields, raw)).status).toBe("succeeded");
  },
);

test.each(AWKWARD)(
  "a call's arguments are still read strictly: %s",
  async (_, raw, status) => {
    const event = bash("ls", { extra: "RAW" });
    expect((await post(await desk.agent(), event, raw)).status).toBe(status);
  },
);

test("a call cannot pass for an outcome by naming its event twice", async () => {
  const event = { ...bash("ls"), last: "RAW" };
  const raw = '0,"hook_event_name":"PostToolUse"';
  expect((await post(await desk.agent(), event, raw)).status).toBe(400);
});

test("a failure keeps the start of a long error", async () => {
  const tell = await approved();
  const error = `Exit code 1\ncurl timed out \ud83d${"\\\u0001".repeat(MIB)}`;
  expect(await tell("PostToolUseFailure", { error })).toMatchObject({
    status: "failed",
    outcome: expect.stringMatching(/^Exit code 1\ncurl timed out/),
  });
});

test.each([
  ["Stop", { last_assistant_message: "Done \ud83d" }],
  ["SessionEnd", {}],
  ["PostToolUseFailure", { error: "Stopped", is_interrupt: true }],
  ["PostToolUseFailure", { error: "MCP error -32001: Request timed out" }],
  ["PostToolUseFailure", { error: "MCP error -31098: The server has ended." }],
])("%s with %j leaves the result unknown", async (name, fields) => {
  const tell = await approved();
  expect((await tell(name, fields)).status).toBe("used");
});

test("a refusal by Claude Code's own rules is recorded", async () => {
  const tell = await approved();
  expect((await tell("PermissionDenied")).status).toBe("failed");
});
