import { describe, expect, test } from "vitest";
import { refreshHold } from "../../src/operations/holds/refresh.ts";
import { HOUR } from "../../src/time/duration.ts";
import { PLATFORMS, POLICY, useRigs } from "./rig.ts";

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
});
