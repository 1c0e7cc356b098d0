import { describe, expect, test } from "vitest";
import { DAY } from "../../src/time/duration.ts";
import { PLATFORMS, useRigs } from "./rig.ts";

const start = useRigs();

describe.each(PLATFORMS)("/desk find on %s", (name) => {
  test("shows last week's call and who decided, only to those who may see it", async () => {
    const { chat, hold, click, pass } = await start(name);
    const { lead, dev, stranger } = chat.users;
    const args = { to: "a", cc: "b", subject: "c", charge: "ch_3Pq9" };
    await click("lead", await hold(args), "deny", { reason: "Twice" });
    pass(7 * DAY);
    const seen = await chat.command(lead, "find CH_3pq9");
    const found = await seen.shown("Found 1 call");
    expect(found.text).toContain("Denied by lead");
    await (await chat.click(found, "Open")).shown("Twice");

    const none = await (await chat.command(dev, "find ch_3Pq9 <!here>")).shown(
      "No call",
    );
    expect(none.pings).toEqual([]);
    await (await chat.command(dev, "find ch_3Pq9")).shown("No call");
    await (await chat.command(stranger, "find ch_3Pq9")).shown(
      "not in this desk",
    );
    await (await chat.command(lead, "find")).shown("/desk find WORDS");
  });

  test("takes a phrase, and turns its pages", async () => {
    const { chat, hold } = await start(name, { withoutWorker: true });
    for (const n of [1, 2, 3, 4, 5, 6]) await hold({ subject: "AT&T sale", n });
    await hold({ subject: "sale AT&T" });
    const sign = name === "slack" ? "&amp;" : "&";
    const seen = await chat.command(chat.users.lead, `find “AT${sign}T sale”`);
    const first = await seen.shown("1 to 5 of 6");
    await (await chat.click(first, "Next")).shown("6 to 6 of 6");
  });
});
