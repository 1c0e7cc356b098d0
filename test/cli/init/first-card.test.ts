import { expect, test } from "vitest";
import { PERMISSIONS } from "../../../adapters/discord/invite.ts";
import { SCOPES } from "../../../adapters/slack/manifest.ts";
import { startDiscord, startSlack } from "../../fakes/index.mjs";
import { folderFor, tokenFlags } from "./folder.ts";

test.each([
  ["slack", () => startSlack({ scopes: SCOPES })],
  ["discord", () => startDiscord({ permissions: PERMISSIONS })],
])(
  "on %s, what init asks for is enough for a first card, a lost reply and a digest",
  async (name, start) => {
    const chat = await start();
    const folder = await folderFor(chat);
    const { lead } = chat.users;
    const ids = [
      `--${name}-user`,
      lead,
      `--${name}-channel`,
      chat.channels.approvals,
    ];
    await folder.desk(["init", ...tokenFlags(chat), ...ids]);
    await folder.start();
    await chat.ready();
    chat.fail("post", "lost_reply");
    await folder.desk(["demo"]);
    await expect.poll(() => chat.messages()).toHaveLength(3);
    for (const card of chat.messages()) await chat.click(card, "Approve", lead);
    await expect
      .poll(() => chat.messages().map(({ text }) => /Approved by/.test(text)))
      .toEqual([true, true, true]);
    await folder.desk(["digest"]);
    await chat.dm(lead, "deploy key");
    expect(chat.refusals).toEqual([]);
  },
);
