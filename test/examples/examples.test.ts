import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { findProgram } from "../../scripts/programs.mjs";
import { launch, ROOT, scratch } from "../adapters/agent/bin.ts";
import { realDesk } from "../adapters/agent/real-desk.ts";

const desk = realDesk("policy: { default_mode: risk }");

function example(file, env, cwd = undefined) {
  const program = file.endsWith(".py")
    ? findProgram("python")
    : process.execPath;
  return launch(program, [join(ROOT, "examples", file)], { env, cwd });
}

test.each([
  ["approve", "Refunded 74000 cents"],
  ["deny", "Denied by lead: Checked"],
])(
  "the Vercel AI agent's model hears the result of %s",
  async (action, heard) => {
    const agent = await desk.agent();
    const run = example("vercel-ai-agent.mjs", agent.env);
    await desk.decide(await agent.held(), action, "Checked");
    expect(await run.ended).toMatchObject({
      code: 0,
      stdout: expect.stringContaining(heard),
    });
  },
);

test("the Python agent outlives its own restart and the desk's, and sends once", async () => {
  const agent = await desk.agent();
  const folder = scratch();
  const first = example("durable_agent.py", agent.env, folder);
  await expect.poll(() => first.output.stdout).toContain("Waiting");
  const id = await agent.held();
  first.child.kill("SIGKILL");
  expect((await first.ended).stdout).not.toContain("Sent");

  const second = example("durable_agent.py", agent.env, folder);
  await expect.poll(() => second.output.stdout).toContain(id);
  await desk.restart();
  await desk.decide(id, "approve");
  const { code, stdout } = await second.ended;
  expect([code, stdout.match(/Sent/g), await agent.status(id)]).toEqual([
    0,
    ["Sent"],
    "succeeded",
  ]);
  expect(readdirSync(folder)).toEqual([]);
});

test("the Python agent learns of a denial that came while it was down", async () => {
  const agent = await desk.agent();
  const folder = scratch();
  const first = example("durable_agent.py", agent.env, folder);
  await expect.poll(() => first.output.stdout).toContain("Waiting");
  first.child.kill("SIGKILL");
  await desk.decide(await agent.held(), "deny", "Too early");
  expect(await example("durable_agent.py", agent.env, folder).ended).toEqual({
    code: 1,
    stdout: "",
    stderr: "Not sent (denied): Too early\n",
  });
});
