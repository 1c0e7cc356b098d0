import { expect, onTestFinished, test } from "vitest";
import { startDiscord, startSlack } from "../fakes/index.mjs";
import { freePort, startRedis } from "../support/redis.mjs";
import { folderFor } from "./init/folder.ts";

async function examine(folder, env?) {
  const { code, stdout } = await folder.desk(["doctor", "--json"], { env });
  const troubles = JSON.parse(stdout)
    .checks.filter(({ result, name }) => result !== "ok" && name !== "Service")
    .map(({ name, found, fix = "" }) => `${name}: ${found} ${fix}`);
  return { code, troubles };
}

function withChat(chat, channels = ["approvals"]) {
  const { name, users } = chat;
  const listed = channels.map(
    (one) => `  ${one}: { ${name}: ${chat.channels[one]} }\n`,
  );
  const team = `people: { lead: { ${name}: ${users.lead} } }\nmanagers: [lead]\nchannels:\n${listed.join("")}`;
  return folderFor(chat, { team, env: chat.env });
}

const like = (...patterns) => patterns.map((one) => expect.stringMatching(one));

test.each([startSlack, startDiscord])(
  "a sound set-up passes, and nothing is posted (%#)",
  async (start) => {
    const chat = await start();
    expect(await examine(await withChat(chat))).toEqual({
      code: 0,
      troubles: [],
    });
    expect([
      chat.messages(),
      chat.dms(chat.users.lead),
      chat.violations,
    ]).toEqual([[], [], []]);
  },
);

test("each fault in Slack is named with its fix", async () => {
  const slack = await startSlack();
  const folder = await withChat(slack, ["approvals", "uninvited", "missing"]);
  slack.revoke("commands");
  expect(await examine(folder)).toEqual({
    code: 1,
    troubles: like(
      /missing commands.*reinstall/,
      /uninvited.*\/invite/,
      /missing.*Check the id/,
    ),
  });
  const { troubles } = await examine(folder, { SLACK_BOT_TOKEN: "xoxb-wrong" });
  expect(troubles).toEqual(like(/invalid_auth.*SLACK_BOT_TOKEN/));
});

test("each fault in Discord is named with its fix", async () => {
  const discord = await startDiscord();
  const folder = await withChat(discord, ["approvals", "uninvited", "missing"]);
  discord.revoke("SendMessages");
  expect(await examine(folder)).toEqual({
    code: 1,
    troubles: like(
      /approvals.*lacks Send Messages/,
      /uninvited.*View Channel/,
      /missing.*Check the id/,
    ),
  });
  const { troubles } = await examine(folder, { DISCORD_TOKEN: "wrong" });
  expect(troubles).toEqual(like(/Reset Token/));
});

test("a broken policy, a missing Redis and an unreachable platform are all named in one run", async () => {
  const folder = await folderFor(undefined, {
    policy: "policies:\n  - { match: a, action: maybe }\n",
  });
  const REDIS_URL = `redis://:made-up@127.0.0.1:${await freePort()}`;
  const { code, troubles } = await examine(folder, {
    REDIS_URL,
    DISCORD_TOKEN: "x",
  });
  expect(code).toBe(1);
  expect(troubles).toEqual(
    like(/policy.yaml.*2/, /Cannot reach Redis/, /no answer from Discord/),
  );
  expect(troubles.join()).not.toContain("made-up");
});

test("a Redis that may forget is a warning", async () => {
  const redis = await startRedis();
  onTestFinished(() => redis.close());
  expect(await examine(await folderFor(), { REDIS_URL: redis.url })).toEqual({
    code: 0,
    troubles: like(/restart loses.*Set appendonly yes/),
  });
});

test("a running service is found and left running, and a bad DESK_TOKEN is named", async () => {
  const folder = await folderFor();
  await folder.start();
  expect((await folder.desk(["doctor"])).stdout).toContain("✓ Service: ready");
  expect((await examine(folder, { DESK_TOKEN: "desk_0" })).troubles).toEqual(
    like(/DESK_TOKEN/),
  );
});

test("a Slack app whose Home tab is off gets a warning with the fix", async () => {
  const chat = await startSlack();
  chat.workspace.hasHomeTab = false;
  expect(await examine(await withChat(chat))).toEqual({
    code: 0,
    troubles: like(/Home tab: is off.*app_home_opened/),
  });
});
