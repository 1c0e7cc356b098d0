import { once } from "node:events";
import { Client, Routes } from "discord.js";
import { afterEach, beforeEach, expect, test } from "vitest";
import { hasSpec } from "./discord/spec.mjs";
import { startDiscord } from "./index.mjs";

const V2 = 32768;
const display = (content) => ({ type: 10, content });
const button = { type: 2, style: 4, label: "Deny", custom_id: "deny" };
const row = (...components) => ({ type: 1, components });
const input = { type: 4, custom_id: "reason", style: 2 };

let discord;
let client;
const post = (body, channel = discord.channels.approvals) =>
  client.rest.post(Routes.channelMessages(channel), { body });

beforeEach(async () => {
  discord = await startDiscord();
  const rest = { api: discord.env.DISCORD_API_URL };
  client = new Client({ intents: ["Guilds"], rest });
  const ready = once(client, "clientReady");
  await client.login(discord.env.DISCORD_TOKEN);
  await ready;
});

afterEach(async () => {
  await client.destroy();
  await discord.close();
});

test("a click opens a form, and its answer updates the card", async () => {
  client.on("interactionCreate", async (interaction) => {
    if (interaction.isButton()) {
      const components = [{ type: 18, label: "Reason", component: input }];
      await interaction.showModal({ custom_id: "why", title: "T", components });
    } else {
      const reason = interaction.fields.getTextInputValue("reason");
      await interaction.update({ components: [display(reason)] });
    }
  });
  const { lead } = discord.users;
  await post({
    flags: V2,
    components: [display(`<@${lead}> @everyone \`a*b\``), row(button)],
    allowed_mentions: { users: [lead] },
  });
  const [card] = discord.messages();
  expect(card).toMatchObject({ buttons: ["Deny"], pings: [lead] });
  expect(card.text).toContain("@everyone a*b");
  const form = await (await discord.click(card, "Deny", lead)).opened();
  await form.submit({ Reason: "Too much" });
  expect(discord.messages()).toMatchObject([{ text: "Too much", buttons: [] }]);
  expect(discord.violations).toEqual([]);
});

test("a command is answered privately, with a file", async () => {
  const options = [{ type: 3, name: "code", description: "Code" }];
  await client.application.commands.create({
    name: "desk",
    description: "Desk",
    options: [{ type: 1, name: "pair", description: "Pair", options }],
  });
  client.on("interactionCreate", async (interaction) => {
    await interaction.deferReply({ flags: 64 });
    await interaction.editReply({
      content: interaction.options.getString("code"),
      files: [{ name: "call.txt", attachment: Buffer.from("é") }],
    });
  });
  const seen = await discord.command(discord.users.cfo, "pair AB-12");
  await seen.shown("AB-12");
  expect(seen.files).toMatchObject([{ name: "call.txt", text: "é" }]);
  expect(discord.messages()).toEqual([]);
});

test.each([
  ["long content", { content: "x".repeat(2001) }],
  ["a repeated custom_id", { components: [row(button, button)] }],
  ["content beside V2", { flags: V2, content: "x" }],
  [
    "too much V2 text",
    { flags: V2, components: Array(2).fill(display("x".repeat(2001))) },
  ],
  [
    "too much embed text",
    { embeds: Array(2).fill({ description: "x".repeat(3001) }) },
  ],
])("a message with %s is refused", async (_, body) => {
  await expect(post(body)).rejects.toMatchObject({ code: 50035 });
  expect(discord.violations).toHaveLength(1);
});

test.skipIf(!hasSpec)(
  "a body is checked against Discord's OpenAPI file (skipped without the file)",
  async () => {
    await expect(post({ content: "x", tts: "yes" })).rejects.toThrow("/tts");
  },
);

test("a lost reply is stored twice, unless a nonce is enforced", async () => {
  discord.fail("post", "lost_reply");
  await post({ content: "twice" });
  discord.fail("post", "lost_reply");
  await post({ content: "once", nonce: "n", enforce_nonce: true });
  const texts = discord.messages().map(({ text }) => text);
  expect(texts).toEqual(["twice", "twice", "once"]);
});

test("closed DMs and a hidden channel are refused, but are not violations", async () => {
  discord.closeDms(discord.users.cfo);
  await expect(client.users.send(discord.users.cfo, "x")).rejects.toMatchObject(
    { code: 50007 },
  );
  await expect(
    post({ content: "x" }, discord.channels.uninvited),
  ).rejects.toMatchObject({ code: 50001 });
  expect(discord.violations).toEqual([]);
});

test("the client resumes after a dropped socket", async () => {
  const resumed = once(client, "shardResume");
  discord.dropSockets();
  expect(discord.connected).toBe(false);
  await resumed;
  expect(discord.connected).toBe(true);
});
