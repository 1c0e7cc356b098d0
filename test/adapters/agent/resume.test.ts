// A call that only a pause held is allowed when the pause ends, with no approval.
import { expect, test } from "vitest";
import { DeskClient } from "../../../adapters/agent/index.ts";
import { scratch } from "./bin.ts";
import { bash, hook } from "./claude-code/events.ts";
import { connectV1, FILESYSTEM, throughProxy } from "./mcp/clients.ts";
import { servedDesk } from "./served-desk.ts";

const desk = servedDesk("policy: { default_mode: allow_all }");

async function throughClient(agent) {
  await new DeskClient(agent).guard(
    { connector: "crm", action: "sync" },
    () => "done",
  )({});
}

async function throughHook({ env }) {
  const [event, home] = [bash("ls"), scratch()];
  expect(await hook(event, env, [], home)).toMatchObject({
    code: 0,
    stdout: "",
  });
  await hook({ ...event, hook_event_name: "PostToolUse" }, env, [], home);
}

async function throughMcp({ env }) {
  const { call } = await connectV1(throughProxy([FILESYSTEM, scratch()]), env);
  expect((await call("list_allowed_directories", {})).isError).toBeFalsy();
}

test.each([
  ["the client", throughClient],
  ["the hook", throughHook],
  ["the proxy", throughMcp],
])("%s runs a call that resume lets go, and reports it", async (_, run) => {
  const agent = await desk.agent();
  await desk.lead.post("/v1/pause", {});
  const running = run(agent);
  const id = await agent.held();
  await desk.lead.post("/v1/resume");
  await running;
  await expect.poll(() => agent.status(id)).toBe("succeeded");
});
