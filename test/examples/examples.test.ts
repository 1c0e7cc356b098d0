import { once } from "node:events";
import { readdirSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { Queue } from "bullmq";
import { Redis } from "ioredis";
import { expect, onTestFinished, test } from "vitest";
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

test("the queue's consumer runs an approval once, though it arrives twice, and a denial never", async () => {
  const env = { DESK_QUEUE_URL: desk.service.redis };
  const consumer = example("queue/consumer.mjs", env);
  const produceAnd = async (action) => {
    const { stdout } = await example("queue/producer.mjs", env).ended;
    await desk.decide(
      await desk.item("stripe.create_refund"),
      action,
      "Checked",
    );
    return stdout.trim().split(" ").at(-1);
  };
  const execution_id = await produceAnd("approve");
  await expect.poll(() => consumer.output.stdout).toContain("Refunded");

  const connection = new Redis(env.DESK_QUEUE_URL);
  const decisions = new Queue("desk-decisions-billing", { connection });
  onTestFinished(() => decisions.close().then(() => connection.disconnect()));
  await decisions.add("approved", {
    execution_id,
    valid_until: "2999-01-01T00:00:00Z",
  });
  await expect.poll(() => consumer.output.stdout).toContain("Already settled");

  await produceAnd("deny");
  await expect
    .poll(() => consumer.output.stdout)
    .toContain("Not refunded (denied): Checked");
  expect(consumer.output.stdout.match(/Refunded/g)).toHaveLength(1);
});

test.each(["queue/producer.mjs", "queue/consumer.mjs"])(
  "%s speaks TLS to REDISS:// in capitals",
  async (file) => {
    const server = createServer().listen(0, "127.0.0.1");
    onTestFinished(() => void server.close());
    await once(server, "listening");
    const DESK_QUEUE_URL = `REDISS://:hunter2@127.0.0.1:${server.address().port}`;
    const { child } = example(file, { DESK_QUEUE_URL });
    const [socket] = await once(server, "connection");
    const [bytes] = await once(socket, "data");
    socket.destroy();
    child.kill();
    const TLS_HANDSHAKE = 0x16;
    expect(bytes[0]).toBe(TLS_HANDSHAKE);
  },
);
