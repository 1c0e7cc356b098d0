import { describe, expect, test } from "vitest";
import { refreshOpenHolds } from "../../src/operations/holds/refresh.ts";
import { HOUR } from "../../src/time/duration.ts";
import { PLATFORMS, teamFor, useRigs } from "./rig.ts";

const start = useRigs();
const mail = (n, more?) => ({
  to: `customer${n}@shop.test`,
  subject: "Spring sale",
  ...more,
});
const range = (count) => [...Array(count).keys()];
const mails = (count) => range(count).map((n) => mail(n));

async function send({ ask }, all, tool = "gmail.send") {
  const [connector, action] = tool.split(".");
  const answers = await Promise.all(
    all.map((args) => ask({ connector, action, args })),
  );
  return answers.map((answer) => answer.execution_id);
}

/** Opens Review and reads to its last page. */
async function review(chat, card, person = "lead") {
  let seen = await chat.click(card, "Review", chat.users[person]);
  let page = await seen.shown((one) => one.buttons.length > 0);
  let text = page.text + seen.files.map((file) => file.text);
  for (let number = 2; page.buttons.includes("Next"); number++) {
    expect(page.buttons.join()).not.toContain("Approve");
    seen = await chat.click(page, "Next");
    page = await seen.shown(`Page ${number} of`);
    text += page.text;
  }
  return { page, text };
}

describe.each(PLATFORMS)("a batch on %s", (name) => {
  test("makes five messages a person of 80 calls, with three workers, an escalation and a reminder", async () => {
    const rig = await start(name);
    const { chat, desk, pass, startWorker, settled } = rig;
    await Promise.all([startWorker(), startWorker()]);
    const [id] = await send(rig, mails(80), "ops.restart");
    await chat.message("80 calls, 80 waiting");
    const { expiresAt } = (await rig.events("hold.opened"))[0].opening;
    pass(HOUR);
    await refreshOpenHolds(desk);
    await chat.dm(chat.users.oncall, "Escalated to you");
    pass(expiresAt - desk.now() - 1000);
    await refreshOpenHolds(desk);
    await chat.dm(chat.users.lead, "Reminder");
    await settled();
    expect(chat.messages()).toHaveLength(4);
    expect(chat.dms(chat.users.lead)).toHaveLength(1);
    expect(chat.dms(chat.users.oncall)).toHaveLength(1);
    await rig.click("lead", id, "deny");
    await chat.dm(chat.users.lead, "1 denied (lead)");
  });

  test("shows what is shared once and the odd one first, and approves only what it showed", async () => {
    const rig = await start(name);
    const { chat, click, statusOf, events } = rig;
    const all = range(80).map((n) => mail(n));
    all[57].to = "someone@elsewhere.test";
    const ids = await send(rig, all);
    const card = await chat.message("80 waiting");
    expect(card.buttons).not.toContain("Approve");
    const { page, text } = await review(chat, card);
    expect(text.split("Spring sale")).toHaveLength(2);
    for (const { to } of all) expect(text).toContain(to);
    expect(text.indexOf("elsewhere")).toBeLessThan(text.indexOf("customer"));

    const [late] = await send(rig, [mail(80)]);
    await click("lead", ids[9], "deny");
    await click("lead", ids[9], "undo");
    await chat.message("81 waiting");
    await (await chat.click(page, "Approve")).shown("Approved 79 calls");
    expect(await statusOf(late)).toBe("pending");
    expect(await statusOf(ids[9])).toBe("pending");
    expect(await events("hold.approved")).toHaveLength(79);
    await chat.message("2 waiting · 79 approved (lead)");
    expect(chat.messages()).toHaveLength(4);
  });

  test("shows a long shared text to its end, and can leave out the odd one", async () => {
    const rig = await start(name);
    const body = `${"Dear customer. ".repeat(1500)}Unsubscribe here.`;
    const all = range(6).map((n) => mail(n, { body }));
    const ids = await send(rig, [...all, mail(6, { body, bcc: "x@y.test" })]);
    const { chat, statusOf } = rig;
    const { page, text } = await review(chat, await chat.message("7 waiting"));
    expect(text).toContain("Unsubscribe here.");
    await (await chat.click(page, "Approve unmarked")).shown("Approved 6");
    expect(await statusOf(ids[6])).toBe("pending");
  });

  test("denies all that its card counted, and a call after that gets a ping of its own", async () => {
    const rig = await start(name);
    const { chat, events, statusOf, click } = rig;
    await send(rig, mails(6));
    const card = await chat.message("6 waiting");
    await (await chat.click(card, "Review", chat.users.dev)).shown("may not");
    const [late] = await send(rig, [mail(6)]);
    await chat.message("7 waiting");
    const seen = await chat.click(card, "Deny all", chat.users.lead);
    await (await (await seen.opened()).submit("Not today")).shown("Denied 6");
    const denials = await events("hold.denied");
    expect(denials.map(({ vote }) => vote.reason)).toEqual(
      Array(6).fill("Not today"),
    );
    expect(await statusOf(late)).toBe("pending");
    await click("lead", late, "deny");
    expect((await chat.message("none waiting")).buttons).toEqual([]);
    expect((await rig.card(mail(7))).pings).toEqual([chat.users.lead]);
  });

  test("is one row of /desk", async () => {
    const rig = await start(name);
    const { chat } = rig;
    await send(rig, mails(9));
    await chat.message("9 waiting");
    const seen = await chat.command(chat.users.lead, "");
    const list = await seen.shown("batch of 9 calls");
    expect(list.text).toContain("1 item");
    expect((await review(chat, list)).text).toContain("customer8@");
  });

  test("an agent at its max_open is one P1 item, with Pause and Deny all", async () => {
    const rig = await start(name);
    const { chat, rewrite, events, titles } = rig;
    rewrite({ team: `${teamFor([chat])}agents: { support: { max_open: 5 } }` });
    await send(rig, mails(5));
    for (const n of [5, 6, 7])
      await expect(send(rig, [mail(n)])).rejects.toThrow("limit of 5");
    expect(await events("finding.reported")).toMatchObject([
      { report: { severity: "P1" } },
    ]);
    const seen = await chat.command(chat.users.lead, "");
    const list = await seen.shown("support is at its limit");
    for (const _ of range(2))
      await (await chat.click(list, "Pause")).shown("Paused");
    expect(await events("pause.began")).toMatchObject([
      { pause: { agent: "support" } },
    ]);
    const form = await (await chat.click(list, "Deny all")).opened();
    await (await form.submit("")).shown("Denied 5 calls");
    expect(await titles()).not.toContain("at its limit");
  });
});
