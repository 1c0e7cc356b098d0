import { expect, test } from "vitest";
import { useRigs } from "./rig.ts";

const start = useRigs();

test.each([
  ["slack", 3000],
  ["discord", 4000],
  ["telegram", 4000],
])(
  "%s takes a reason of %i characters, and Details keeps its lines",
  async (name, length) => {
    const { chat, card, ask } = await start(name);
    const reason = "Wrong address.\n``` <!channel> @everyone\n".padEnd(
      length,
      "x",
    );
    const pressed = await chat.click(
      await card({ to: "a" }),
      "Deny",
      chat.users.lead,
    );
    await (await pressed.opened()).submit(reason);
    const denied = await chat.message("Denied by lead");
    const seen = await chat.click(denied, "Details", chat.users.lead);
    const details = await seen.shown((page) => page.buttons.length > 0);
    expect(details.text + seen.files.map(({ text }) => text)).toContain(
      "Wrong address.\n",
    );
    expect(denied.pings).toEqual([]);
    expect((await ask()).reason).toBe(reason);
  },
);
