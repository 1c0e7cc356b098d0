import { describe, expect, test } from "vitest";
import { recordConfig } from "../../src/operations/schedule/record-config.ts";
import { HOUR } from "../../src/time/duration.ts";
import { PLATFORMS, teamFor, useRigs } from "./rig.ts";

const start = useRigs();
const TOO_BIG = {
  slack: "msg_blocks_too_long",
  discord: 50035,
  telegram: "Bad Request: message is too long",
};

describe.each(PLATFORMS)("delivery on %s", (name) => {
  test("makes one card of many identical calls at once, with two workers", async () => {
    const { chat, ask, startWorker, settled } = await start(name);
    await startWorker();
    await Promise.all(Array.from({ length: 100 }, () => ask()));
    await settled();
    expect(chat.messages()).toHaveLength(1);
  });

  test("brings fifty holds through rate limits, each in its current state", async () => {
    const { chat, hold, click, settled } = await start(name);
    const limit = chat.fail("*", "rate_limit", {
      rate: 0.15,
      retryAfter: name === "slack" ? 1 : 0.2,
    });
    const ids = [];
    for (let n = 0; n < 50; n++) ids.push(await hold({}, `gmail.send_${n}`));
    for (const id of ids.slice(0, 10)) await click("lead", id, "deny");
    await settled();
    expect(limit.hits).toBeGreaterThan(0);
    const states = ids.map((id) =>
      chat
        .messages()
        .filter(({ text }) => text.includes(id))
        .map(({ buttons }) => buttons[0]),
    );
    expect(states).toEqual(ids.map((_, n) => [n < 10 ? "Details" : "Approve"]));
  });

  test("sends the most urgent of a backlog first", async () => {
    const { chat, hold, startWorker, settled } = await start(name, {
      withoutWorker: true,
    });
    for (let n = 0; n < 20; n++) await hold({}, `gmail.send_${n}`);
    await hold({}, "db.drop");
    await startWorker();
    await settled();
    expect(chat.messages()).toHaveLength(21);
    expect(
      chat.messages().findIndex(({ text }) => text.includes("db.drop")),
    ).toBeLessThan(10);
  });

  test.each(["lost_reply", "server_error"])(
    "leaves one card, which follows the hold, after a %s",
    async (fault) => {
      const { chat, hold, click } = await start(name, { fake: { nonceMs: 0 } });
      const failure = chat.fail("post", fault);
      const id = await hold({ to: "a" });
      await chat.message(id);
      await click("lead", id);
      await chat.message("Approved by lead");
      expect(failure.hits).toBe(1);
      // Telegram has no history in which to look for the first.
      const isDoubled = name === "telegram" && fault === "lost_reply";
      expect(chat.messages()).toHaveLength(isDoubled ? 2 : 1);
    },
  );

  test("ends on the outcome when the decision comes before the post has returned", async () => {
    const { chat, card } = await start(name);
    const slow = chat.fail("post", "delay");
    await chat.click(await card({ to: "a" }), "Approve", chat.users.lead);
    await expect.poll(() => slow.hits).toBe(1);
    slow.clear();
    await chat.message("Approved by lead");
    expect(chat.messages()).toHaveLength(1);
  });

  test("corrects a card whose update got no answer before the decision was undone", async () => {
    const { chat, hold, click } = await start(name);
    const id = await hold({ to: "a" });
    await chat.message(id);
    chat.fail("update", "lost_reply");
    await click("lead", id);
    await chat.message("Approved by lead");
    await click("lead", id, "undo");
    expect((await chat.message("undone")).buttons).toContain("Approve");
  });

  test("posts a deleted card again while it waits, but not once it is decided", async () => {
    const { chat, hold, click, settled } = await start(name);
    const id = await hold({ amount: 1 }, "stripe.refund");
    await settled();
    chat.deleteMessage(await chat.message(id));
    await click("cfo", id);
    const again = await chat.message("1 of 2");
    await settled();
    chat.deleteMessage(again);
    await click("lead", id);
    await settled();
    expect(chat.messages()).toEqual([]);
  });

  test("sends a smaller card, with no Approve, when the platform refuses one that should fit", async () => {
    const { chat, card } = await start(name);
    chat.fail("post", "error", { error: TOO_BIG[name] });
    expect((await card({ to: "a" })).buttons).toEqual([
      "Review",
      "Details",
      "Deny",
    ]);
  });

  test("falls back to DMs when the bot is not in the channel, and says so on the desk until it is", async () => {
    const { chat, hold, titles } = await start(name, { channel: "uninvited" });
    const id = await hold({ to: "a" });
    const dm = await chat.dm(chat.users.lead, id);
    expect(await titles()).toContain(chat.channels.uninvited);
    chat.invite(chat.channels.uninvited);
    await chat.message(id);
    await expect.poll(titles).not.toContain(chat.channels.uninvited);
    await chat.click(dm, "Approve", chat.users.lead);
    await chat.message("Approved by lead");
    await chat.dm(chat.users.lead, "Approved by lead");
  });

  test("takes a wrong channel's fault off the desk when the team file is mended", async () => {
    const { chat, desk, hold, titles, rewrite } = await start(name, {
      channel: "missing",
    });
    const id = await hold({ to: "a" });
    await expect.poll(titles).toContain(chat.channels.missing);
    rewrite({ team: teamFor([chat]) });
    await recordConfig(desk);
    await chat.message(id, chat.channels.approvals);
    await expect.poll(titles).not.toContain(chat.channels.missing);
  });

  test("puts closed DMs on the desk, and delivers when they open", async () => {
    const { chat, hold, titles } = await start(name, { channel: false });
    chat.closeDms(chat.users.lead);
    const id = await hold({ to: "a" });
    await expect.poll(titles).toContain("Direct messages to lead");
    chat.openDms(chat.users.lead);
    await chat.dm(chat.users.lead, id);
    await expect.poll(titles).not.toContain("Direct messages");
  });

  test("keeps a card out of DMs in quiet hours, unless it is a P0", async () => {
    const { chat, hold, pass, startWorker, settled } = await start(name, {
      channel: false,
      lead: 'timezone: UTC, quiet: "11:00-13:00"',
    });
    const id = await hold({ to: "a" });
    await hold({}, "db.drop");
    await settled();
    expect(chat.dms(chat.users.lead)).toMatchObject([
      { text: expect.stringContaining("db.drop") },
    ]);
    pass(HOUR);
    await startWorker();
    await chat.dm(chat.users.lead, id);
  });
});

describe("with several platforms on", () => {
  test("one person's clicks count once, and every copy ends on the outcome", async () => {
    const { fakes, hold } = await start(PLATFORMS);
    const [slack, discord] = fakes;
    const id = await hold({ amount: 1 }, "stripe.refund");
    await slack.click(await slack.message(id), "Approve", slack.users.cfo);
    const card = await discord.message("1 of 2");
    await (await discord.click(card, "Approve", discord.users.cfo)).shown(
      "1 of 2",
    );
    await discord.click(card, "Approve", discord.users.lead);
    for (const chat of fakes) await chat.message("Approved by cfo, lead");
  });

  test.each([0, 1])(
    "one that hangs does not delay the other (%i)",
    async (stuck) => {
      const { fakes, hold } = await start(PLATFORMS);
      const stall = fakes[stuck].fail("post", "stall", { times: Infinity });
      for (let n = 0; n < 8; n++) await hold({}, `gmail.send_${n}`);
      await expect.poll(() => fakes[1 - stuck].messages()).toHaveLength(8);
      expect(fakes[stuck].messages()).toEqual([]);
      stall.clear();
      await expect.poll(() => fakes[stuck].messages()).toHaveLength(8);
    },
  );

  test("a finished hold leaves short notes and no job", async () => {
    const { hold, click, ask, redis, settled } = await start(PLATFORMS);
    const id = await hold({ to: "a" });
    await settled();
    await click("lead", id);
    await ask();
    await settled();
    expect(
      JSON.stringify(await redis.hgetall("desk:notes:copies")).length,
    ).toBeLessThan(150 * PLATFORMS.length);
    expect(
      (await redis.keys("bull:desk-cards-*")).filter((key) =>
        /:(\d+|de:.*|dn:.*)$/.test(key),
      ),
    ).toEqual([]);
  });
});
