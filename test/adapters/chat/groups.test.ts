import { expect, onTestFinished, test } from "vitest";
import { groupLookup } from "../../../adapters/chat/groups.ts";
import { PLATFORMS } from "../../../adapters/chat/platforms.ts";
import { readSettings } from "../../../cli/settings.ts";
import { startDiscord, startSlack } from "../../fakes/index.mjs";

async function start(startFake) {
  const chat = await startFake();
  onTestFinished(() => {
    chat.heal();
    return chat.close();
  });
  const clock = { now: 1e6 };
  const directory = groupLookup(
    PLATFORMS,
    readSettings(chat.env).chat,
    () => clock.now,
  );
  chat.setMembers(chat.groups.rota, [chat.users.dev]);
  const isMember = (account = chat.users.dev, group = chat.groups.rota) =>
    directory.isMember(chat.name, group, account);
  return { chat, clock, isMember };
}

test("an old yes stands in neither for a silence nor after the clock is set back", async () => {
  const { chat, clock, isMember } = await start(startSlack);
  expect(await isMember()).toBe(true);
  clock.now -= 1;
  chat.fail("members", "stall");
  await expect(isMember()).rejects.toThrow("did not answer in time");
  await expect(isMember()).rejects.toThrow("did not answer in time");
});

test("a missing scope is named", async () => {
  const { chat, isMember } = await start(startSlack);
  chat.revoke("usergroups:read");
  await expect(isMember()).rejects.toThrow("Add usergroups:read");
});

test("someone who left the server is no member, and an unknown role is a fault", async () => {
  const { chat, isMember } = await start(startDiscord);
  chat.guild.departed.add(chat.users.dev);
  expect(await isMember()).toBe(false);
  await expect(isMember(chat.users.dev, chat.groups.missing)).rejects.toThrow(
    "has no role",
  );
});
