// What only Telegram can do to us.

import { describe, expect, onTestFinished, test, vi } from "vitest";
import { openChats, startListening } from "../../cli/service/chat.ts";
import { readSettings } from "../../cli/settings.ts";
import { additionInput } from "../../src/findings/report.ts";
import { sendDigestsNow } from "../../src/operations/desk/digests.ts";
import { addFinding } from "../../src/operations/findings/report.ts";
import { useRigs } from "./rig.ts";

const startRig = useRigs();
const start = (options?) => startRig("telegram", options);

describe("on telegram", () => {
  test("a card that was doubled shows both, and neither can decide twice", async () => {
    const { chat, hold, events, settled } = await start();
    chat.fail("post", "lost_reply");
    await hold({ to: "a" });
    await expect.poll(() => chat.messages()).toHaveLength(2);
    await settled();
    const [orphan] = chat.messages();
    await chat.click(orphan, "Approve", chat.users.lead);
    await chat.message("Approved by lead");
    const denying = await chat.click(orphan, "Deny", chat.users.lead);
    await (await (await denying.opened()).submit("")).shown(/approved/i);
    expect(await events("hold.approved")).toHaveLength(1);
    expect(await events("hold.denied")).toEqual([]);
  });

  test("a digest's rows are numbered like their buttons, which work on a doubled one", async () => {
    const { chat, desk, report, titles } = await start();
    const { lead } = chat.users;
    await report([{ title: "First", severity: "P1" }, { title: "Second" }]);
    chat.fail("post", "lost_reply");
    await sendDigestsNow(desk, { surface: "telegram", chatId: lead });
    await expect.poll(() => chat.dms(lead)).toHaveLength(2);
    const [digest] = chat.dms(lead);
    expect(digest.text).toMatch(/\[1\] P1 · First[\s\S]*\[2\] P\d · Second/);
    const [, second] = digest.raw.reply_markup.inline_keyboard;
    expect(second.map(({ text }) => text)).toContain("2 · Drop");
    await chat.click(digest, "Drop", lead, { near: "Second" });
    expect(await titles()).toBe("First");
  });

  test("a press with made-up data gives no authority, and puts no private view in a group", async () => {
    const { chat, hold, statusOf, settled } = await start();
    const { lead, dev } = chat.users;
    const id = await hold({ to: "a" });
    const card = await chat.message(id);
    await settled();
    await (await chat.press(card, `approve::::${id}`, dev)).shown("lead");
    await (await chat.press(card, "nonsense", lead)).shown("not known");
    await (await chat.press(card, "form:00:send:0", lead)).shown("closed");
    await (await chat.press(card, "next::desk:0:", lead)).shown("Your desk");
    expect(chat.messages()).toEqual([card]);
    expect(await statusOf(id)).toBe("pending");
  });

  test("a reason counts only from the person who was asked, and needs no private chat", async () => {
    const { chat, card, events } = await start();
    const { lead, cfo } = chat.users;
    chat.closeDms(lead);
    const held = await card({ to: "a" });
    await (await chat.click(held, "Details", lead)).shown("press Start");
    const form = await (await chat.click(held, "Deny", lead)).opened();
    const reply = { channel: form.channel, replyTo: form.prompt };
    await (await chat.say(cfo, "Mine", reply)).shown("not yours");
    await (await chat.click(form, form.submitLabel, cfo)).shown("not yours");
    await chat.say(lead, "Hidden", { ...reply, sender_chat: { id: -1 } });
    await chat.message("anonymous admin");
    expect(await events("hold.denied")).toEqual([]);
    await form.submit("Wrong customer");
    await chat.message(/Denied by lead[\s\S]*Wrong customer/);
    await expect
      .poll(() => chat.messages().map(({ id }) => id))
      .not.toContain(form.id);
  });

  test("a reply to a form that was cancelled is told so", async () => {
    const { chat, card, events } = await start();
    const seen = await chat.click(await card({}), "Deny", chat.users.lead);
    const form = await seen.opened();
    await chat.click(form, "Cancel");
    const reply = { channel: form.channel, replyTo: form.prompt };
    await (await chat.say(chat.users.lead, "No", reply)).shown("closed");
    expect(await events("hold.denied")).toEqual([]);
  });

  test("an edit is approved only as its form showed it", async () => {
    const { chat, card, rewrite, events } = await start();
    const { lead } = chat.users;
    rewrite({
      policy: `policies: [{ match: shop.*, action: require_approval, editable: [amount] }]`,
    });
    const held = await card({ amount: 5 }, "shop.pay", { accepts_edits: true });
    const form = await (await chat.click(held, "Edit", lead)).opened();
    await chat.click(form, "✎ amount");
    const replyTo = await chat.dm(lead, "reply to this message");
    await chat.say(lead, "4", { replyTo });
    await chat.dm(lead, "(as you typed it)\n4");
    await (await chat.click(form, form.submitLabel)).shown("has changed");
    expect(await events("hold.approved")).toEqual([]);
  });

  test("addresses, names and tabs in a call stay text, however many there are", async () => {
    const { chat, card, desk } = await start();
    desk.url = "http://localhost:4000";
    const few = await card({ "evil.com": "@someone", body: "a\tb\nt.me/x" });
    expect(few.text).toContain("a⇥b");
    expect(few.text).toContain("http://localhost:4000/");
    const fields = Array.from({ length: 70 }, (_, n) => [`k${n}.io`, "a.com"]);
    const many = await card(Object.fromEntries(fields));
    expect(many.buttons[0]).toBe("Review");
    for (const one of [few, many])
      expect(one).toMatchObject({ links: [], pings: [chat.users.lead] });
  });

  test("a mark that Telegram deletes cannot make one address read as another", async () => {
    const { card } = await start();
    const { text } = await card({
      to: "pay@exa\u030Ample.com",
      cc: "pay@ex\u030Aample.com",
      bcc: "pay@e\u0333xample\u033F.com",
      typed: "pay@ex\\u030Aample.com",
      body: "Ha\u030Akan\ndu\u030Am",
    });
    expect(text).not.toContain("pay@example.com");
    for (const shown of [
      "pay@ex\u00E5mple.com",
      "pay@ex\\u030Aample.com",
      "pay@e\\u0333xample\\u033F.com",
      "pay@ex\\u005Cu030Aample.com",
      "H\u00E5kan",
      "d\u016Fm",
    ])
      expect(text).toContain(shown);
  });

  test("nothing else that Telegram would delete or replace is sent to it", async () => {
    const { chat, card } = await start();
    const controls = String.fromCharCode(...Array(32).keys());
    const odd = `a${controls}\u2028\u2029\u202A\u202E\u200E\u200F\u0333b`;
    const { raw } = await card({ [odd]: odd }, "shop.pay", {
      approval_context: odd,
    });
    const sent = chat.requests.find(({ kind }) => kind === "post");
    expect(raw.text).toBe(sent.body.text);
  });

  test("a question in a group keeps its options' marks, and is answered in private", async () => {
    const { chat, desk, agent } = await start();
    const { lead } = chat.users;
    const question = { title: "Which key?", options: ["a\u0333", "a"] };
    await addFinding(desk, agent, "deploy", additionInput.parse(question));
    const card = await chat.message("Which key?");
    expect(card.buttons.slice(0, 2)).toEqual(["a\\u0333", "a"]);
    const form = await (await chat.click(card, "Answer", lead)).opened();
    expect(form.channel).toBe(lead);
    expect(form.prompt.text).toContain("Which key?");
    await form.submit("The spare one");
    await chat.message("Answered by lead");
  });

  test("a sign-in link asked for in a group goes to the person alone, with no preview", async () => {
    const { chat } = await start();
    const seen = await chat.command(chat.users.lead, "login");
    expect((await seen.shown("Sign in")).hasPreview).toBe(false);
    expect(chat.messages()).toEqual([]);
  });

  test("a command that is old, or for another bot, does nothing", async () => {
    const { chat, events } = await start();
    const { lead, stranger } = chat.users;
    const channel = chat.channels.approvals;
    const date = Math.floor(Date.now() / 1000) - 3600;
    await (await chat.say(lead, "/desk pause", { date })).shown("was away");
    await chat.say(lead, "/desk@other_bot pause", { channel });
    expect(await events("pause.began")).toEqual([]);
    await (await chat.say(stranger, "/start")).shown(stranger);
    await chat.say(lead, "/id@Decision_Desk_bot", { channel });
    await chat.message(channel);
  });

  test("a card follows its group to a new id", async () => {
    const { chat, hold, click, settled } = await start();
    const id = await hold({ amount: 1 }, "stripe.refund");
    await chat.message(id);
    await settled();
    const moved = "-1001400000999";
    chat.upgrade(chat.channels.finance, moved);
    await click("cfo", id);
    await chat.click(
      await chat.message("1 of 2", moved),
      "Approve",
      chat.users.lead,
    );
    await chat.message("Approved by cfo, lead", moved);
    expect(chat.messages(moved)).toHaveLength(1);
  });

  test("of two listeners one polls, and the other takes over", async () => {
    const { chat, desk, card, stopListening } = await start();
    const held = await card({ to: "a" });
    const sockets = new Map();
    const chats = await openChats(desk, readSettings(chat.env), true);
    onTestFinished(await startListening(desk, chats, sockets));
    await expect.poll(() => sockets.get("telegram").isConnected()).toBe(true);
    const denying = await chat.click(held, "Deny", chat.users.lead);
    const form = await denying.opened();
    expect(chat.refusals).toEqual([]);
    await stopListening();
    await form.submit("Asked by one, told to the other");
    await chat.message("told to the other");
  });

  test("the polling lease and a form's prompt are stored as an earlier release stores them", async () => {
    const { chat, redis, card } = await start();
    await (await chat.click(await card({}), "Deny", chat.users.lead)).opened();
    expect(await redis.get("desk:telegram:poller")).toMatch(/^[\da-f-]+$/);
    const prompts = () => redis.keys("desk:telegram:prompt:*");
    await expect.poll(prompts).toHaveLength(1);
    const formId = await redis.get((await prompts())[0]);
    expect(await redis.exists(`desk:telegram:form:${formId}`)).toBe(1);
  });

  test("the token is in no log line when requests fail", async () => {
    const { chat, desk, card } = await start();
    const lines = ["warn", "error"].map((level) => vi.spyOn(desk.log, level));
    chat.fail("post", "lost_reply");
    chat.fail("connect", "lost_reply");
    chat.fail("reply", "lost_reply");
    await chat.click(await card({ to: "a" }), "Approve", chat.users.lead);
    const logged = () => JSON.stringify(lines.map(({ mock }) => mock.calls));
    for (const words of ["not delivered", "Cannot listen", "Could not answer"])
      await expect.poll(logged).toContain(words);
    expect(logged()).not.toContain(chat.env.TELEGRAM_TOKEN.split(":")[1]);
  });
});
