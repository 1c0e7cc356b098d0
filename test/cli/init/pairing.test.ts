import { spawn } from "node:child_process";
import { once } from "node:events";
import { describe, expect, onTestFinished, test } from "vitest";
import { parse } from "yaml";
import { findProgram } from "../../../scripts/programs.mjs";
import { startDiscord, startSlack } from "../../fakes/index.mjs";
import { end, printed } from "../../support/redis.mjs";
import { DESK } from "../../support/service.mjs";
import { folderFor, tokenFlags } from "./folder.ts";

const CODE = /\/desk pair (\w{4}-\w{4})/;

async function startPairing(folder, chat, ...flags) {
  const child = folder.spawn(["init", ...tokenFlags(chat), "--pair", ...flags]);
  const exit = once(child, "close").then(([code]) => code);
  const [, code] = await printed(child, CODE);
  return { child, code, exit };
}

describe.each([
  ["slack", startSlack],
  ["discord", startDiscord],
])("on %s", (name, start) => {
  test("whoever types the code is paired, with the channel they type it in", async () => {
    const chat = await start();
    const folder = await folderFor(chat);
    const { code, exit } = await startPairing(folder, chat);
    await (await chat.command(chat.users.stranger, "pair AAAA-AAAA")).shown(
      "To pair",
    );
    const channel = chat.channels.finance;
    await (
      await chat.command(chat.users.lead, `pair ${code.toLowerCase()}`, {
        channel,
      })
    ).shown("paired");
    expect(await exit).toBe(0);
    expect(parse(folder.read("desk.yaml"))).toMatchObject({
      people: { owner: { [name]: chat.users.lead } },
      channels: { default: { [name]: channel } },
    });
    expect(chat.violations).toEqual([]);
  });

  test("pairing in a channel that the bot is not in is saved, and names the fix", async () => {
    const chat = await start();
    const folder = await folderFor(chat);
    const { child, code, exit } = await startPairing(folder, chat);
    const fix = printed(child, /Fix: .*(\/invite|View Channel)/);
    await chat.command(chat.users.lead, `pair ${code}`, {
      channel: chat.channels.uninvited,
    });
    await fix;
    expect(await exit).toBe(1);
    expect(folder.read("desk.yaml")).toContain(chat.users.lead);
  });

  test("a wait that runs out pairs nobody", async () => {
    const chat = await start();
    const folder = await folderFor(chat);
    const { code, stderr } = await folder.desk([
      "init",
      ...tokenFlags(chat),
      "--pair",
      "--wait",
      "1s",
    ]);
    expect([code, stderr]).toEqual([
      1,
      expect.stringContaining("Nobody typed the code"),
    ]);
  });
});

test("Ctrl-C takes Discord's pairing command away again", async () => {
  const discord = await startDiscord();
  const { child, exit } = await startPairing(await folderFor(discord), discord);
  child.kill("SIGINT");
  expect(await exit).toBe(1);
  expect(discord.guild.commands.size).toBe(0);
});

test("pairing does not share Slack's clicks with another connection", async () => {
  const slack = await startSlack();
  const folder = await folderFor(slack);
  await startPairing(folder, slack);
  const { code, stderr } = await folder.desk(["init", "--slack", "--pair"]);
  expect([code, stderr]).toEqual([
    1,
    expect.stringContaining("Stop it while you pair"),
  ]);
});

test("at a terminal the tokens are asked for unseen, and a DM pairs with no channel", async () => {
  const slack = await startSlack();
  const folder = await folderFor(slack);
  const inTerminal = ["-c", "import pty, sys; pty.spawn(sys.argv[1:])"];
  const child = spawn(
    findProgram("python"),
    [...inTerminal, process.execPath, DESK, "init", "--slack"],
    {
      cwd: folder.dir,
      env: folder.env,
    },
  );
  onTestFinished(() => end(child, "SIGKILL"));
  const everything = printed(child, /^[\s\S]*Ready\./);
  const { SLACK_APP_TOKEN, SLACK_BOT_TOKEN } = slack.env;
  for (const [prompt, typed] of [
    [/App-level token \(hidden\)/, SLACK_BOT_TOKEN],
    [/starts with xapp-[\s\S]*\(hidden\)/, ` ${SLACK_APP_TOKEN} `],
    [/Bot token \(hidden\)/, SLACK_BOT_TOKEN],
  ]) {
    await printed(child, prompt);
    child.stdin.write(`${typed}\r`);
  }
  const [, code] = await printed(child, CODE);
  await slack.command(slack.users.lead, `pair ${code}`, { dm: true });
  expect((await everything)[0]).not.toContain("-fake-");
  expect(parse(folder.read("desk.yaml")).channels).toBeUndefined();
  expect(folder.read(".env")).toContain(`SLACK_APP_TOKEN=${SLACK_APP_TOKEN}\n`);
});
