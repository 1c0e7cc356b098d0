import { once } from "node:events";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { startTelegram } from "../../fakes/index.mjs";
import { printed } from "../../support/redis.mjs";
import { folderFor, tokenFlags } from "./folder.ts";

const LINK = /t\.me\/decision_desk_bot\?start=([\w-]{9})/;

async function startPairing() {
  const chat = await startTelegram();
  const folder = await folderFor(chat);
  const child = folder.spawn(["init", ...tokenFlags(chat), "--pair"]);
  const exit = once(child, "close").then(([code]) => code);
  const [, code] = await printed(child, LINK);
  return { chat, folder, code, exit };
}

test("a token and a start link lead to a first card", async () => {
  const { chat, folder, code, exit } = await startPairing();
  const { lead, stranger } = chat.users;
  await (await chat.say(stranger, "/start AAAA-AAAA")).shown("To pair");
  await (await chat.say(lead, `/start ${code}`)).shown("paired");
  expect(await exit).toBe(0);
  await folder.start();
  await folder.desk(["demo"]);
  await chat.click(await chat.dm(lead, "Approval needed"), "Approve");
  await chat.dm(lead, "Approved by owner");
  expect(chat.refusals).toEqual([]);
});

test("the link for a group pairs the group too", async () => {
  const { chat, folder, code, exit } = await startPairing();
  const channel = chat.channels.finance;
  const start = `/start@decision_desk_bot ${code}`;
  await chat.say(chat.users.lead, start, { channel });
  expect(await exit).toBe(0);
  const { people, channels } = parse(folder.read("desk.yaml"));
  expect(String(people.owner.telegram)).toBe(chat.users.lead);
  expect(String(channels.default.telegram)).toBe(channel);
});

test("a code that an anonymous admin has shown to a group ends the pairing", async () => {
  const { chat, code, exit } = await startPairing();
  const channel = chat.channels.finance;
  const start = `/start@decision_desk_bot ${code}`;
  await chat.say(chat.users.lead, start, { channel, sender_chat: { id: -1 } });
  await chat.message("nobody was paired");
  expect(await exit).not.toBe(0);
});

test("doctor names each fault with its fix, posts nothing, and never shows the token", async () => {
  const chat = await startTelegram();
  const { approvals, finance, uninvited, missing } = chat.channels;
  const channels = Object.entries({ approvals, finance, uninvited, missing })
    .map(([name, id]) => `${name}: { telegram: ${id} }`)
    .join(", ");
  const team = `people: { lead: { telegram: ${chat.users.lead} } }\nmanagers: [lead]\nchannels: { ${channels} }`;
  const folder = await folderFor(chat, { team, env: chat.env });
  async function troubles(env?) {
    const { stdout } = await folder.desk(["doctor", "--json"], { env });
    expect(stdout).not.toContain("made-up");
    return JSON.parse(stdout)
      .checks.filter(({ result, name }) => result !== "ok" && /^Tel/.test(name))
      .map(({ name, found, fix }) => `${name}: ${found} ${fix}`)
      .join("\n");
  }
  chat.world.webhook = "https://other.test/hook";
  chat.upgrade(finance, "-1001400000999");
  chat.closeDms(chat.users.lead);
  expect((await troubles()).split("\n")).toEqual(
    [
      /webhook.*deleteWebhook/,
      /finance.*Put -1001400000999/,
      /uninvited.*Add the bot/,
      /missing.*Check the id/,
      /lead.*press Start/,
    ].map((one) => expect.stringMatching(one)),
  );
  expect(await troubles({ TELEGRAM_TOKEN: "1:made-up" })).toMatch(
    /^.*401.*BotFather.*$/,
  );
  expect(chat.world.messages).toEqual([]);
});

test("doctor finds a closed General topic, and leaves nothing in an open one", async () => {
  const chat = await startTelegram();
  const { approvals, finance } = chat.channels;
  chat.makeForum(approvals);
  chat.makeForum(finance, { isGeneralClosed: true });
  const channels = `default: { telegram: ${approvals} }, finance: { telegram: ${finance} }`;
  const team = `people: { lead: { telegram: ${chat.users.lead} } }\nmanagers: [lead]\nchannels: { ${channels} }`;
  const folder = await folderFor(chat, { team, env: chat.env });
  const { stdout } = await folder.desk(["doctor", "--json"]);
  const { checks } = JSON.parse(stdout);
  expect(
    checks.filter(({ name }) => /^Telegram channel/.test(name)),
  ).toMatchObject([
    { result: "ok" },
    {
      found: expect.stringContaining("TOPIC_CLOSED"),
      fix: expect.stringContaining("Reopen"),
    },
  ]);
  expect(chat.messages()).toEqual([]);
});
