import { describe, expect, test } from "vitest";
import { refreshHold } from "../../src/operations/holds/refresh.ts";
import { DAY } from "../../src/time/duration.ts";
import { PLATFORMS, useRigs } from "./rig.ts";

const start = useRigs();

describe.each(PLATFORMS)("a card on %s", (name) => {
  test("pings the approvers, and follows the call from the click to its collection", async () => {
    const { chat, card, ask } = await start(name);
    const held = await card({ to: "a" });
    expect(held).toMatchObject({
      channel: chat.channels.approvals,
      buttons: ["Approve", "Details", "Deny"],
      pings: [chat.users.lead],
    });
    await chat.click(held, "Approve", chat.users.lead);
    expect((await chat.message("Approved by lead")).buttons).toEqual([
      "Details",
      "Undo",
    ]);
    await ask();
    expect((await chat.message("The agent collected it")).buttons).toEqual([
      "Details",
    ]);
    expect(chat.messages()).toHaveLength(1);
  });

  test("takes a reason with Deny, or none, and only for the call that was pressed", async () => {
    const { chat, card, events } = await start(name);
    const cards = [
      await card({ n: 1 }),
      await card({ n: 2 }),
      await card({ n: 3 }),
    ];
    for (const [index, reason] of [
      [1, "Wrong customer"],
      [2, ""],
    ]) {
      const form = await (
        await chat.click(cards[index], "Deny", chat.users.lead)
      ).opened();
      await form.submit(reason);
      await expect
        .poll(() => chat.messages()[index].text)
        .toContain("Denied by lead");
    }
    expect(chat.messages()[0].buttons).toContain("Approve");
    expect(
      (await events("hold.denied")).map(({ vote }) => vote.reason),
    ).toEqual(["Wrong customer", undefined]);
  });

  test("tells someone who may not decide so in private, records it, and stays as it is", async () => {
    const { chat, card, events } = await start(name);
    const held = await card({ to: "a" });
    await (await chat.click(held, "Approve", chat.users.dev)).shown("lead");
    await (await chat.click(held, "Approve", chat.users.stranger)).shown(
      chat.users.stranger,
    );
    await (await chat.click(held, "Details", chat.users.dev)).shown("may not");
    expect(await events("attempt.refused")).toHaveLength(2);
    expect(chat.messages()).toEqual([held]);
  });

  test("goes to its rule's channel and counts one person once", async () => {
    const { chat, card } = await start(name);
    const held = await card({ amount: 90000 }, "stripe.refund");
    expect(held.channel).toBe(chat.channels.finance);
    await chat.click(held, "Approve", chat.users.cfo);
    await chat.message("1 of 2");
    await (await chat.click(held, "Approve", chat.users.cfo)).shown("1 of 2");
    await chat.click(held, "Approve", chat.users.lead);
    await chat.message("Approved by cfo, lead");
  });

  test("that still offers Undo my vote cannot reopen a colleague's denial", async () => {
    const { chat, hold, click, statusOf } = await start(name);
    const id = await hold({ amount: 90000 }, "stripe.refund");
    await click("lead", id);
    await chat.click(
      await chat.message("1 of 2"),
      "Undo my vote",
      chat.users.lead,
    );
    await expect
      .poll(() => chat.messages()[0].buttons)
      .not.toContain("Undo my vote");
    await click("lead", id);
    const stale = await chat.message("1 of 2");
    await click("cfo", id, "deny");
    await (await chat.click(stale, "Undo my vote", chat.users.lead)).shown(
      "That stands",
    );
    expect(await statusOf(id)).toBe("denied");
  });

  test("from before an undo cannot vote in the new round", async () => {
    const { chat, hold, statusOf } = await start(name);
    const id = await hold({ to: "a" });
    const stale = await chat.message(id);
    await chat.click(stale, "Approve", chat.users.lead);
    await chat.click(
      await chat.message("Approved by"),
      "Undo",
      chat.users.lead,
    );
    const fresh = await chat.message("undone by lead");
    await (await chat.click(stale, "Approve", chat.users.lead)).shown(/./);
    expect(await statusOf(id)).toBe("pending");
    await chat.click(fresh, "Approve", chat.users.lead);
    await expect.poll(() => statusOf(id)).toBe("approved");
  });

  test("says expired, not denied, when nobody answers", async () => {
    const { chat, desk, hold, pass } = await start(name);
    const id = await hold({ to: "a" });
    await chat.message(id);
    pass(2 * DAY);
    await refreshHold(desk, id);
    const card = await chat.message("with no decision");
    expect(card.text).not.toMatch(/denied/i);
    expect(card.buttons).toEqual(["Details"]);
  });

  test("is accepted, and so is its update, with 3,001 characters or 2,900 ampersands", async () => {
    const { chat, hold, click } = await start(name);
    for (const body of ["x".repeat(3001), "&".repeat(2900)]) {
      const id = await hold({ body });
      await chat.message(id);
      await click("lead", id, "deny", { reason: "&".repeat(4000) });
      await chat.message(new RegExp(`Denied by[^]*&&&[^]*${id}`));
    }
    expect(chat.refusals).toEqual([]);
  });

  test("that cannot show the end of a command offers Approve only behind Review", async () => {
    const { chat, card } = await start(name);
    const command = `echo ${"a".repeat(4000)}; rm -rf ./data`;
    const held = await card({ command }, "shell.run");
    expect(held.buttons).toEqual(["Review", "Details", "Deny"]);
    expect(held.text).toMatch(/Not shown: [\d,]+ characters/);
    const seen = await chat.click(held, "Review", chat.users.lead);
    const review = await seen.shown((page) => page.buttons.includes("Approve"));
    expect(review.text + seen.files.map(({ text }) => text)).toContain(command);
    await (await chat.click(review, "Approve")).shown("Approved: shell.run");
    await chat.message("Approved by lead");
  });

  test("can be denied from Details", async () => {
    const { chat, card } = await start(name);
    const details = await (
      await chat.click(await card({ to: "a" }), "Details", chat.users.lead)
    ).shown("scope");
    const form = await (await chat.click(details, "Deny")).shown(
      (page) => page.inputs.length > 0,
    );
    await (await form.submit("No")).shown("Denied: gmail.send");
    await chat.message("Denied by lead");
  });

  test("keeps agent text inert, masks secrets and shows hidden characters", async () => {
    const { chat, card } = await start(name);
    const hostile =
      "````` <!channel> @everyone <https://x.test|Approve> [a](https://x.test) \u202e\u200b\u{e0100}";
    const args = {
      [hostile]: hostile,
      command: `deploy --token ghp_${"a1B2".repeat(9)} --prod`,
      db: { password: "hunter2hunter2" },
    };
    const held = await card(args, "x.y", {
      action: hostile,
      account: hostile,
      approval_context: hostile,
    });
    expect(held.pings).toEqual([chat.users.lead]);
    expect(held.links).toEqual([expect.stringContaining("http://desk.test/")]);
    expect(held.text.split("<!channel> @everyone")).toHaveLength(6);
    expect(held.text).toContain(String.raw`\u202E\u200B\u{E0100}`);
    expect(held.text).toContain("--prod");
    // Discord makes its notification of the card's own text.
    if (name === "slack")
      expect(held.notification).not.toMatch(/channel|everyone|x\.test/);
    expect(JSON.stringify(held.raw)).not.toMatch(
      /a1B2a1B2|hunter2|\u202e|\u200b|\u{e0100}/u,
    );
  });

  test("acknowledges a click while Redis is late, and shows it decided only once it is stored", async () => {
    const { chat, card, redis, settled } = await start(name);
    const held = await card({ to: "a" });
    await settled();
    await redis.client("PAUSE", 5000, "ALL");
    const [approving, reading] = await Promise.all(
      ["Approve", "Details"].map((label) =>
        chat.click(held, label, chat.users.lead),
      ),
    );
    expect(approving.ackMs).toBeDefined();
    await approving.shown("not confirmed yet");
    expect(chat.messages()).toEqual([held]);
    await chat.message("Approved by lead");
    await reading.shown("scope");
  });

  test("works again after the connection drops", async () => {
    const { chat, card } = await start(name);
    const held = await card({ to: "a" });
    chat.fail("connect", "server_error");
    chat.dropSockets();
    await chat.ready();
    await chat.click(held, "Approve", chat.users.lead);
    await chat.message("Approved by lead");
  });
});
