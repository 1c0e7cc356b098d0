import { describe, expect, test } from "vitest";
import { refreshHold } from "../../src/operations/holds/refresh.ts";
import { recordConfig } from "../../src/operations/schedule/record-config.ts";
import { tick } from "../../src/operations/schedule/tick.ts";
import { HOUR } from "../../src/time/duration.ts";
import { PLATFORMS, POLICY, teamFor, useRigs } from "./rig.ts";

const start = useRigs();
const WITH_FINANCE = `${POLICY}
  - { match: crm.edit, action: require_approval, approvers: [finance] }`;

describe.each(PLATFORMS)("/desk away on %s", (name) => {
  test("has cards ping the cover, who decides in that person's place until /desk back", async () => {
    const { chat, card } = await start(name, { lead: "cover: dev" });
    const { lead, dev } = chat.users;
    await (await chat.command(lead, "away soon")).shown("is not a date");
    await (await chat.command(lead, "away friday")).shown("dev decides calls");
    const held = await card({ n: 1 });
    expect(held.pings).toEqual([dev]);
    expect(held.text).toContain("(for lead), lead (away)");
    expect((await card({}, "db.drop")).pings).toEqual([lead, dev]);
    await chat.click(held, "Approve", dev);
    await chat.message("Approved by dev as cover for lead");

    await (await chat.command(lead, "back")).shown("Welcome back");
    const later = await card({ n: 2 });
    expect(later.pings).toEqual([lead]);
    await (await chat.click(later, "Approve", dev)).shown("may not decide");
  });

  test("holds back cards and reminders by DM, unless nobody else can decide", async () => {
    const rig = await start(name, { channel: false });
    const { chat, desk, hold, settled } = rig;
    const { lead, cfo } = chat.users;
    rig.rewrite({ policy: WITH_FINANCE });
    await (await chat.command(lead, "away")).shown("no cover");
    const cardsOf = (user) =>
      chat.dms(user).filter(({ buttons }) => buttons.includes("Approve"));
    const shared = await hold({}, "crm.edit");
    await settled();
    rig.pass(19 * HOUR);
    await refreshHold(desk, shared);
    await chat.dm(cfo, "Reminder");
    await chat.dm(lead, await hold({ n: 1 }));
    await settled();
    expect(cardsOf(lead)).toHaveLength(1);
    await chat.command(lead, "back");
    await chat.dm(lead, shared);
  });

  test("does not swallow an escalation that has nobody else to go to", async () => {
    const { chat, desk, hold, pass } = await start(name, { channel: false });
    await chat.command(chat.users.oncall, "away");
    const id = await hold({}, "ops.restart");
    pass(HOUR);
    await refreshHold(desk, id);
    await chat.dm(chat.users.oncall, "Escalated to you");
  });
});

describe.each(PLATFORMS)("whoever becomes able to decide on %s", (name) => {
  const editFiles = async ({ desk, rewrite, settled }, files) => {
    rewrite(files);
    await recordConfig(desk);
    await tick(desk);
    await settled();
  };

  test("as a cover gets one message for all the calls, and can decide from it", async () => {
    const rig = await start(name, { lead: "cover: dev" });
    const { chat } = rig;
    const { lead, dev } = chat.users;
    for (const n of [1, 2]) await rig.card({ n });
    await chat.command(lead, "away");
    const list = await chat.dm(dev, /now decide 2 waiting calls.*Held call/s);
    await editFiles(rig, {});
    expect(chat.dms(dev)).toHaveLength(1);
    const seen = await chat.click(list, "Open", dev);
    await chat.click(await seen.shown("Held because"), "Approve");
    await chat.message("Approved by dev as cover for lead");
  });

  test("by an edit of the team or the policy is told, and nobody else is", async () => {
    const rig = await start(name);
    const { chat } = rig;
    await editFiles(rig, { policy: WITH_FINANCE });
    await rig.card({ n: 1 }, "crm.edit");
    await editFiles(rig, {
      team: teamFor([chat]).replace("[lead, cfo]", "[lead, cfo, dev]"),
    });
    await editFiles(rig, {
      policy: WITH_FINANCE.replace("[finance] }", "[finance, oncall] }"),
    });
    const toldOf = (person) =>
      chat
        .dms(chat.users[person])
        .filter(({ text }) => /now decide.*crm.edit/s.test(text));
    const counts = ["lead", "cfo", "dev", "oncall"].map(
      (one) => toldOf(one).length,
    );
    expect(counts).toEqual([0, 0, 1, 1]);
  });

  test("by joining the team gets one welcome, which lists what waits", async () => {
    const rig = await start(name);
    const { chat } = rig;
    const { stranger, cfo } = chat.users;
    await rig.card({ amount: 900 }, "stripe.refund");
    const team = teamFor([chat])
      .replace("managers:", `  ana: { ${name}: "${stranger}" }\nmanagers:`)
      .replace("[lead, cfo]", "[lead, cfo, ana]");
    await editFiles(rig, { team });
    await editFiles(rig, { team: `${team}keep: 90d` });
    expect(chat.dms(stranger)).toMatchObject([
      { text: expect.stringMatching(/Welcome.*stripe.refund.*\/desk/s) },
    ]);
    expect(chat.dms(cfo)).toEqual([]);
  });
});
