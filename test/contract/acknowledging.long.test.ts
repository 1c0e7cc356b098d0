// A platform reports a press that is not acknowledged, so one that is must be stored already.
import { describe, expect, test } from "vitest";
import { PLATFORMS, useRigs } from "./rig.ts";

const start = useRigs();
const REDIS_AWAY_MS = 700;

const PRESSES = {
  "a button": async (chat, card) => () =>
    chat.click(card, "Approve", chat.users.lead),
  "a form": async (chat, card) => {
    const seen = await chat.click(card, "Deny", chat.users.lead);
    const form = await seen.opened();
    return () => form.submit("No");
  },
  "a button in Details": async (chat, card) => {
    const seen = await chat.click(card, "Details", chat.users.lead);
    const details = await seen.shown("scope");
    return () => chat.click(details, "Approve");
  },
  "a command": async (chat) => () => chat.command(chat.users.lead, "pause"),
};

describe.each(PLATFORMS)("on %s", (name) => {
  test.each(Object.keys(PRESSES))(
    "%s is not acknowledged before Redis has answered",
    async (kind) => {
      const { chat, card, redis, settled } = await start(name);
      const press = await PRESSES[kind](chat, await card({ to: "a" }));
      await settled();
      const answersAt = Date.now() + REDIS_AWAY_MS;
      await redis.client("PAUSE", REDIS_AWAY_MS, "ALL");
      await press();
      expect(Date.now()).toBeGreaterThanOrEqual(answersAt);
    },
  );

  test("a denial from Details that cannot wait for Redis says that it is not confirmed, and then that it is", async () => {
    const { chat, card, redis, settled } = await start(name);
    const held = await card({ to: "a" });
    const opened = await chat.click(held, "Details", chat.users.lead);
    const denying = await chat.click(await opened.shown("scope"), "Deny");
    const form = await denying.shown((page) => page.inputs.length > 0);
    await settled();
    await redis.client("PAUSE", 3000, "ALL");
    const seen = await form.submit("No");
    await seen.shown("not confirmed yet");
    await seen.shown("Denied: gmail.send");
  });
});
