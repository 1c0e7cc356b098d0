import { Queue } from "bullmq";
import { Redis } from "ioredis";
import { describe, expect, onTestFinished, test } from "vitest";
import { FAKES, PLATFORMS, POLICY, teamFor } from "../contract/rig.ts";
import { MAIL } from "../support/desk.ts";
import { makeService } from "../support/service.mjs";

/** The built command with these platforms on, not yet started. */
async function prepare(...names) {
  const fakes = await Promise.all(names.map((name) => FAKES[name]()));
  const env = Object.assign({}, ...fakes.map((fake) => fake.env));
  const service = await makeService({
    team: teamFor(fakes),
    policy: POLICY,
    env,
  });
  onTestFinished(async () => {
    await service.close();
    await Promise.all(fakes.map((fake) => fake.close()));
    expect(fakes.flatMap(({ violations }) => violations)).toEqual([]);
  });
  const readiness = async () => (await service.api().get("/readyz")).status;
  const ready = async () => {
    await Promise.all(fakes.map((fake) => fake.ready()));
    await expect.poll(readiness).toBe(200);
  };
  return { service, chat: fakes[0], fakes, readiness, ready };
}

describe.each(PLATFORMS)("desk start with %s", (name) => {
  test("a job on the queue becomes a card, and a click its decision, with each role in its own process", async () => {
    const { service, chat, ready } = await prepare(name);
    for (const role of ["api", "worker", "chat"])
      await service.start(["--only", role]);
    await ready();
    const connection = new Redis(service.redis);
    onTestFinished(() => connection.disconnect());
    const job = { ...MAIL, agent: "runtime", execution_id: "run-1" };
    await new Queue("desk-intake", { connection }).add("pending_approval", job);
    await chat.click(
      await chat.message("gmail.send"),
      "Approve",
      chat.users.lead,
    );
    const decisions = new Queue("desk-decisions-runtime", { connection });
    await expect
      .poll(() => decisions.getWaiting())
      .toMatchObject([
        {
          name: "approved",
          data: { execution_id: "run-1", decided_by: "lead" },
        },
      ]);
    await chat.message("Approved by lead");
    expect(await service.stop()).toBe(0);
    await expect.poll(() => chat.connected).toBe(false);
  });

  test("a card posted just before a kill -9 of the service and Redis is found again, and works", async () => {
    const { service, chat, ready } = await prepare(name);
    await service.start();
    const agent = await service.agent();
    const unanswered = chat.fail("post", "delay");
    expect((await agent.post("/v1/calls", MAIL)).status).toBe(202);
    const card = await chat.message("gmail.send");
    await service.stop("SIGKILL");
    service.killEmbeddedRedis();
    unanswered.clear();

    await service.start();
    await ready();
    await chat.click(card, "Approve", chat.users.lead);
    expect((await agent.post("/v1/calls?wait=30", MAIL)).body.status).toBe(
      "approved",
    );
    expect((await agent.post("/v1/calls", MAIL)).status).toBe(409);
    await chat.message("The agent collected it");
    // Telegram has no history in which to find it, so there it is posted again.
    expect(chat.messages()).toHaveLength(name === "telegram" ? 2 : 1);
  });

  test("a platform that is away does not stop the start, and gets its cards when it is back", async () => {
    const { service, chat, readiness, ready } = await prepare(name);
    chat.fail("*", "server_error", { times: Infinity });
    await service.start();
    await (await service.agent()).post("/v1/calls", MAIL);
    expect(await readiness()).toBe(503);
    chat.heal();
    await ready();
    await chat.click(
      await chat.message("gmail.send"),
      "Approve",
      chat.users.lead,
    );
    await chat.message("Approved by lead");
    expect(service.output).not.toContain("unexpected failure");
  });
});

test.each([
  ["SLACK_BOT_TOKEN", "slack"],
  ["SLACK_APP_TOKEN", "slack"],
  ["DISCORD_TOKEN", "discord"],
  ["TELEGRAM_TOKEN", "telegram"],
])("a wrong %s is one line that names it", async (variable, name) => {
  const { service } = await prepare(name);
  const { code, stderr } = await service.desk(["start"], {
    env: { [variable]: "mistyped" },
  });
  expect(code).toBe(2);
  expect(stderr.trim().split("\n")).toEqual([
    expect.stringContaining(variable),
  ]);
  expect(stderr).not.toContain("mistyped");
});

test("Discord uploads a long call with Slack's client loaded too", async () => {
  const { service, fakes, ready } = await prepare(...PLATFORMS);
  const [slack, discord] = fakes;
  await service.start();
  await ready();
  const body = `${"A long letter.\n".repeat(5000)}The end`;
  await (await service.agent()).post("/v1/calls", { ...MAIL, args: { body } });
  const seen = await discord.click(
    await discord.message("gmail.send"),
    "Review",
    discord.users.lead,
  );
  const review = await seen.shown("in this file");
  expect(seen.files[0].text).toContain("│ The end");
  await discord.click(review, "Approve");
  await slack.message("Approved by lead");
});
